import { remembered } from '../../host/collections.ts';
import { wholeName } from '../../host/plain-text.ts';
import { resolveModule } from '../../modules/resolve.ts';
import type { Loader } from '../../modules/rules.ts';
import { matchAround } from '../match-around.ts';
import type { Mount } from '../mount/mount.ts';
import type { Machine } from '../symbolic/machine.ts';

const OWN_SPECIFIER = /(?:\bfrom|\bimport|\brequire)\s*\(?\s*['"](\.[^'"\n]*)['"]/g;
const COMMENT = /^[ \t]*\/\*[^]*?\*\/|(?:^|[ \t])\/\/ .*/gm;
const WORD = /[A-Za-z_$][\w$]*/g;
const PROPERTY =
  /\.([A-Za-z_$][\w$]*)|^[ \t]*(?:async |static |get )*([A-Za-z_$][\w$]*)\s*(?::|\([^()]*\)\s*\{)|\{([\w$\s,=]+)\}\s*[=)]/gm;
/** Matches the end of an expression that may be an options object, including minified and transpiled names. */
const OPTIONS = /(?:(?:opt|conf|cfg|setting|param|arg|prop|default|spec|this|self|_ref)\w*|\b_?[a-z]{1,2}|\))\??$/i;

/** The names that one file has as properties. */
interface Index {
  properties: Set<string>;
  destructured: Set<string>;
}

/**
 * The names that occur in one target's code. A name that never occurs can't be one of its members or options. Files are
 * read on demand, since the first few answer most questions.
 */
export class Vocabulary {
  readonly #unread: Iterator<string, void>;
  readonly #texts: string[] = [];
  readonly #codes = new Map<string, string>();
  readonly #indexes = new Map<string, Index>();
  readonly #answers = new Map<string, boolean>();

  constructor(texts: Iterator<string, void>) {
    this.#unread = texts;
  }

  get isEmpty(): boolean {
    return !this.#some('any', '', (code) => /\w/.test(code));
  }

  spells(name: string): boolean {
    const word = wholeName(name);
    return this.#some('word', name, (code) => matchAround(code, name, word, 1) !== undefined);
  }

  says(pattern: RegExp): boolean {
    return this.#some(pattern.source, '', (code) => pattern.test(code));
  }

  hasProperty(name: string): boolean {
    return this.#some('property', name, (code) => {
      const { properties, destructured } = this.#indexOf(code);
      return properties.has(name) || destructured.has(name);
    });
  }

  /** Whether it reads the property from something that can be an object of options. */
  readsOption(name: string): boolean {
    const readsIn = (code: string): boolean =>
      code
        .split(`.${name}`)
        .slice(0, -1)
        .some((preceding) => OPTIONS.test(preceding.slice(-40)));
    return this.#some('option', name, (code) => readsIn(code) || this.#indexOf(code).destructured.has(name));
  }

  /** Whether the code of a file with this name in it, without its comments, passes the test. */
  #some(question: string, name: string, test: (code: string) => boolean): boolean {
    return remembered(this.#answers, `${question} ${name}`, () => {
      for (let index = 0; ; index++) {
        const text = this.#texts[index] ?? this.#unread.next().value;
        if (text === undefined) return false;
        this.#texts[index] = text;
        if (text.includes(name) && test(remembered(this.#codes, text, () => text.replace(COMMENT, '')))) return true;
      }
    });
  }

  #indexOf(code: string): Index {
    return remembered(this.#indexes, code, () => {
      const index: Index = { properties: new Set(), destructured: new Set() };
      for (const [, read, defined, listed] of code.matchAll(PROPERTY)) {
        if (listed === undefined) index.properties.add(read ?? defined ?? '');
        else for (const name of listed.match(WORD) ?? []) index.destructured.add(name);
      }
      return index;
    });
  }
}

export function vocabularies(mount: Mount, machine: Machine): (target: string) => Vocabulary {
  const known = new Map<string, Vocabulary>();
  return (target) => remembered(known, target, () => new Vocabulary(textsBehind(mount, machine, target)));
}

/** The files that were followed, and then all that those import from their own packages. */
function* textsBehind(mount: Mount, { modules, observer }: Machine, target: string): Generator<string, void> {
  const followed = [...modules.scopes.keys()].filter((one) => one.target === target);
  const texts = new Map(followed.map(({ path, text }) => [path, text]));
  function* add(importer: string, specifier: string, loader: Loader): Generator<string, void> {
    const found = resolveModule(mount, importer, specifier, loader);
    if (found.kind !== 'file' || texts.has(found.path)) return;
    const text = mount.read(found.path) ?? '';
    texts.set(found.path, text);
    yield text;
  }
  yield* texts.values();
  // Where a subpath is gone, what it offered has usually moved to the main file.
  for (const load of observer.loads.values())
    if (load.target === target && !load.worked) yield* add(load.source.path, target, load.loader);
  for (const [path, text] of texts)
    for (const [, specifier = ''] of text.matchAll(OWN_SPECIFIER)) yield* add(path, specifier, 'bundler');
}
