import type { Passage } from '../../evidence/breaking.ts';

/** All that a selector is told. Nothing in it comes from the project's source or paths. */
export interface SelectorQuestion {
  package: string;
  /** The name that the passages were chosen for, where the question is about one finding. The notes themselves hold it. */
  symbol: string | null;
  passages: Passage[];
}

export interface Selector {
  kind: 'default' | 'model';
  /** What tells this selector from another in a qualification record. */
  identity: { provider: string; model: string; adapter: string; prompt: string };
  /** The answer is not trusted. A provider that gives none throws a `ProviderFailure`. */
  select(question: SelectorQuestion, signal: AbortSignal | undefined): Promise<unknown>;
}

export type FailureReason = 'provider-unreachable' | 'provider-timeout' | 'provider-error';

/** Its message holds no prompt, answer or credential. */
export class ProviderFailure extends Error {
  readonly reason: FailureReason;

  constructor(reason: FailureReason, message: string) {
    super(message);
    this.reason = reason;
  }
}
