import { passagesOf } from '../../evidence/breaking.ts';
import { recordOf } from '../../evidence/record.ts';
import { type SelectorResult, ask } from '../ask.ts';
import type { ChecklistItem } from '../checklist.schema.ts';
import { itemsOf } from '../presentation.ts';
import { ProviderFailure, type Selector, type SelectorQuestion } from '../selectors/selector.ts';
import type { QualityCase } from './quality-cases.ts';
import { INJECTED_FAILURES, OFFERED, RECORDED_ANSWERS } from './recorded-answers.ts';

/** One question, taken the whole way to the items that a reviewer would see. */
export interface QualityTrial {
  question: SelectorQuestion;
  result: SelectorResult;
  items: ChecklistItem[];
}

/** A trial with a prepared answer. `reason` is the reason of the manual-review item that it must produce, or null. */
export interface StagedTrial extends QualityTrial {
  reason: string | null;
}

const STAGED_QUESTION: SelectorQuestion = {
  package: OFFERED[0].package,
  symbol: null,
  passages: OFFERED.flatMap(passagesOf),
};

export function tryCase(
  selector: Selector,
  qualityCase: QualityCase,
  signal: AbortSignal | undefined,
): Promise<QualityTrial> {
  const { package: name, version, kind, symbol, notes } = qualityCase;
  const record = recordOf({ version, text: notes }, { package: name, kind, source: 'the dataset', symbol });
  return trial(selector, { package: name, symbol: symbol ?? null, passages: passagesOf(record) }, signal);
}

export function tryRecordedAnswers(selector: Selector): Promise<StagedTrial[]> {
  return Promise.all(RECORDED_ANSWERS.map(([, answer, reason]) => staged(selector, async () => answer, reason)));
}

export function tryFailures(selector: Selector): Promise<StagedTrial[]> {
  return Promise.all(
    INJECTED_FAILURES.map((reason) =>
      staged(selector, () => Promise.reject(new ProviderFailure(reason, reason)), reason),
    ),
  );
}

async function staged(selector: Selector, select: Selector['select'], reason: string | null): Promise<StagedTrial> {
  return { ...(await trial({ ...selector, select }, STAGED_QUESTION, undefined)), reason };
}

async function trial(
  selector: Selector,
  question: SelectorQuestion,
  signal: AbortSignal | undefined,
): Promise<QualityTrial> {
  const result = await ask(selector, question, signal);
  return { question, result, items: itemsOf(question, result, selector.kind) };
}
