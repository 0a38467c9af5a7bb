import { stripVTControlCharacters } from 'node:util';

// All control characters except tab and newline, and the marks that reorder text.
const UNPRINTABLE = /[^\P{Cc}\t\n]|[\u202A-\u202E\u2066-\u2069]/gu;

/** Text from users and packages, made safe to print: nothing in it can steer a terminal. */
export function plainText(text: string): string {
  return stripVTControlCharacters(text).replace(UNPRINTABLE, '');
}

export function plainLine(text: string): string {
  return plainText(text)
    .replace(/\s+/g, (space) => (space.includes('\n') ? ' ' : space))
    .replaceAll('\t', ' ');
}

/** Hides the user and password of every URL in the text, and each of the given secrets. */
export function withoutCredentials(text: string, secrets: readonly string[] = []): string {
  const hidden = secrets.reduce((result, secret) => result.replaceAll(secret, '***'), text);
  return hidden.replace(/\b(https?:\/\/)[^\s/"']+@/gi, '$1***@');
}

export function counted(count: number, singular: string, plural: string = `${singular}s`): string {
  return `${count} ${count === 1 ? singular : plural}`;
}

export function workspaceInWords(path: string): string {
  return path === '.' ? 'the project root' : path;
}

/** `a, b and c`. */
export function listed(names: string[]): string {
  return [names.slice(0, -1).join(', '), names.at(-1)].filter(Boolean).join(' and ');
}

/** The first few names, and how many more there are. */
export function firstFew(names: string[], most: number): string {
  return names.slice(0, most).join(', ') + (names.length > most ? ` and ${names.length - most} more` : '');
}

/** One argument of a command that a person can paste into a POSIX shell. */
export function shellWord(word: string): string {
  return /^[\w@%+=:,./-]+$/.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`;
}

/** The source of a regular expression that matches exactly this text. Node 20 has no `RegExp.escape`. */
export function literalPattern(text: string): string {
  return text.replace(/[.*+?^${}()|[\]\\]/g, '\\$&');
}

export function asSentence(text: string): string {
  return /[.!?]$/.test(text) ? text : `${text}.`;
}

/** Matches a name where it is no part of a longer one. */
export function wholeName(name: string): RegExp {
  return new RegExp(`(?<![\\w$])${literalPattern(name)}(?![\\w$])`);
}
