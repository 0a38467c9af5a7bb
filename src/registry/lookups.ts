import pLimit from 'p-limit';
import { remembered } from '../host/collections.ts';
import type { Freshness } from './freshness.schema.ts';
import type { Lookup } from './lookup.ts';

/** Registry data from somewhere other than the network, for library users. The package manager does not see it. */
export interface RegistrySource {
  /** The package's document as a registry would serve it, or null where there is no such package. */
  packument(name: string, signal?: AbortSignal): Promise<unknown>;
  tarball?(name: string, version: string, signal?: AbortSignal): Promise<Uint8Array | null>;
}

export interface LookupSettings {
  offline: boolean;
  /** How long a cached answer is used without asking again. */
  maxAgeMs: number;
  concurrency: number;
  budget: number;
  source: RegistrySource | undefined;
  signal: AbortSignal | undefined;
}

/** What all the look-ups of one run share, across install roots: their bounds, their answers and those answers' age. */
export class Lookups {
  readonly settings: LookupSettings;
  readonly inTurn: <T>(lookUp: () => Promise<T>) => Promise<T>;
  readonly answers = new Map<string, Promise<unknown>>();
  readonly #names = new Set<string>();
  readonly #fetchedAt: number[] = [];
  #fromCache = 0;

  constructor(settings: LookupSettings) {
    this.settings = settings;
    this.inTurn = pLimit(settings.concurrency);
  }

  /** For fetching a program to run, which must come from a real registry and counts against no budget. */
  withoutSource(): Lookups {
    return new Lookups({ ...this.settings, source: undefined, budget: Infinity });
  }

  /**
   * For work that returns a cache path, which can become invalid at any time. Concurrent callers share the work, but
   * only a failure is remembered.
   */
  shared(key: string, work: () => Promise<Lookup<string>>): Promise<Lookup<string>> {
    return remembered(this.answers, key, async () => {
      const path = await work();
      if (path.ok) this.answers.delete(key);
      return path;
    }) as Promise<Lookup<string>>;
  }

  /** Counts a name against the budget. False once that is spent. */
  admit(name: string): boolean {
    if (this.#names.size < this.settings.budget) this.#names.add(name);
    return this.#names.has(name);
  }

  /** Whether a cached answer from that time may stand in for a new one. */
  isFresh(fetchedAt: number): boolean {
    const age = Date.now() - fetchedAt;
    return this.settings.offline || (age >= 0 && age < this.settings.maxAgeMs);
  }

  noteAnswer(fetchedAt: number, fromCache: boolean): void {
    this.#fetchedAt.push(fetchedAt);
    if (fromCache) this.#fromCache++;
  }

  freshness(): Freshness {
    const oldest = this.#fetchedAt.reduce((a, b) => Math.min(a, b), Infinity);
    const known = Number.isFinite(oldest);
    return {
      offline: this.settings.offline,
      fetchedAt: known ? new Date(oldest).toISOString() : null,
      ageSeconds: known ? Math.round((Date.now() - oldest) / 1000) : null,
      fromCache: this.#fromCache,
    };
  }
}
