import pLimit from 'p-limit';
import gte from 'semver/functions/gte.js';
import { RecordCache } from '../../host/cache.ts';
import { remembered } from '../../host/collections.ts';
import { DAY } from '../../host/limits.ts';
import { type FailureCode, type Lookup, failed, found } from '../../registry/lookup.ts';
import type { Lookups } from '../../registry/lookups.ts';
import type { Registry } from '../../registry/registry.ts';
import { type Crossing, boundsOf } from '../crossing.ts';
import { Allowance } from './allowance.ts';
import type { GitHubResponse } from './http.ts';

interface Resource<T> {
  /** Below the API's address, or a whole URL that the API gave. */
  path: string;
  /** The upgrade that it is wanted for. An answer stored for a lower version may be older than this one. */
  crossing: Crossing;
  /** For a file's content: its path on the host of raw files. */
  file?: string;
  /** Keeps what apm needs of the body, the same for every caller. It may throw. */
  slim(body: string): T;
}

export interface ApiPage<T> {
  value: T;
  next: string | null;
}

interface Content {
  etag: string | null;
  /** Null where there is no such thing. */
  page: ApiPage<unknown> | null;
}

interface Stored extends Content {
  fetchedAt: number;
  hadToken: boolean;
  /** The highest version that it was wanted for. */
  upTo: string;
}

const cache = new RecordCache<Stored>('github-2');

const HALTING = new Set<FailureCode>(['over-budget', 'unauthorized', 'unreachable']);
const PUBLIC_API = 'https://api.github.com';
const PUBLIC_FILES = 'https://raw.githubusercontent.com';
const SPENT = failed('over-budget', "GitHub's rate limit leaves too few requests (GITHUB_TOKEN raises it)");
/** Published notes rarely change, and a caller without a token has 60 requests an hour. */
const FRESH_MS = DAY;

const runs = new WeakMap<Lookups, GitHub>();

/** GitHub for one run. After a rate limit, a refused token or a failure to connect, it asks that host no more. */
export class GitHub {
  readonly enabled = process.env.APM_REMOTE_NOTES !== '0';
  readonly api = folderUrl(process.env.GITHUB_API_URL || PUBLIC_API);
  readonly #token = process.env.GITHUB_TOKEN?.trim() || null;
  readonly #registry: Registry;
  readonly #fetched = new Map<string, Promise<Lookup<Content>>>();
  // GitHub asks for few requests at once, and answers many with a secondary rate limit.
  readonly #inTurn = pLimit(2);
  /** Serves public files outside the API's limit. With a token, the API has room, and has private files too. */
  #files = this.hasToken
    ? null
    : folderUrl(process.env.APM_GITHUB_RAW_URL || (this.api?.origin === PUBLIC_API ? PUBLIC_FILES : ''));
  readonly allowance = new Allowance(this.hasToken, this.hasFreeFiles);
  #halt: Lookup<never> | null = null;

  /** All questions of one call share their answers, and the limit. */
  static of(registry: Registry): GitHub {
    return remembered(runs, registry.lookups, () => new GitHub(registry));
  }

  private constructor(registry: Registry) {
    this.#registry = registry;
  }

  get hasToken(): boolean {
    return this.#token !== null;
  }

  get hasFreeFiles(): boolean {
    return this.#files !== null;
  }

  async get<T>(resource: Resource<T>): Promise<Lookup<ApiPage<T>>> {
    const url = this.api && URL.parse(resource.path, this.api.href);
    if (!url) return failed('unreachable', 'GITHUB_API_URL is not an http or https URL');
    const { offline } = this.#registry.lookups.settings;
    const key = `${resource.crossing.packageName} ${url.origin}${url.pathname}${url.search}`;
    const [, wanted] = boundsOf(resource.crossing);
    const earlier = await cache.get(key);
    const stored = earlier && gte(earlier.upTo, wanted) ? earlier : null;
    if (stored && (offline || this.#isFresh(stored))) return pageOf(stored);
    if (offline) return failed('offline', "offline, and GitHub's answer is not in apm's cache");

    const fresh = (await this.#fromFiles(resource, stored)) ?? (await this.#fromApi(url, resource, stored));
    if (!fresh.ok) return stored?.page ? pageOf(stored) : fresh;
    await cache.set(key, {
      ...fresh.value,
      fetchedAt: Date.now(),
      hadToken: this.hasToken,
      upTo: stored?.upTo ?? wanted,
    });
    return pageOf(fresh.value);
  }

  /** A private repository is "not found" without a token, so that answer does not hold once there is one. */
  #isFresh({ fetchedAt, page, hadToken }: Stored): boolean {
    const isRefresh = this.#registry.lookups.settings.maxAgeMs === 0;
    return !isRefresh && Date.now() - fetchedAt < FRESH_MS && (page !== null || hadToken || !this.hasToken);
  }

  /** Reads from the host of raw files. Null if the API must be asked instead. */
  async #fromFiles(resource: Resource<unknown>, stored: Content | null): Promise<Lookup<Content> | null> {
    if (!this.#files || resource.file === undefined) return null;
    const url = new URL(resource.file, this.#files);
    const content = await remembered(this.#fetched, url.href, () =>
      this.#inTurn(async () => {
        const answer = this.#files ? await this.#ask(url, resource, stored) : SPENT;
        if (!answer.ok && HALTING.has(answer.code)) this.#files = null;
        return answer;
      }),
    );
    return content.ok ? content : null;
  }

  async #fromApi(url: URL, resource: Resource<unknown>, stored: Content | null): Promise<Lookup<Content>> {
    const { crossing } = resource;
    // Waits and refusals are not shared between callers, because another upgrade may have a better claim to the same
    // request.
    if (!this.#fetched.has(url.href)) await this.allowance.turnOf(crossing);
    if (!this.#fetched.has(url.href) && !this.allowance.spend(crossing)) return this.#halt ?? SPENT;
    return remembered(this.#fetched, url.href, () =>
      this.#inTurn(async () => {
        const answer = this.#halt ?? (await this.#ask(url, resource, stored));
        if (!answer.ok && HALTING.has(answer.code)) this.#halt = answer;
        return answer;
      }),
    );
  }

  async #ask(url: URL, resource: Resource<unknown>, stored: Content | null): Promise<Lookup<Content>> {
    const { request } = await import('./http.ts');
    const { config, lookups } = this.#registry;
    const token = this.#token && this.api ? { origin: this.api.origin, value: this.#token } : null;
    const [raw, etag] = [resource.file !== undefined, stored?.etag ?? null];
    const answer = await request({ url, raw, etag, token, config, signal: lookups.settings.signal });
    if (!answer.ok) return answer;
    if (answer.value.remaining !== null && !this.hasToken) this.allowance.learn(answer.value.remaining);
    const content = contentOf(answer.value, resource, stored);
    return content ? found(content) : failed('bad-response', `${url.host} gave an answer that apm can't read`);
  }
}

function folderUrl(address: string): URL | null {
  const url = URL.parse(address.replace(/\/*$/, '/'));
  return url?.protocol.startsWith('http') ? url : null;
}

function contentOf(answer: GitHubResponse, { slim }: Resource<unknown>, earlier: Content | null): Content | null {
  if (answer.status === 304) return earlier;
  if (answer.status === 404) return { etag: null, page: null };
  try {
    return { etag: answer.etag, page: { value: slim(answer.body), next: answer.next } };
  } catch {
    return null;
  }
}

function pageOf<T>({ page }: Content): Lookup<ApiPage<T>> {
  return page ? found(page as ApiPage<T>) : failed('not-found', 'GitHub has no such repository, or it is private');
}
