import { digestOf } from '../../host/digest.ts';
import { readTextFile } from '../../host/files.ts';
import { LIMITS } from '../../host/limits.ts';
import type { WrittenFile } from '../apply.schema.ts';

/** A file that a plan writes. `before` is a digest, and null stands for no file. */
export interface FileToWrite extends Pick<WrittenFile, 'path' | 'role'> {
  before: string | null;
  content: string | null;
}

/** A planned file, together with what is on disk at its path. */
export interface FileOnDisk extends FileToWrite {
  /** Null where there is no such file. */
  text: string | null;
  state: 'before' | 'after' | 'changed';
  /** The planned content, with the line endings of this checkout. */
  replacement: string | null;
}

const asItIs = (text: string): string => text;
const withLf = (text: string): string => text.replaceAll('\r\n', '\n');
const withCrlf = (text: string): string => withLf(text).replaceAll('\n', '\r\n');

/** Git may check one commit out with LF on one machine and with CRLF on another. */
const CONVERSIONS = [
  { toPlan: asItIs, toCheckout: asItIs },
  { toPlan: withLf, toCheckout: withCrlf },
  { toPlan: withCrlf, toCheckout: withLf },
];

export function onDisk(directory: string, file: FileToWrite): FileOnDisk {
  return heldAgainst(file, readTextFile(directory, file.path, LIMITS.lockBytes)?.text ?? null);
}

export function heldAgainst(file: FileToWrite, text: string | null): FileOnDisk {
  const { before, content } = file;
  if (text === null) {
    const state = content === null ? 'after' : before === null ? 'before' : 'changed';
    return { ...file, text, state, replacement: content };
  }
  for (const { toPlan, toCheckout } of CONVERSIONS) {
    const state = toPlan(text) === content ? 'after' : digestOf(toPlan(text)) === before ? 'before' : null;
    if (state && toCheckout(toPlan(text)) === text)
      return { ...file, text, state, replacement: content && toCheckout(content) };
  }
  return { ...file, text, state: 'changed', replacement: content };
}
