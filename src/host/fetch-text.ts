import { type BytesRequest, type BytesResponse, type NoResponse, fetchBytes } from './fetch-bytes.ts';
import { formatBytes } from './limits.ts';

export interface TextResponse extends Omit<BytesResponse, 'body'> {
  body: string;
}

/** The message of a fault names the host, and nothing else of the request. */
export async function fetchText(
  url: URL,
  request: BytesRequest,
): Promise<TextResponse | (NoResponse & { message: string })> {
  const response = await fetchBytes(url, request);
  if (!('fault' in response)) return { ...response, body: new TextDecoder().decode(response.body) };
  return { ...response, message: `${url.host} ${wordsFor(response, request)}` };
}

function wordsFor(response: NoResponse, { maxBytes }: BytesRequest): string {
  if (response.fault === 'unreachable') return `can't be reached (${response.code})`;
  return response.fault === 'timeout' ? 'did not answer in time' : `sent more than ${formatBytes(maxBytes)}`;
}
