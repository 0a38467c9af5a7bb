import type { ChecklistItem } from '../../checklist/checklist.schema.ts';
import { groupBy } from '../../host/collections.ts';
import { counted } from '../../host/plain-text.ts';
import type { Plan } from '../../plan-file/plan.schema.ts';
import { wordsOf } from '../../reports/review-tasks.ts';
import type { State } from '../state/state.ts';
import { joined, line, muted, spread, strong } from '../text/line.ts';
import { blocks, paragraph, quotation } from '../text/paragraph.ts';
import { message } from './job-text.ts';
import { markGlyph, markText, marksSummary } from './marks.ts';
import { type Entry, type Screen, group } from './screen.ts';
import { siteFrame, siteList } from './sites.ts';
import { CHECK_JOBS, uncheckedText } from './unchecked-plan.ts';

export const checklistScreen: Screen = {
  favours: 'detail',
  jobs: CHECK_JOBS,
  summary: ({ review: { plan } }) => joined([strong('Checklist'), plan && marksSummary(plan, plan.review.checklist)]),
  entries(state) {
    const { plan } = state.review;
    if (!plan) return [];
    const groups = groupBy(plan.review.checklist, ({ sites }) => sites.length > 0);
    const entries = (hasSites: boolean): Entry[] =>
      (groups.get(hasSites) ?? []).map((item) => itemEntry(state, plan, item));
    return [...group('AT YOUR LINES', entries(true)), ...group('TO READ', entries(false))];
  },
  text: (state, width) =>
    uncheckedText(state, width) ?? message('The checklist is empty.', 'enter goes on to the last step.', width),
  status: () => line(muted("Quotations are the maintainers' own words. Each needs human review.")),
};

function itemEntry(state: State, plan: Plan, item: ChecklistItem): Entry {
  const { id, excerpt, text, sites } = item;
  const origin = [item.source, item.selectedBy === 'model' && 'chosen by a model'].filter(Boolean).join(' · ');
  const title = [item.package, item.version].filter(Boolean).join(' ');
  return {
    id,
    words: `${item.package} ${text}`,
    sites,
    label: (width) =>
      spread(
        line(markGlyph(plan, id), muted(`${item.package}  `), excerpt ?? wordsOf(item)),
        sites.length > 0 && muted(counted(sites.length, 'site')),
        width,
      ),
    detail: (width) =>
      blocks(
        [
          ...paragraph(title, width, 'strong'),
          ...markText(plan, id, width),
          ...(excerpt === null ? paragraph(wordsOf(item), width) : quotation(excerpt, width)),
          ...(origin ? paragraph(origin, width, 'muted') : []),
        ],
        siteFrame(state, sites, width),
        siteList(state, sites),
      ),
  };
}
