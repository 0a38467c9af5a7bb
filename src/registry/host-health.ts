import type { Lookup } from './lookup.ts';

/** Tells when to stop asking a host, so that one in trouble is not waited for once for each package. */
export class HostHealth {
  readonly #patienceMs: number;
  #hasAnswered = false;
  #wastedMs = 0;
  #verdict: Lookup<never> | null = null;

  /** `patienceMs` is what failed requests may take between them, since the last one that succeeded. */
  constructor(patienceMs: number) {
    this.#patienceMs = patienceMs;
  }

  /** Once the host is given up, the failure that stands for every further request. */
  get verdict(): Lookup<never> | null {
    return this.#verdict;
  }

  noteAnswer(): void {
    this.#hasAnswered = true;
    this.#wastedMs = 0;
  }

  /** For a failure that another try would not mend. A host that has never answered gets no second chance. */
  noteSilence(failure: Lookup<never>, tookMs: number): void {
    this.noteTrouble(failure, this.#hasAnswered ? tookMs : Infinity);
  }

  noteTrouble(failure: Lookup<never>, tookMs: number): void {
    this.#wastedMs += tookMs;
    if (this.#wastedMs > this.#patienceMs) this.#verdict = failure;
  }
}
