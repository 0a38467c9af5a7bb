import { Readable } from 'node:stream';
import getStream from 'get-stream';

const bytes = (parts) => Readable.from(parts.map((part) => Buffer.from(part)));

export async function bodyText(parts) {
  return getStream(bytes(parts));
}

export async function bodyHex(parts) {
  const body = await getStream.buffer(bytes(parts));
  return body.toString('hex');
}

export async function rowIds(rows) {
  const all = await getStream.array(Readable.from(rows));
  return all.map((row) => row.id);
}

export async function fits(parts, maxBuffer) {
  try {
    await getStream(bytes(parts), { maxBuffer });
    return true;
  } catch (error) {
    if (error instanceof getStream.MaxBufferError) return false;
    throw error;
  }
}
