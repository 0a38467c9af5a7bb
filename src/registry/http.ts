import { setTimeout as sleep } from 'node:timers/promises';
import getAuth from 'npm-registry-fetch/lib/auth.js';
import { remembered } from '../host/collections.ts';
import { type BytesRequest, type BytesResponse, type NoResponse, fetchBytes } from '../host/fetch-bytes.ts';
import { stringOf } from '../host/json.ts';
import { formatBytes } from '../host/limits.ts';
import type { NpmConfig } from '../managers/manager.ts';
import { HostHealth } from './host-health.ts';
import { type Lookup, failed, found } from './lookup.ts';
import { Routes, asPem, settingPrefixes } from './route.ts';

export interface HttpRequest {
  url: string;
  /** The registry that the request is for. Its credentials also cover the other paths on its host. */
  registry: string;
  headers: Record<string, string>;
  /** With a body, the request is a POST to a service such as audit, which a working registry may lack. */
  body?: Buffer;
  /** In place of `fetch-retries`. */
  retries?: number;
  maxBytes: number;
  signal: AbortSignal | undefined;
}

export interface HttpResponse {
  notModified: boolean;
  /** As it was sent, which may be compressed. */
  body: Buffer;
  header(name: string): string | null;
}

const MAX_REDIRECTS = 10;
const MAX_WAIT_MS = 60_000;
const MAX_SILENCE_MS = 30_000;
const FIRST_WAIT_MS = 200;
/** A host is given up once its failed requests have taken this many times the idle timeout. */
const SILENCES_OF_PATIENCE = 6;
const PASSING_FAULTS = new Set(['ECONNRESET', 'EPIPE', 'EAI_AGAIN', 'ERR_STREAM_PREMATURE_CLOSE']);
/** What a registry answers for a service that it does not have. */
const NO_SUCH_SERVICE = new Set([404, 405, 410, 501]);

/** The end of a chain of redirects. */
interface Reached {
  url: URL;
  response: BytesResponse | NoResponse | { fault: 'bad-redirect' | 'foreign-redirect' };
}

/** Requests with npm's settings for credentials, proxies, certificates and retries. */
export class RegistryClient {
  readonly #config: NpmConfig;
  readonly #routes: Routes;
  readonly #hosts = new Map<string, HostHealth>();

  constructor(config: NpmConfig) {
    this.#config = config;
    this.#routes = new Routes(config, MAX_SILENCE_MS);
  }

  async send(request: HttpRequest): Promise<Lookup<HttpResponse>> {
    const url = URL.parse(request.url);
    if (!url?.protocol.startsWith('http'))
      return failed('unreachable', 'its registry address is not an http or https URL');
    const health = remembered(
      this.#hosts,
      url.host,
      () => new HostHealth(SILENCES_OF_PATIENCE * this.#routes.silenceMs),
    );
    if (health.verdict) return health.verdict;

    const started = Date.now();
    const reached = await this.#withRetries(url, request);
    const result = lookupOf(reached, request);
    if (request.body) return result;
    if (result.ok || !(result.code === 'unreachable' || mayPass(reached))) health.noteAnswer();
    else if (mayPass(reached) || reached.url !== url) health.noteTrouble(result, Date.now() - started);
    else health.noteSilence(result, Date.now() - started);
    return result;
  }

  async #withRetries(url: URL, request: HttpRequest): Promise<Reached> {
    const retries = request.retries ?? (Number(this.#config['fetch-retries']) || 0);
    for (let tries = 0; ; tries++) {
      const reached = await this.#follow(url, request);
      const waitMs = askedWaitOf(reached) ?? FIRST_WAIT_MS * 3 ** tries;
      if (!mayPass(reached) || tries >= retries || waitMs > MAX_WAIT_MS) return reached;
      await sleep(waitMs, undefined, { signal: request.signal });
    }
  }

  /** Redirects are followed here because each hop must get its own credentials, and only those. */
  async #follow(url: URL, request: HttpRequest, hops: number = 0): Promise<Reached> {
    const response = await fetchBytes(url, this.#optionsFor(url, request));
    const isRedirect = 'status' in response && response.status > 300 && response.status < 400;
    const location = isRedirect ? response.header('location') : null;
    if (location === null) return { url, response };
    const next = hops < MAX_REDIRECTS ? URL.parse(location, url.href) : null;
    if (next && request.body && next.host !== url.host) return { url, response: { fault: 'foreign-redirect' } };
    return next ? this.#follow(next, request, hops + 1) : { url, response: { fault: 'bad-redirect' } };
  }

  #optionsFor(url: URL, { registry, headers, body, maxBytes, signal }: HttpRequest): BytesRequest {
    const config = this.#config;
    const own = getAuth(url.href, config);
    const sharesRegistryHost = URL.parse(registry)?.origin === url.origin;
    const { token, auth, cert, key } =
      own.token || own.auth || own.cert || !sharesRegistryHost ? own : getAuth(registry, config);
    const authorization = token ? `Bearer ${token}` : auth && `Basic ${auth}`;
    const written = (field: string): string | undefined =>
      [...settingPrefixes(url.host, url), ''].flatMap((prefix) => stringOf(config[prefix + field]) ?? []).map(asPem)[0];
    return {
      ...this.#routes.to(url),
      headers: { 'user-agent': 'apm-planner', ...headers, ...(authorization ? { authorization } : {}) },
      ...(body && { method: 'POST', body }),
      compress: false,
      maxBytes,
      maxSockets: 64,
      cert: cert ?? written('cert'),
      key: key ?? written('key'),
      signal,
    };
  }
}

function lookupOf({ url: { host }, response }: Reached, { maxBytes, body: sent }: HttpRequest): Lookup<HttpResponse> {
  if ('fault' in response) {
    if (response.fault === 'bad-redirect') return failed('bad-response', `${host} redirects in a loop, or to nowhere`);
    if (response.fault === 'foreign-redirect')
      return failed('bad-response', `${host} redirects to another host, which apm sends no package names`);
    if (response.fault === 'too-large')
      return failed('bad-response', `the answer of ${host} exceeds the limit of ${formatBytes(maxBytes)}`);
    return failed('unreachable', `${host} can't be reached (${'code' in response ? response.code : 'timed out'})`);
  }
  const { status, body, header } = response;
  if (status === 200 || status === 304) return found({ notModified: status === 304, body, header });
  const message = `${host} answered ${status}`;
  if (sent ? NO_SUCH_SERVICE.has(status) : status === 404) return failed('not-found', message);
  return failed(status === 401 || status === 403 ? 'unauthorized' : 'registry-error', message);
}

/** Whether another try may help. */
function mayPass({ response }: Reached): boolean {
  if ('fault' in response) return 'code' in response && PASSING_FAULTS.has(response.code);
  return response.status === 408 || response.status === 429 || (response.status >= 500 && response.status !== 501);
}

/** `Retry-After` is a number of seconds, or a date. */
function askedWaitOf({ response }: Reached): number | undefined {
  const retryAfter = 'fault' in response ? null : response.header('retry-after');
  if (retryAfter === null) return undefined;
  const wait = /^\d+$/.test(retryAfter) ? Number(retryAfter) * 1000 : Date.parse(retryAfter) - Date.now();
  return Number.isNaN(wait) ? undefined : Math.max(wait, 0);
}
