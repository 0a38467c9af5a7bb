import fetch from 'make-fetch-happen';
import { codeOf } from './errors.ts';
import { LIMITS } from './limits.ts';

/** `timeout` is the longest time for which the host may send nothing. */
export interface BytesRequest extends Omit<fetch.FetchOptions, 'signal'> {
  maxBytes: number;
  /** The time limit for the whole exchange. Without it, a host that sends a byte now and then would never time out. */
  deadlineMs?: number;
  signal: AbortSignal | undefined;
}

export interface BytesResponse {
  status: number;
  header(name: string): string | null;
  body: Buffer;
}

export type NoResponse = { fault: 'timeout' } | { fault: 'too-large' } | { fault: 'unreachable'; code: string };

/** One request, with no retry and no redirect, so that its credentials go to this address alone. Only an abort rejects. */
export async function fetchBytes(url: URL, request: BytesRequest): Promise<BytesResponse | NoResponse> {
  const { maxBytes, deadlineMs = LIMITS.requestMs, signal, ...options } = request;
  const connection = new AbortController();
  const hangUp = (): void => connection.abort();
  const deadline = setTimeout(hangUp, deadlineMs);
  try {
    const response = await fetch(url.href, {
      ...options,
      redirect: 'manual',
      retry: false,
      signal: signal ? AbortSignal.any([signal, connection.signal]) : connection.signal,
    } as fetch.FetchOptions);
    const header = (name: string): string | null => response.headers.get(name);
    // Hanging up also fails the body, which may have no reader by then.
    response.body.on('error', () => undefined);
    const body = Number(header('content-length')) > maxBytes ? null : await readUpTo(response.body, maxBytes);
    if (body) return { status: response.status, header, body };
    hangUp();
    return { fault: 'too-large' };
  } catch (error) {
    signal?.throwIfAborted();
    const code = codeOf(error) ?? 'no answer';
    return connection.signal.aborted || /TIMEOUT|FETCH_ERROR/.test(code)
      ? { fault: 'timeout' }
      : { fault: 'unreachable', code };
  } finally {
    clearTimeout(deadline);
  }
}

/** All of a stream, or null once it exceeds the limit. */
async function readUpTo(body: NodeJS.ReadableStream, maxBytes: number): Promise<Buffer | null> {
  const chunks: Buffer[] = [];
  let bytes = 0;
  for await (const chunk of body) {
    bytes += chunk.length;
    if (bytes > maxBytes) return null;
    chunks.push(chunk as Buffer);
  }
  return Buffer.concat(chunks);
}
