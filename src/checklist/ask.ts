import { uniqueBy } from '../host/collections.ts';
import { type FailureReason, ProviderFailure, type Selector, type SelectorQuestion } from './selectors/selector.ts';
import { type TrustResult, checkAnswer } from './trust-check.ts';

export type SelectorResult = TrustResult | { outcome: 'failed'; reason: FailureReason; message: string };

/** Asks a selector, and validates its answer. The promise only rejects on an abort. */
export async function ask(
  selector: Selector,
  question: SelectorQuestion,
  signal?: AbortSignal,
): Promise<SelectorResult> {
  signal?.throwIfAborted();
  const offered = uniqueBy(
    question.passages.map(({ record }) => record),
    ({ ref }) => ref,
  );
  try {
    return checkAnswer(await selector.select(question, signal), offered);
  } catch (error) {
    if (!(error instanceof ProviderFailure)) throw error;
    return { outcome: 'failed', reason: error.reason, message: error.message };
  }
}
