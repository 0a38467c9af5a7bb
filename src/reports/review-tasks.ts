import type { ChecklistItem } from '../checklist/checklist.schema.ts';
import { PRESENTATION } from '../checklist/presentation.ts';
import { uniqueBy } from '../host/collections.ts';
import { counted } from '../host/plain-text.ts';
import { lineOf } from '../impact/detection.ts';
import type { Finding, Site } from '../impact/findings.schema.ts';
import { someOf } from '../impact/map/wording.ts';
import type { Mark, Review } from '../plan-file/plan.schema.ts';

/** A finding or a checklist item, as a reviewer reads it. */
export interface ReviewTask {
  package: string;
  text: string;
  /** The maintainers' words, where `text` does not hold them already. */
  quotation: string | null;
  /** The proof of a finding, or the source of a quotation. */
  basis: string | null;
  /** One for each line. */
  sites: Site[];
  isDone: boolean;
  /** The mark in words, where a ticked or empty box does not say it. */
  verdict: string | null;
  note: string | null;
}

export const LEVEL_TITLES = { breaking: 'Breaks', possible: 'May break', deprecated: 'Deprecated' } as const;
const VERDICTS = { reviewed: null, 'not-applicable': 'not applicable', 'needs-work': 'needs work' };

export function findingTasks(
  level: Finding['level'],
  { findings, marks }: Pick<Review, 'findings' | 'marks'>,
  proofOf = ({ proof }: Finding): string | null => proof,
): ReviewTask[] {
  return findings
    .filter((finding) => finding.impacted && finding.level === level)
    .map((one) => taskOf(one, one.brief ?? one.summary, one.note?.text ?? null, proofOf(one), marks));
}

export function checklistTask(item: ChecklistItem, marks: Mark[]): ReviewTask {
  return taskOf(item, wordsOf(item), item.excerpt, item.source, marks);
}

/** Every checklist item opens with the same words. A heading says those once. */
export function wordsOf({ text }: { text: string }): string {
  return text.replace(PRESENTATION.prefix, '');
}

export function itemLine(item: { package: string; text: string }): string {
  return `${item.package}: ${wordsOf(item)}`;
}

/** What the review does not cover, a sentence each. */
export function reviewCaveats({
  changedSources,
  coverage,
  findings,
}: Pick<Review, 'changedSources' | 'coverage' | 'findings'>): string[] {
  const unmatched = findings.filter(({ impacted }) => !impacted).length;
  return [
    ...(changedSources.length > 0 ? [`Changed since the check: ${someOf(changedSources)}.`] : []),
    ...(coverage?.skipped ?? []).map(({ name, message }) => `Not analysed, ${name}: ${message}`),
    ...(unmatched > 0 ? [`No use was found for ${counted(unmatched, 'breaking note')}.`] : []),
  ];
}

function taskOf(
  item: Finding | ChecklistItem,
  text: string,
  quotation: string | null,
  basis: string | null,
  marks: Mark[],
): ReviewTask {
  const { state = null, note = null } = marks.find(({ id }) => id === item.id) ?? {};
  return {
    package: item.package,
    text,
    quotation: quotation !== null && !text.includes(quotation) ? quotation : null,
    basis,
    sites: uniqueBy(item.sites, lineOf),
    isDone: state === 'reviewed' || state === 'not-applicable',
    verdict: state && VERDICTS[state],
    note,
  };
}
