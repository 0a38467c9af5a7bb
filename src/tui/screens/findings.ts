import { gapInWords } from '../../evidence/gap-wording.ts';
import { groupBy, sortedUnique, uniqueBy, oncePer } from '../../host/collections.ts';
import { counted, firstFew } from '../../host/plain-text.ts';
import type { Finding, Site } from '../../impact/findings.schema.ts';
import { tellingOnce, verdictSentences } from '../../impact/verdict-wording.ts';
import type { Verdict } from '../../impact/verdict.schema.ts';
import type { Plan, Review } from '../../plan-file/plan.schema.ts';
import type { State } from '../state/state.ts';
import { type Line, type Span, bad, good, joined, line, muted, spread, strong, warning } from '../text/line.ts';
import { blocks, bullets, paragraph, quotation, section } from '../text/paragraph.ts';
import { editMark, editSearchText, editText } from './finding-edits.ts';
import { message } from './job-text.ts';
import { markGlyph, markText, marksSummary } from './marks.ts';
import { blockerEntry } from './plan-blockers.ts';
import { remarkEntries } from './plan-entries.ts';
import { type Entry, type Screen, group } from './screen.ts';
import { siteFrame, siteList } from './sites.ts';
import { CHECK_JOBS, coverageStatus, uncheckedText } from './unchecked-plan.ts';
import { type CheckedPackage, planTally, upgradeLabel, upgradesOf } from './upgrades.ts';
import { ASK_NOTHING, LEVEL_GLYPHS, coverageText } from './verdict.ts';

/** Reasons that the findings and the coverage tell line by line, and those that ask nothing of the user. */
const TOLD_ELSEWHERE = [
  'broken-lines',
  'leads',
  'not-analysed',
  'unread-script',
  'unread-config',
  'unread-template',
  'unread-style',
  'nothing-checked',
  'unchecked-uses',
  'unread-notes',
  'unread-minor-notes',
  ...ASK_NOTHING,
];

export const findingsScreen: Screen = {
  favours: 'neither',
  jobs: CHECK_JOBS,
  aside: 'offers',
  summary({ review: { plan } }) {
    if (!plan || plan.review.status === 'not checked') return line(strong('Findings'));
    const impacted = plan.review.findings.filter((finding) => finding.impacted);
    return joined([strong('Findings'), planTally(plan), marksSummary(plan, impacted)]);
  },
  entries({ review: { plan, base } }) {
    if (!plan || plan.review.status === 'not checked') return [];
    if (base === null) return entriesOf(plan);
    // A branch has no Plan step to show these.
    const remarks = [...plan.blockers.map(blockerEntry), ...remarkEntries(plan)];
    return [...entriesOf(plan), ...group('WARNINGS', remarks)];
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

const entriesOf = oncePer((plan: Plan): Entry[] => {
  const upgrades = upgradesOf(plan);
  const gaps = gapsOf(
    plan.review,
    upgrades.flatMap(({ verdicts }) => verdicts),
  );
  const isOfNoUpgrade = (gap: Gap): boolean => !upgrades.some(({ name }) => name === gap.package);
  return [
    ...upgrades.flatMap((upgrade) =>
      group(
        `upgrade ${upgrade.name}`,
        [
          ...upgrade.findings.map((finding) => findingEntry(plan, finding)),
          ...gaps.filter((gap) => gap.package === upgrade.name).map(gapEntry),
          ...(upgrade.notes.length > 0 ? [notesEntry(upgrade)] : []),
        ],
        (width) => upgradeLabel(upgrade, width + 2),
      ),
    ),
    ...group('NOT CHECKED', [...gaps.filter(isOfNoUpgrade).map(gapEntry), ...missingNotesEntries(plan.review)]),
  ];
});

function findingEntry(plan: Plan, finding: Finding): Entry {
  const { id, level, summary, brief, sites } = finding;
  return {
    id,
    words: [finding.package, summary, ...sortedUnique(sites.map(({ file }) => file))].join(' '),
    sites,
    label: (width, state) =>
      spread(
        line(markGlyph(plan, id), brief ?? summary),
        line(editMark(state, finding), countCell(sites, LEVEL_GLYPHS[level])),
        width,
      ),
    detail: (width, state) => findingDetail(state, plan, finding, width),
  };
}

/** An edit stands before the line, so that a small pane shows what its key would take. Its diff shows a single line. */
function findingDetail(state: State, plan: Plan, finding: Finding, width: number): Line[] {
  const { id, level, summary, sites, proof, declaration, note } = finding;
  const work = state.review.offers?.work.find((item) => item.finding === id);
  const [before, after] = [work?.before ?? declaration?.before, work?.after ?? declaration?.after];
  const words = work?.guidance ?? note?.text;
  const source = [finding.package, words === note?.text && note?.version].filter(Boolean).join(' ');
  const [edit, frame] = [editText(state, finding, width), siteFrame(state, sites, width)];
  return blocks(
    [...paragraph(summary, width, 'strong'), ...markText(plan, id, width), ...(edit.length > 0 ? edit : frame)],
    edit.length > 0 && sites.length > 1 && frame,
    words !== undefined && section(`From ${source}`, quotation(words, width)),
    section('Declaration', [
      ...(before ? paragraph(before, width, 'plain', bad('- ')) : []),
      ...(after ? paragraph(after, width, 'plain', good('+ ')) : []),
    ]),
    section(level === 'breaking' ? 'Proof' : 'Why', paragraph(proof, width)),
    siteList(state, sites),
    editSearchText(state, width),
  );
}

/** How many places there are, and their kind where they are not imports. */
function countCell(sites: readonly Site[], glyph?: Span): Line {
  const [via, ...others] = new Set(sites.map((site) => site.via));
  const kind = via !== undefined && via !== 'import' && others.length === 0 && muted(`${via} `);
  return line(kind, glyph, sites.length > 0 && muted(String(sites.length)));
}

function notesEntry({ name, notes }: CheckedPackage): Entry {
  const title = `${counted(notes.length, 'note matches', 'notes match')} none of your code`;
  return {
    id: `notes ${name}`,
    words: [name, ...notes.map(({ summary }) => summary)].join(' '),
    label: () => line(muted(`· ${title}`)),
    detail: (width) =>
      blocks(
        paragraph(`${name}: ${title}`, width, 'strong'),
        ...notes.map(({ note, summary }) => quotation(note?.text ?? summary, width)),
      ),
  };
}

function missingNotesEntries({ coverage }: Review): Entry[] {
  const gaps = coverage?.missingNotes ?? [];
  const names = sortedUnique(gaps.map((gap) => gap.package));
  const entry: Entry = {
    id: 'missing notes',
    words: ['release notes', ...names].join(' '),
    label: () => line(warning('? '), `release notes of ${firstFew(names, 2)}`),
    detail: (width) => bullets(gaps.map(gapInWords), width),
  };
  return gaps.length > 0 ? [entry] : [];
}

/** One cause of doubt that is no finding, with every place that it concerns. */
interface Gap {
  package: string;
  text: string;
  sites: Site[];
}

/** `verdicts` are in the order of the list. */
function gapsOf({ coverage, notChecked }: Review, verdicts: Verdict[]): Gap[] {
  const untold = tellingOnce();
  const uses = groupBy(coverage?.unchecked ?? [], (use) => `${use.package} ${use.message}`);
  const gaps = [
    ...notChecked.map((name) => ({ package: name, text: `No check covers ${name}.`, sites: [] })),
    ...verdicts.flatMap((one) => {
      const open = one.reasons.filter(({ code }) => !TOLD_ELSEWHERE.includes(code));
      const { verdict, pointers } = untold({ ...one, installs: null, reasons: open });
      return [...verdictSentences(verdict), ...pointers].map((text) => ({ package: one.name, text, sites: [] }));
    }),
    ...(coverage?.skipped ?? []).map(({ name, message: text }) => ({ package: name, text, sites: [] })),
    ...[...uses.values()].map((sites) => ({ package: sites[0].package, text: sites[0].message, sites })),
  ];
  return uniqueBy(gaps, (gap) => `${gap.package} ${gap.text}`);
}

function gapEntry({ package: name, text, sites }: Gap): Entry {
  return {
    id: `gap ${name} ${text}`,
    words: [name, text, ...sortedUnique(sites.map(({ file }) => file))].join(' '),
    sites,
    label: (width) => spread(line(warning('? '), text), countCell(sites), width),
    detail: (width, state) =>
      blocks(
        [
          ...paragraph(sites.length > 0 ? `Not checked: ${name}` : name, width, 'strong'),
          ...paragraph(text, width),
          ...siteFrame(state, sites, width),
        ],
        siteList(state, sites),
      ),
  };
}
