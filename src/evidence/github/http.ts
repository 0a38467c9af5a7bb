import fetch from 'make-fetch-happen';
import { codeOf } from '../../host/errors.ts';
import { stringOf, stringsOf } from '../../host/json.ts';
import { LIMITS, formatBytes } from '../../host/limits.ts';
import type { NpmConfig } from '../../managers/manager.ts';
import { type Lookup, failed, found } from '../../registry/lookup.ts';

interface Request {
  url: URL;
  /** A file's content, and not its description. */
  raw: boolean;
  etag: string | null;
  token: { origin: string; value: string } | null;
  /** For its proxy settings. Its credentials are never used. */
  config: NpmConfig;
  signal: AbortSignal | undefined;
}

export interface Answer {
  status: 200 | 304 | 404;
  body: string;
  etag: string | null;
  /** The next page's URL. */
  next: string | null;
}

type Response = Awaited<ReturnType<typeof fetch>>;

const MAX_REDIRECTS = 5;
const MAX_SILENCE_MS = 10_000;
/** A page of a hundred releases also describes all their assets. */
const MAX_BYTES = 4 * LIMITS.sourceBytes;

export async function request(asked: Request): Promise<Lookup<Answer>> {
  let { url } = asked;
  try {
    // A renamed repository redirects. Each hop is made here, so that only the API's own host gets the token.
    for (let hops = 0; hops <= MAX_REDIRECTS; hops++) {
      const response = await fetch(url.href, optionsFor(url, asked));
      const body = await response.text();
      const location = response.status >= 300 && response.status < 400 ? response.headers.get('location') : null;
      if (location === null) return answerOf(response, body, asked);
      url = new URL(location, url);
    }
    return failed('bad-response', `${asked.url.host} redirects in a loop`);
  } catch (error) {
    asked.signal?.throwIfAborted();
    if (error instanceof Error && 'type' in error && error.type === 'max-size') {
      return failed('bad-response', `the answer of ${url.host} exceeds the limit of ${formatBytes(MAX_BYTES)}`);
    }
    const code = codeOf(error) ?? 'no answer';
    return failed(
      'unreachable',
      `${url.host} can't be reached (${/TIMEOUT|FETCH_ERROR/.test(code) ? 'timed out' : code})`,
    );
  }
}

function optionsFor(url: URL, { raw, etag, token, config, signal }: Request): fetch.FetchOptions {
  return {
    headers: {
      accept: raw ? 'application/vnd.github.raw+json' : 'application/vnd.github+json',
      'user-agent': 'apm-planner',
      'x-github-api-version': '2022-11-28',
      ...(etag ? { 'if-none-match': etag } : {}),
      ...(token?.origin === url.origin ? { authorization: `Bearer ${token.value}` } : {}),
    },
    redirect: 'manual',
    retry: false,
    size: MAX_BYTES,
    timeout: MAX_SILENCE_MS,
    proxy: stringOf(config['https-proxy']) || stringOf(config.proxy) || undefined,
    noProxy: stringsOf(config.noproxy).join(',') || undefined,
    signal,
  } as fetch.FetchOptions;
}

function answerOf({ status, headers }: Response, body: string, { url, token }: Request): Lookup<Answer> {
  if (status === 200 || status === 304 || status === 404) {
    const next = /<([^>]+)>;\s*rel="next"/.exec(headers.get('link') ?? '')?.[1] ?? null;
    return found({ status, body, etag: headers.get('etag'), next });
  }
  const isLimit =
    headers.get('x-ratelimit-remaining') === '0' || headers.has('retry-after') || /rate limit/i.test(body);
  if (status === 429 || (status === 403 && isLimit)) {
    return failed(
      'over-budget',
      `GitHub's rate limit is reached (${token ? 'try again later' : 'GITHUB_TOKEN raises it'})`,
    );
  }
  if (status === 401) return failed('unauthorized', `${url.host} answered 401 (check GITHUB_TOKEN)`);
  return failed('registry-error', `${url.host} answered ${status}`);
}
