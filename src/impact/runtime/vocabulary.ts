import { remembered } from '../../host/collections.ts';
import type { Mount } from '../mount/mount.ts';
import { type Loader, resolveModule } from '../mount/resolution.ts';
import type { Machine } from '../symbolic/machine.ts';

const OWN_SPECIFIER = /(?:\bfrom|\bimport|\brequire)\s*\(?\s*['"](\.[^'"\n]*)['"]/g;
const COMMENT = /^[ \t]*\/\*[^]*?\*\/|(?:^|[ \t])\/\/ .*/gm;
const WORD = /[A-Za-z_$][\w$]*/g;
const PROPERTY =
  /\.([A-Za-z_$][\w$]*)|^[ \t]*(?:async |static |get )*([A-Za-z_$][\w$]*)\s*(?::|\([^()]*\)\s*\{)|\{([\w$\s,=]+)\}\s*[=)]/gm;
/** How code ends that names an object of options, be it minified or transpiled. */
const OPTIONS = /(?:(?:opt|conf|cfg|setting|param|arg|prop|default|spec|this|self|_ref)\w*|\b_?[a-z]{1,2}|\))\??$/i;

/** The names in the code behind one target. A name that it never spells can't be one of its members or options. */
export class Vocabulary {
  readonly #words = new Set<string>();
  readonly #properties = new Set<string>();
  readonly #destructured = new Set<string>();
  readonly #texts: string[];

  constructor(texts: string[]) {
    this.#texts = texts.map((text) => text.replace(COMMENT, ''));
    for (const code of this.#texts) {
      for (const word of code.match(WORD) ?? []) this.#words.add(word);
      for (const [, read, defined, listed] of code.matchAll(PROPERTY)) {
        if (listed === undefined) this.#properties.add(read ?? defined ?? '');
        else for (const name of listed.match(WORD) ?? []) this.#destructured.add(name);
      }
    }
  }

  get isEmpty(): boolean {
    return this.#words.size === 0;
  }

  spells(name: string): boolean {
    return this.#words.has(name);
  }

  hasProperty(name: string): boolean {
    return this.#properties.has(name) || this.#destructured.has(name);
  }

  /** Whether it reads the property from something that can be an object of options. */
  readsOption(name: string): boolean {
    const readsIn = (text: string): boolean =>
      text
        .split(`.${name}`)
        .slice(0, -1)
        .some((preceding) => OPTIONS.test(preceding.slice(-40)));
    return this.#destructured.has(name) || this.#texts.some(readsIn);
  }
}

/** Gives each target's vocabulary: of the files that were followed, and of all that those import from their own packages. */
export function vocabularies(mount: Mount, { modules, observer }: Machine): (target: string) => Vocabulary {
  const known = new Map<string, Vocabulary>();
  return (target) =>
    remembered(known, target, () => {
      const texts = new Map(
        [...modules.sources].filter((one) => one.target === target).map(({ path, text }) => [path, text]),
      );
      const add = (importer: string, specifier: string, loader: Loader): void => {
        const found = resolveModule(mount, importer, specifier, loader);
        if (found.kind === 'file' && !texts.has(found.path)) texts.set(found.path, mount.read(found.path) ?? '');
      };
      // Where a subpath is gone, what it offered has usually moved to the main file.
      for (const load of observer.loads.values())
        if (load.target === target && !load.worked) add(load.source.path, target, load.loader);
      for (const [path, text] of texts) {
        for (const [, specifier = ''] of text.matchAll(OWN_SPECIFIER)) add(path, specifier, 'require');
      }
      return new Vocabulary([...texts.values()]);
    });
}
