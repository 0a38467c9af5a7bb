import { remembered } from '../../host/collections.ts';
import type { Site } from '../findings.schema.ts';
import type { Mention } from './mentions.ts';

const CALL = /^[\w$?.]+(?:<[^()]*>)?\(/;
const EMPTY_CALL = /^[\w$?.]+(?:<[^()]*>)?\(\s*\)/;

/** How the source writes its uses, for notes that only concern some of them. Each file is read once. */
export class WrittenUses {
  readonly #textOf: (file: string) => string;
  readonly #lines = new Map<string, string[]>();

  constructor(textOf: (file: string) => string) {
    this.#textOf = textOf;
  }

  /** A decorator is called too. */
  isCalled(site: Site): boolean {
    return CALL.test(this.#textFrom(site)) || this.#textFrom(site, -1).startsWith('@');
  }

  /** Whether a use is of the kind that the note describes. Options can be put together anywhere in its file. */
  meets({ isAboutArguments, qualifiers }: Mention, site: Site): boolean {
    if (isAboutArguments && EMPTY_CALL.test(this.#textFrom(site))) return false;
    const isWritten = (text: string): boolean => this.#linesOf(site.file).some((line) => line.includes(text));
    return qualifiers.length === 0 || qualifiers.some(isWritten);
  }

  #textFrom({ file, line, column }: Site, offset = 0): string {
    return (this.#linesOf(file)[line - 1] ?? '').slice(Math.max(0, column - 1 + offset));
  }

  #linesOf(file: string): string[] {
    return remembered(this.#lines, file, () => this.#textOf(file).split(/\r\n?|[\n\u2028\u2029]/));
  }
}
