import type { Lookup } from './lookup.ts';

/** Tells when to stop asking a host, so that one in trouble is not waited for once for each package. */
export class HostHealth {
  readonly #patienceMs: number;
  #hasAnswered = false;
  #wastedMs = 0;
  #verdict: Lookup<never> | null = null;

  /** `patienceMs` is the total time that failed requests may take since the last success. */
  constructor(patienceMs: number) {
    this.#patienceMs = patienceMs;
  }

  /** Once the host is given up, the failure that every further request gets. */
  get verdict(): Lookup<never> | null {
    return this.#verdict;
  }

  noteAnswer(): void {
    this.#hasAnswered = true;
    this.#wastedMs = 0;
  }

  /** Records a failure that a retry would not fix. A host that has never answered is given up at once. */
  noteSilence(failure: Lookup<never>, tookMs: number): void {
    this.noteTrouble(failure, this.#hasAnswered ? tookMs : Infinity);
  }

  noteTrouble(failure: Lookup<never>, tookMs: number): void {
    this.#wastedMs += tookMs;
    if (this.#wastedMs > this.#patienceMs) this.#verdict = failure;
  }
}
