import { counted } from '../../host/plain-text.ts';
import type { ImpactMap } from '../../impact/map/impact-map.schema.ts';
import { TRIAGE_MEANINGS, quotationsOf } from '../../impact/map/wording.ts';
import type { Review } from '../../plan-file/plan.schema.ts';
import { bad, good, joined, line, muted, span, strong, warning } from '../text/line.ts';
import { blocks, bullets, paragraph, quotation, section } from '../text/paragraph.ts';
import type { Tone } from '../text/theme.ts';
import { packageEntries, treeEntries } from './impact-tree.ts';
import { message } from './job-text.ts';
import { type Entry, type Screen, group } from './screen.ts';
import { coverageStatus, uncheckedText } from './unchecked-plan.ts';
import { coverageText, fullVerdict, verdictList } from './verdict.ts';

const TRIAGE_TONES: Record<ImpactMap['triage'], Tone> = {
  cosmetic: 'plain',
  contained: 'warning',
  cascading: 'bad',
  unknown: 'warning',
};

const SEVERITY = { high: bad('high   '), medium: warning('medium '), low: muted('low    ') };

export const mapScreen: Screen = {
  favours: 'neither',
  jobs: ['check-plan'],
  summary({ review: { plan } }) {
    if (!plan?.review.impactMap) return line(strong('Impact map'));
    const { impactMapConfirmed } = plan.review;
    return joined([strong('Impact map'), fullVerdict(plan.review), impactMapConfirmed && good('confirmed')]);
  },
  entries(state) {
    const review = state.review.plan?.review;
    const map = review?.impactMap;
    if (!map) return [];
    return [
      triageEntry(review, map),
      ...treeEntries(state, review, map),
      ...consequences(review, map),
      ...packageEntries(map),
    ];
  },
  text: (state, width) =>
    uncheckedText(state, width) ?? message('This plan has no impact map.', 'enter goes on to the findings.', width),
  status: coverageStatus,
};

function triageEntry({ verdicts, coverage, impactMapConfirmed }: Review, { triage }: ImpactMap): Entry {
  const title = line(strong('Triage: '), span(triage, TRIAGE_TONES[triage]));
  const ask = impactMapConfirmed
    ? 'You have confirmed this map.'
    : 'Read the map, then confirm it with enter. The plan records that.';
  return {
    id: 'triage',
    words: triage,
    label: () => title,
    detail: (width) =>
      blocks(
        [title, ...paragraph(`${TRIAGE_MEANINGS[triage]} ${coverageText(coverage)}`, width)],
        verdictList(verdicts, width),
        paragraph(ask, width, 'muted'),
      ),
  };
}

function consequences({ findings }: Review, { riskAreas, cascadingEffects, migrations }: ImpactMap): Entry[] {
  const risks = riskAreas.map(({ severity, description, mitigation }, index): Entry => ({
    id: `risk ${index}`,
    words: description,
    label: () => line(SEVERITY[severity], description),
    detail: (width) => [
      ...paragraph(description, width, 'strong'),
      ...paragraph(mitigation, width, 'plain', muted('To do: ')),
    ],
  }));
  const effects = cascadingEffects.map(({ source, affected, description }, index): Entry => ({
    id: `effect ${index}`,
    words: [source, ...affected].join(' '),
    label: () => line(description),
    detail: (width) =>
      blocks(paragraph(description, width, 'strong'), section(`From ${source}`, bullets(affected, width))),
  }));
  const changes = migrations.breakingChanges.map((change, index): Entry => ({
    id: `migration ${index}`,
    words: change.description,
    sites: findings.find(({ id }) => id === change.finding)?.sites.slice(0, 1),
    label: () => line(SEVERITY[change.severity], change.description),
    detail: (width) => [
      ...paragraph(change.description, width, 'strong'),
      line(muted(`In ${counted(change.workspaces.length, 'workspace')}: ${change.workspaces.join(', ')}`)),
      ...(change.evidenceRef
        ? quotation(change.strategy, width)
        : paragraph(change.strategy, width, 'plain', muted('Strategy: '))),
    ],
  }));
  const quotations = quotationsOf(migrations).map(({ topic, package: name, excerpt }, index): Entry => ({
    id: `quotation ${index}`,
    words: `${name} ${excerpt}`,
    label: () => line(muted(`${topic}  `), excerpt),
    detail: (width) => [joined([strong(name), muted(topic)]), ...quotation(excerpt, width)],
  }));
  return [
    ...group('RISKS', risks),
    ...group('CASCADING EFFECTS', effects),
    ...group('MIGRATIONS', changes),
    ...group("IN THE MAINTAINERS' WORDS", quotations),
  ];
}
