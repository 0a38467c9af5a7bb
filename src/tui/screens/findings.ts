import { gapInWords } from '../../evidence/gap-wording.ts';
import type { Finding } from '../../impact/findings.schema.ts';
import type { Reason } from '../../impact/verdict.schema.ts';
import type { Plan, Review } from '../../plan-file/plan.schema.ts';
import type { State } from '../state/state.ts';
import { type Line, bad, good, joined, line, muted, spread, strong, warning } from '../text/line.ts';
import { blocks, paragraph, quotation, section } from '../text/paragraph.ts';
import { message } from './job-text.ts';
import { markGlyph, markText, marksSummary } from './marks.ts';
import { type Entry, type Screen, group } from './screen.ts';
import { siteFrame, siteList, siteName } from './sites.ts';
import { coverageStatus, uncheckedText } from './unchecked-plan.ts';
import { coverageText, findingLabel, fullVerdict } from './verdict.ts';

const GLYPH_AND_COUNT = 7;
/** The coverage has no entry for these. */
const WITHOUT_PLACE: Reason['code'][] = ['no-use-found', 'unread-package', 'earlier-release', 'out-of-date'];

export const findingsScreen: Screen = {
  favours: 'detail',
  jobs: ['check-plan'],
  summary({ review: { plan } }) {
    if (!plan || plan.review.status === 'not checked') return line(strong('Findings'));
    const impacted = plan.review.findings.filter((finding) => finding.impacted);
    return joined([strong('Findings'), fullVerdict(plan.review), marksSummary(plan, impacted)]);
  },
  entries(state) {
    const { plan } = state.review;
    if (!plan || plan.review.status === 'not checked') return [];
    const entries = (test: (finding: Finding) => boolean): Entry[] =>
      plan.review.findings.filter(test).map((finding) => findingEntry(state, plan, finding));
    return [
      ...group(
        'BREAKS',
        entries(({ impacted, level }) => impacted && level === 'breaking'),
      ),
      ...group(
        'MAY BREAK',
        entries(({ impacted, level }) => impacted && level === 'possible'),
      ),
      ...group(
        'DEPRECATED',
        entries(({ impacted, level }) => impacted && level === 'deprecated'),
      ),
      ...group('NOT CHECKED', gapEntries(state, plan.review)),
      ...group(
        'NOTES THAT MATCH NONE OF YOUR CODE',
        entries(({ impacted }) => !impacted),
      ),
    ];
  },
  text: (state, width) =>
    uncheckedText(state, width) ??
    message(
      'The check has no finding.',
      `${coverageText(state.review.plan?.review.coverage ?? null)} A change of behaviour can escape it, so read the checklist and run your tests.`,
      width,
    ),
  status: coverageStatus,
};

function findingEntry(state: State, plan: Plan, finding: Finding): Entry {
  const { id, summary, sites, proof, declaration, note } = finding;
  const declared = (width: number): Line[] => [
    ...(declaration?.before ? paragraph(declaration.before, width, 'plain', bad('- ')) : []),
    ...(declaration?.after ? paragraph(declaration.after, width, 'plain', good('+ ')) : []),
  ];
  return {
    id,
    words: [finding.package, summary, ...sites.map(({ file }) => file)].join(' '),
    sites,
    label: (width) =>
      spread(
        line(markGlyph(plan, id), findingLabel(finding, width - GLYPH_AND_COUNT)),
        sites.length > 1 && muted(`(${sites.length})`),
        width,
      ),
    detail: (width) =>
      blocks(
        [...paragraph(summary, width, 'strong'), ...markText(plan, id, width), ...siteFrame(state, sites, width)],
        section(finding.level === 'breaking' ? 'Proof' : 'Why', paragraph(proof, width)),
        section('Declaration', declared(width)),
        note &&
          section(`From ${[finding.package, note.version].filter(Boolean).join(' ')}`, quotation(note.text, width)),
        siteList(state, sites),
      ),
  };
}

function gapEntries(state: State, { verdicts, coverage, notChecked }: Review): Entry[] {
  const gaps = [
    ...notChecked.map((name) => ({ title: name, text: `No check covers ${name}.`, sites: [] })),
    ...verdicts.flatMap(({ name, reasons }) =>
      reasons
        .filter(({ code }) => WITHOUT_PLACE.includes(code))
        .map(({ message: text }) => ({ title: name, text, sites: [] })),
    ),
    ...(coverage?.skipped ?? []).map(({ name, message: text }) => ({ title: name, text, sites: [] })),
    ...(coverage?.unchecked ?? []).map((use) => ({
      title: `${siteName(use)} (${use.package})`,
      text: use.message,
      sites: [use],
    })),
    ...(coverage?.missingNotes ?? []).map((gap) => ({
      title: `release notes of ${gap.package}`,
      text: gapInWords(gap),
      sites: [],
    })),
  ];
  return gaps.map(({ title, text, sites }, index) => ({
    id: `gap ${index}`,
    words: title,
    sites,
    label: () => line(warning('? '), title),
    detail: (width) => [
      ...paragraph(`Not checked: ${title}`, width, 'strong'),
      ...paragraph(text, width),
      ...siteFrame(state, sites, width),
    ],
  }));
}
