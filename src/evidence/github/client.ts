import pLimit from 'p-limit';
import { RecordCache } from '../../host/cache.ts';
import { remembered } from '../../host/collections.ts';
import { DAY } from '../../host/limits.ts';
import { type FailureCode, type Lookup, failed, found } from '../../registry/lookup.ts';
import type { Registry } from '../../registry/registry.ts';
import type { Answer } from './http.ts';

interface Resource<T> {
  /** Below the API's address, or a whole URL that the API gave. */
  path: string;
  /** The version that it is wanted for. An answer stored for another may be older than this version. */
  version: string;
  raw?: boolean;
  /** Keeps what apm needs of the body. It may throw. */
  slim(body: string): T;
}

export interface Page<T> {
  value: T;
  next: string | null;
}

interface Content {
  etag: string | null;
  /** Null where there is no such thing. */
  page: Page<unknown> | null;
}

interface Stored extends Content {
  fetchedAt: number;
  hadToken: boolean;
}

const cache = new RecordCache<Stored>('github-1');

const HALTING = new Set<FailureCode>(['over-budget', 'unauthorized', 'unreachable']);
const PUBLIC_API = 'https://api.github.com';
/** Published notes rarely change, and a caller without a token has 60 requests an hour. */
const FRESH_MS = DAY;

/** GitHub's REST API for one run. After a rate limit, a refused token or a failure to connect, it asks no more. */
export class GitHub {
  readonly enabled = process.env.APM_REMOTE_NOTES !== '0';
  readonly api = URL.parse((process.env.GITHUB_API_URL || PUBLIC_API).replace(/\/*$/, '/'));
  readonly #token = process.env.GITHUB_TOKEN?.trim() || null;
  readonly #registry: Registry;
  readonly #answers = new Map<string, Promise<Lookup<Page<unknown>>>>();
  // GitHub asks for few requests at once, and answers many with a secondary rate limit.
  readonly #inTurn = pLimit(2);
  #halt: Lookup<never> | null = null;

  constructor(registry: Registry) {
    this.#registry = registry;
  }

  get<T>(resource: Resource<T>): Promise<Lookup<Page<T>>> {
    const key = `${resource.version} ${resource.path}`;
    return remembered(this.#answers, key, () => this.#lookUp(resource)) as Promise<Lookup<Page<T>>>;
  }

  async #lookUp(resource: Resource<unknown>): Promise<Lookup<Page<unknown>>> {
    const url = this.api?.protocol.startsWith('http') ? URL.parse(resource.path, this.api.href) : null;
    if (!url) return failed('unreachable', 'GITHUB_API_URL is not an http or https URL');
    const { offline } = this.#registry.lookups.settings;
    const key = `${resource.version} ${url.origin}${url.pathname}${url.search}`;
    const stored = await cache.get(key);
    if (stored && (offline || this.#isFresh(stored))) return pageOf(stored);
    if (offline) return failed('offline', "offline, and GitHub's answer is not in apm's cache");

    const answer = await this.#inTurn(() => this.#ask(url, resource.raw ?? false, stored?.etag ?? null));
    if (!answer.ok) return stored?.page ? found(stored.page) : answer;
    const fresh = contentOf(answer.value, resource, stored);
    if (!fresh && stored?.page) return found(stored.page);
    if (!fresh) return failed('bad-response', `${url.host} gave an answer that apm can't read`);
    await cache.set(key, { ...fresh, fetchedAt: Date.now(), hadToken: this.#token !== null });
    return pageOf(fresh);
  }

  /** A private repository is "not found" without a token, so that answer does not hold once there is one. */
  #isFresh({ fetchedAt, page, hadToken }: Stored): boolean {
    const isRefresh = this.#registry.lookups.settings.maxAgeMs === 0;
    return !isRefresh && Date.now() - fetchedAt < FRESH_MS && (page !== null || hadToken || this.#token === null);
  }

  async #ask(url: URL, raw: boolean, etag: string | null): Promise<Lookup<Answer>> {
    if (this.#halt) return this.#halt;
    const { request } = await import('./http.ts');
    const { config, lookups } = this.#registry;
    const token = this.#token && this.api ? { origin: this.api.origin, value: this.#token } : null;
    const answer = await request({ url, raw, etag, token, config, signal: lookups.settings.signal });
    if (!answer.ok && HALTING.has(answer.code)) this.#halt = answer;
    return answer;
  }
}

function contentOf(answer: Answer, { slim }: Resource<unknown>, earlier: Content | null): Content | null {
  if (answer.status === 304) return earlier;
  if (answer.status === 404) return { etag: null, page: null };
  try {
    return { etag: answer.etag, page: { value: slim(answer.body), next: answer.next } };
  } catch {
    return null;
  }
}

function pageOf({ page }: Content): Lookup<Page<unknown>> {
  return page ? found(page) : failed('not-found', 'GitHub has no such repository, or it is private');
}
