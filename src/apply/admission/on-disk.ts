import { digestOf } from '../../host/digest.ts';
import { readTextFile } from '../../host/files.ts';
import { LIMITS } from '../../host/limits.ts';
import type { PlannedFile } from '../../plan-file/plan.schema.ts';

/** A planned file beside what the checkout has at its path. */
export interface FileOnDisk extends PlannedFile {
  /** Null where there is no such file. */
  text: string | null;
  state: 'before' | 'after' | 'changed';
  /** The planned content, with the line endings of this checkout. */
  replacement: string;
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

export function onDisk(directory: string, file: PlannedFile): FileOnDisk {
  const text = readTextFile(directory, file.path, LIMITS.lockBytes)?.text ?? null;
  if (text === null)
    return { ...file, text, state: file.before === null ? 'before' : 'changed', replacement: file.content };
  for (const { toPlan, toCheckout } of CONVERSIONS) {
    const digest = digestOf(toPlan(text));
    const state = digest === file.after ? 'after' : digest === file.before ? 'before' : null;
    if (state && toCheckout(toPlan(text)) === text)
      return { ...file, text, state, replacement: toCheckout(file.content) };
  }
  return { ...file, text, state: 'changed', replacement: file.content };
}
