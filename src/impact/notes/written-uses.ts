import { remembered } from '../../host/collections.ts';
import { wholeName } from '../../host/plain-text.ts';
import { sourceLines } from '../../host/text-form.ts';
import { positionOf, walk } from '../../usage/syntax/tree.ts';
import type { Reach } from '../detection.ts';
import type { Site } from '../findings.schema.ts';
import type { Mention } from './mentions.ts';
import { type WrittenCall, callsIn, programsIn } from './written-calls.ts';

const CALL = /^[\w$?.]+(?:<[^()]*>)?\(/;
const EMPTY_CALL = /^[\w$?.]+(?:<[^()]*>)?\(\s*\)/;

/** How the source writes its uses, for notes that only concern some of them. Each file is read once. */
export class WrittenUses {
  readonly #textOf: (file: string) => string;
  readonly #lines = new Map<string, string[]>();
  readonly #calls = new Map<string, WrittenCall[]>();
  readonly #types = new Map<string, Set<string>>();

  constructor(textOf: (file: string) => string) {
    this.#textOf = textOf;
  }

  /** A decorator is called too. */
  isCalled(site: Site): boolean {
    return CALL.test(this.#textFrom(site)) || this.#textFrom(site, -1).startsWith('@');
  }

  isConstructed(site: Site): boolean {
    return this.#textFrom(site, -'new '.length).startsWith('new ');
  }

  /** Whether a use is of the kind that the note describes. Options can be put together anywhere in its file. */
  meets({ isAboutArguments, qualifiers, topics, literal }: Mention, site: Site & Partial<Reach>): boolean {
    const isAround = (name: string): boolean => site.owners?.includes(name) === true || this.hasText(site.file, name);
    if (topics.length > 0 && !topics.some(isAround)) return false;
    if (literal !== undefined) {
      const isHere = ({ line, column }: Pick<Site, 'line' | 'column'>): boolean =>
        line === site.line && column === site.column;
      return (
        site.literals?.includes(literal) ||
        this.callsPassing(literal, site.file).some(({ starts }) => starts.some(isHere))
      );
    }
    if (isAboutArguments && EMPTY_CALL.test(this.#textFrom(site))) return false;
    return (
      qualifiers.length === 0 ||
      qualifiers.some((name) => this.#linesOf(site.file).some((line) => wholeName(name).test(line)))
    );
  }

  /** Whether a name is only used as a type there. The compiler has the last word on such a use. */
  isType({ file, line, column }: Site): boolean {
    return remembered(this.#types, file, () => this.#typePlacesIn(file)).has(`${line}:${column}`);
  }

  hasText(file: string, text: string): boolean {
    return this.#linesOf(file).some((line) => line.includes(text));
  }

  callsPassing(literal: string, file: string): WrittenCall[] {
    if (!this.hasText(file, literal)) return [];
    const calls = remembered(this.#calls, file, () => callsIn(file, this.#linesOf(file).join('\n')));
    return calls.filter(({ literals }) => literals.includes(literal));
  }

  #typePlacesIn(file: string): Set<string> {
    const places = new Set<string>();
    for (const program of programsIn(file, this.#linesOf(file).join('\n')))
      walk(program, ({ node, key, parent }) => {
        const { line, column } = positionOf(node);
        if (key === 'typeName' || parent?.node.type === 'TSQualifiedName') places.add(`${line}:${column}`);
      });
    return places;
  }

  #textFrom({ file, line, column }: Site, offset = 0): string {
    return (this.#linesOf(file)[line - 1] ?? '').slice(Math.max(0, column - 1 + offset));
  }

  #linesOf(file: string): string[] {
    return remembered(this.#lines, file, () => sourceLines(this.#textOf(file)));
  }
}
