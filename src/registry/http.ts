import { readFileSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import fetch from 'make-fetch-happen';
import getAuth from 'npm-registry-fetch/lib/auth.js';
import { codeOf } from '../host/errors.ts';
import { stringOf, stringsOf } from '../host/json.ts';
import { formatBytes } from '../host/limits.ts';
import { readUpTo } from '../host/streams.ts';
import type { NpmConfig } from '../managers/manager.ts';
import { type Lookup, failed, found } from './lookup.ts';

export interface HttpRequest {
  url: string;
  /** The registry that the request is for. Its credentials also cover the other paths on its host. */
  registry: string;
  headers: Record<string, string>;
  maxBytes: number;
  signal: AbortSignal | undefined;
}

export interface HttpResponse {
  notModified: boolean;
  /** As it was sent, which may be compressed. */
  body: Buffer;
  header(name: string): string | null;
}

/** A failure, and how long to wait where another try may help. */
type Attempt = Lookup<HttpResponse> & { retryInMs?: number };

const MAX_REDIRECTS = 10;
const MAX_WAIT_MS = 60_000;
const MAX_SILENCE_MS = 30_000;
const FIRST_WAIT_MS = 200;
const PASSING_FAULTS = new Set(['ECONNRESET', 'EPIPE', 'EAI_AGAIN', 'ERR_STREAM_PREMATURE_CLOSE']);

/** Requests with npm's settings for credentials, proxies, certificates and retries. */
export class RegistryClient {
  readonly #config: NpmConfig;
  #authorities: string[] | undefined;
  /** A host that has never answered is not waited for once for each package. */
  readonly #silentHosts = new Map<string, Lookup<never>>();
  readonly #answeringHosts = new Set<string>();

  constructor(config: NpmConfig) {
    this.#config = config;
  }

  async get(request: HttpRequest): Promise<Lookup<HttpResponse>> {
    const url = URL.parse(request.url);
    if (!url?.protocol.startsWith('http'))
      return failed('unreachable', 'its registry address is not an http or https URL');
    const retries = Number(this.#config['fetch-retries'] ?? 0);
    for (let tries = 0; ; tries++) {
      const known = this.#silentHosts.get(url.host);
      if (known) return known;
      const { retryInMs, ...result } = await this.#attempt(url, request, FIRST_WAIT_MS * 3 ** tries);
      if (retryInMs === undefined || tries >= retries || retryInMs > MAX_WAIT_MS) return result;
      await sleep(retryInMs, undefined, { signal: request.signal });
    }
  }

  async #attempt(start: URL, request: HttpRequest, backOffMs: number): Promise<Attempt> {
    let url = start;
    try {
      // Redirects are followed here because each hop must get its own credentials, and only those.
      for (let hops = 0; hops <= MAX_REDIRECTS; hops++) {
        const response = await fetch(url.href, this.#optionsFor(url, request));
        this.#answeringHosts.add(url.host);
        const { status, headers } = response;
        if (status === 200 || status === 304) {
          const body = await readUpTo(response.body, request.maxBytes);
          if (body) return found({ notModified: status === 304, body, header: (name) => headers.get(name) });
          return failed(
            'bad-response',
            `the answer of ${url.host} exceeds the limit of ${formatBytes(request.maxBytes)}`,
          );
        }
        response.body.on('error', () => undefined).resume();
        const location = status >= 300 && status < 400 ? headers.get('location') : null;
        if (location === null) return refusal(url, status, waitOf(headers.get('retry-after')) ?? backOffMs);
        url = new URL(location, url);
      }
      return failed('bad-response', `${start.host} redirects in a loop`);
    } catch (error) {
      request.signal?.throwIfAborted();
      const code = codeOf(error) ?? 'no answer';
      const failure = failed(
        'unreachable',
        `${url.host} can't be reached (${/TIMEOUT|FETCH_ERROR/.test(code) ? 'timed out' : code})`,
      );
      if (PASSING_FAULTS.has(code)) return { ...failure, retryInMs: backOffMs };
      if (!this.#answeringHosts.has(url.host)) this.#silentHosts.set(url.host, failure);
      return failure;
    }
  }

  #optionsFor(url: URL, { registry, headers, signal }: HttpRequest): fetch.FetchOptions {
    const config = this.#config;
    const own = getAuth(url.href, config);
    const sharesRegistryHost = URL.parse(registry)?.origin === url.origin;
    const { token, auth, cert, key } =
      own.token || own.auth || own.cert || !sharesRegistryHost ? own : getAuth(registry, config);
    const authorization = token ? `Bearer ${token}` : auth && `Basic ${auth}`;
    this.#authorities ??= config.cafile ? [readFileSync(String(config.cafile), 'utf8')] : stringsOf(config.ca);
    return {
      headers: { 'user-agent': 'apm-planner', ...headers, ...(authorization ? { authorization } : {}) },
      redirect: 'manual',
      compress: false,
      retry: false,
      timeout: Math.min(Number(config['fetch-timeout']) || MAX_SILENCE_MS, MAX_SILENCE_MS),
      maxSockets: 64,
      proxy: stringOf(config['https-proxy']) || stringOf(config.proxy) || undefined,
      noProxy: stringsOf(config.noproxy).join(',') || undefined,
      ca: this.#authorities.length > 0 ? this.#authorities : undefined,
      cert: cert ?? stringOf(config.cert) ?? undefined,
      key: key ?? stringOf(config.key) ?? undefined,
      strictSSL: config['strict-ssl'] !== false,
      signal,
    } as fetch.FetchOptions;
  }
}

function refusal({ host }: URL, status: number, retryInMs: number): Attempt {
  const message = `${host} answered ${status}`;
  if (status === 404) return failed('not-found', message);
  if (status === 401 || status === 403) return failed('unauthorized', message);
  const failure = failed('registry-error', message);
  return status === 408 || status === 429 || status >= 500 ? { ...failure, retryInMs } : failure;
}

/** `Retry-After` is a number of seconds, or a date. */
function waitOf(retryAfter: string | null): number | undefined {
  if (retryAfter === null) return undefined;
  const wait = /^\d+$/.test(retryAfter) ? Number(retryAfter) * 1000 : Date.parse(retryAfter) - Date.now();
  return Number.isNaN(wait) ? undefined : Math.max(wait, 0);
}
