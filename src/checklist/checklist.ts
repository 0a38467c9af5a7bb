import pLimit from 'p-limit';
import type { Evidence } from '../evidence/evidence.ts';
import { groupBy, sortedBy, sortedUnique, uniqueBy } from '../host/collections.ts';
import type { Task } from '../host/task.ts';
import type { Finding } from '../impact/findings.schema.ts';
import { LEVELS } from '../impact/findings.ts';
import type { Target } from '../plan/resolution.schema.ts';
import { type SelectorResult, ask } from './ask.ts';
import type { ChecklistItem } from './checklist.schema.ts';
import { itemsOf } from './presentation.ts';
import { type Inquiry, aboutFinding, aboutNotes } from './questions.ts';
import { type SelectorOptions, permittedSelector } from './selectors/choice.ts';
import type { Selector } from './selectors/selector.ts';
import { unquotedItems } from './unquoted.ts';

const PACKAGES_AT_ONCE = 4;

/**
 * Builds the checklist: quotations from the evidence, and manual-review items where nothing can be quoted. Items that
 * point at project lines come first.
 */
export async function buildChecklist(
  { targets, findings, evidence }: { targets: Pick<Target, 'name' | 'to'>[]; findings: Finding[]; evidence: Evidence },
  options: SelectorOptions & Task,
): Promise<ChecklistItem[]> {
  const selector = await permittedSelector(options);
  const touching = sortedBy(
    findings.filter(({ sites }) => sites.length > 0),
    ({ level }) => LEVELS.indexOf(level),
  );
  const packages = sortedBy(
    uniqueBy(targets, ({ name }) => name),
    ({ name }) => name,
  ).map(({ name, to }) => {
    const own = <T extends { package: string }>(all: T[]): T[] => all.filter((each) => each.package === name);
    const records = own(evidence.records);
    const inquiries = [...own(touching).map((finding) => aboutFinding(finding, records)), ...aboutNotes(name, records)];
    return { name, to, records, gaps: own(evidence.gaps), inquiries };
  });

  const total = packages.flatMap(({ inquiries }) => inquiries).filter(hasPassages).length;
  let done = 0;
  const onAnswer = (): void =>
    options.onProgress?.({ stage: 'checklist', message: 'Choosing quotations', done: ++done, total });
  const items = await pLimit(PACKAGES_AT_ONCE).map(packages, async ({ inquiries, ...own }) => {
    const answered = await answers(selector, inquiries.filter(hasPassages), options.signal, onAnswer);
    const unexplained = inquiries.flatMap((inquiry) => (hasPassages(inquiry) ? [] : (inquiry.finding ?? [])));
    return merged([...answered, ...unquotedItems(own, unexplained, answered.length > 0)]);
  });
  return sortedBy(items.flat(), ({ sites }) => Number(sites.length === 0));
}

function hasPassages({ question }: Inquiry): boolean {
  return question.passages.length > 0;
}

async function answers(
  selector: Selector,
  inquiries: Inquiry[],
  signal: AbortSignal | undefined,
  onAnswer: () => void,
): Promise<ChecklistItem[]> {
  const items: ChecklistItem[] = [];
  let timeout: SelectorResult | null = null;
  for (const { question, finding } of inquiries) {
    // After one timeout, the package's other questions are not sent.
    const result: SelectorResult = timeout ?? (await ask(selector, question, signal));
    if (result.outcome === 'failed' && result.reason === 'provider-timeout') timeout = result;
    items.push(...itemsOf(question, result, selector.kind).map((item) => ({ ...item, sites: finding?.sites ?? [] })));
    onAnswer();
  }
  return items;
}

/** A finding and a section of the notes can lead to the same item. */
function merged(items: ChecklistItem[]): ChecklistItem[] {
  return [...groupBy(items, ({ id }) => id).values()].map((same) => ({
    ...same[0],
    evidenceRefs: sortedUnique(same.flatMap(({ evidenceRefs }) => evidenceRefs)),
    sites: sortedBy(
      uniqueBy(
        same.flatMap(({ sites }) => sites),
        ({ file, line, column }) => `${line}:${column}:${file}`,
      ),
      ({ file }) => file,
      ({ line }) => line,
      ({ column }) => column,
    ),
  }));
}
