import fetch from 'make-fetch-happen';
import { codeOf } from './errors.ts';
import { formatBytes } from './limits.ts';
import { readUpTo } from './streams.ts';

export interface TextRequest extends Omit<fetch.FetchOptions, 'signal'> {
  maxBytes: number;
  signal: AbortSignal | undefined;
}

export interface TextResponse {
  status: number;
  header(name: string): string | null;
  body: string;
}

/** Its message names the host, and nothing else of the request. */
interface NoResponse {
  fault: 'unreachable' | 'timeout' | 'too-large';
  message: string;
}

/** One request, with no retry and no redirect, so that its credentials go to this address alone. Only an abort rejects. */
export async function fetchText(url: URL, { maxBytes, ...options }: TextRequest): Promise<TextResponse | NoResponse> {
  try {
    const response = await fetch(url.href, { ...options, redirect: 'manual', retry: false } as fetch.FetchOptions);
    const bytes = await readUpTo(response.body, maxBytes);
    if (!bytes) return { fault: 'too-large', message: `${url.host} sent more than ${formatBytes(maxBytes)}` };
    return {
      status: response.status,
      header: (name) => response.headers.get(name),
      body: new TextDecoder().decode(bytes),
    };
  } catch (error) {
    options.signal?.throwIfAborted();
    const code = codeOf(error) ?? 'no answer';
    if (/TIMEOUT|FETCH_ERROR/.test(code)) return { fault: 'timeout', message: `${url.host} did not answer in time` };
    return { fault: 'unreachable', message: `${url.host} can't be reached (${code})` };
  }
}
