import type { BytesRequest } from '../../host/fetch-bytes.ts';
import { type TextResponse, fetchText } from '../../host/fetch-text.ts';
import { LIMITS } from '../../host/limits.ts';
import type { NpmConfig } from '../../managers/manager.ts';
import { type Lookup, failed, found } from '../../registry/lookup.ts';
import { Routes } from '../../registry/route.ts';

interface Request {
  url: URL;
  /** A file's content, and not its description. */
  raw: boolean;
  etag: string | null;
  token: { origin: string; value: string } | null;
  /** For its proxy, certificate settings and time limit. Its credentials are never used. */
  config: NpmConfig;
  signal: AbortSignal | undefined;
}

export interface GitHubResponse {
  status: 200 | 304 | 404;
  body: string;
  etag: string | null;
  /** The next page's URL. */
  next: string | null;
  /** The requests that are left in this hour, where the server says. */
  remaining: number | null;
}

const MAX_REDIRECTS = 5;
const MAX_SILENCE_MS = 10_000;
/** A page of a hundred releases also describes all their assets. */
const MAX_BYTES = 4 * LIMITS.sourceBytes;

/** A renamed repository redirects. Each hop is made here, so that only the API's own host gets the token. */
export async function request(asked: Request): Promise<Lookup<GitHubResponse>> {
  let url: URL | null = asked.url;
  for (let hops = 0; url !== null && hops <= MAX_REDIRECTS; hops++) {
    const response = await fetchText(url, optionsFor(url, asked));
    if ('fault' in response)
      return failed(response.fault === 'too-large' ? 'bad-response' : 'unreachable', response.message);
    const location = response.status >= 300 && response.status < 400 ? response.header('location') : null;
    if (location === null) return answerOf(response, asked);
    url = URL.parse(location, url.href);
  }
  return failed('bad-response', `${asked.url.host} redirects without end`);
}

function optionsFor(url: URL, { raw, etag, token, config, signal }: Request): BytesRequest {
  return {
    ...new Routes(config, MAX_SILENCE_MS).to(url),
    headers: {
      accept: raw ? 'application/vnd.github.raw+json' : 'application/vnd.github+json',
      'user-agent': 'apm-planner',
      'x-github-api-version': '2022-11-28',
      ...(etag ? { 'if-none-match': etag } : {}),
      ...(token?.origin === url.origin ? { authorization: `Bearer ${token.value}` } : {}),
    },
    maxBytes: MAX_BYTES,
    signal,
  };
}

function answerOf({ status, header, body }: TextResponse, { url, token }: Request): Lookup<GitHubResponse> {
  // A proxy's or a hotspot's page would pass for a changelog with no releases in it.
  if (status === 200 && header('content-type')?.startsWith('text/html'))
    return failed('bad-response', `${url.host} answered with a web page`);
  if (status === 200 || status === 304 || status === 404) {
    const next = /<([^>]+)>;\s*rel="next"/.exec(header('link') ?? '')?.[1] ?? null;
    const remaining = /^\d+$/.exec(header('x-ratelimit-remaining') ?? '');
    return found({ status, body, etag: header('etag'), next, remaining: remaining && Number(remaining[0]) });
  }
  const isLimit = header('x-ratelimit-remaining') === '0' || header('retry-after') !== null || /rate limit/i.test(body);
  if (status === 429 || (status === 403 && isLimit)) {
    return failed(
      'over-budget',
      `GitHub's rate limit is reached (${token ? 'try again later' : 'GITHUB_TOKEN raises it'})`,
    );
  }
  if (status === 401) return failed('unauthorized', `${url.host} answered 401 (check GITHUB_TOKEN)`);
  return failed('registry-error', `${url.host} answered ${status}`);
}
