import { stringify } from 'safe-stable-stringify';

// It is loaded on demand, because it takes a few milliseconds and the first frame does not need it.
const crypto = (): typeof import('node:crypto') => process.getBuiltinModule('node:crypto');

export function uniqueName(): string {
  return crypto().randomUUID();
}

export function sha256Hex(content: string | Uint8Array): string {
  return crypto().hash('sha256', content);
}

/** `sha256:` and the hash in hexadecimal. */
export function digestOf(content: string | Uint8Array): string {
  return `sha256:${sha256Hex(content)}`;
}

/** A digest of plain data that does not depend on the order of its keys. */
export function digestOfValue(value: object): string {
  return digestOf(stringify(value));
}

/** A short id that is the same whenever its parts are. */
export function stableId(...parts: (string | number | null)[]): string {
  return sha256Hex(JSON.stringify(parts)).slice(0, 16);
}
