import { groupBy } from '../host/collections.ts';
import { counted } from '../host/plain-text.ts';
import type { Finding, Site } from '../impact/findings.schema.ts';
import { someOf } from '../impact/map/wording.ts';
import { markOf } from './marks.ts';
import type { Mark, Plan } from './plan.schema.ts';

/** A finding or a checklist item, as a reviewer reads it. */
export interface ReviewTask {
  package: string;
  text: string;
  /** The maintainers' words, where `text` does not hold them already. */
  quotation: string | null;
  /** The proof of a finding, or the source of a quotation. */
  basis: string | null;
  /** The first few, each as `file:line:column`. */
  sites: string[];
  moreSites: number;
  isDone: boolean;
  /** The mark in words, where a ticked or empty box does not say it. */
  verdict: string | null;
  note: string | null;
}

const SITES_SHOWN = 10;
const TITLES = { breaking: 'Breaks', possible: 'May break', deprecated: 'Deprecated' } as const;
const VERDICTS = { reviewed: null, 'not-applicable': 'not applicable', 'needs-work': 'needs work' };

/** The findings that have sites, by level, and then the checklist. Empty sections are left out. */
export function reviewSections(plan: Plan): { title: string; tasks: ReviewTask[] }[] {
  const { findings, checklist } = plan.review;
  const byLevel = groupBy(
    findings.filter(({ impacted }) => impacted),
    ({ level }): string => level,
  );
  const findingTask = (finding: Finding): ReviewTask =>
    taskOf({ ...finding, text: finding.summary }, finding.note?.text ?? null, finding.proof, markOf(plan, finding.id));
  return [
    ...Object.entries(TITLES).map(([level, title]) => ({ title, tasks: (byLevel.get(level) ?? []).map(findingTask) })),
    {
      title: 'Checklist',
      tasks: checklist.map((item) => taskOf(item, item.excerpt, item.source, markOf(plan, item.id))),
    },
  ].filter(({ tasks }) => tasks.length > 0);
}

/** What the review does not cover, a sentence each. */
export function reviewCaveats({ review }: Plan): string[] {
  const { changedSources, coverage, findings } = review;
  const unmatched = findings.filter(({ impacted }) => !impacted).length;
  return [
    ...(changedSources.length > 0 ? [`Changed since the check: ${someOf(changedSources)}.`] : []),
    ...(coverage?.skipped ?? []).map(({ name, message }) => `Not analysed, ${name}: ${message}`),
    ...(unmatched > 0 ? [`No use was found for ${counted(unmatched, 'breaking note')}.`] : []),
  ];
}

function taskOf(
  item: { package: string; text: string; sites: Site[] },
  quotation: string | null,
  basis: string | null,
  { state, note }: Mark,
): ReviewTask {
  return {
    package: item.package,
    text: item.text,
    quotation: quotation !== null && !item.text.includes(quotation) ? quotation : null,
    basis,
    sites: item.sites.slice(0, SITES_SHOWN).map(({ file, line, column }) => `${file}:${line}:${column}`),
    moreSites: Math.max(0, item.sites.length - SITES_SHOWN),
    isDone: state === 'reviewed' || state === 'not-applicable',
    verdict: state && VERDICTS[state],
    note,
  };
}
