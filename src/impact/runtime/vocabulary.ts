import { remembered } from '../../host/collections.ts';
import type { Mount } from '../mount/mount.ts';
import { resolveModule } from '../mount/resolution.ts';
import type { Machine } from '../symbolic/machine.ts';

const OWN_SPECIFIER = /(?:\bfrom|\bimport|\brequire)\s*\(?\s*['"](\.[^'"\n]*)['"]/g;
const COMMENT = /^[ \t]*\/\*[^]*?\*\/|(?:^|[ \t])\/\/ .*/gm;
const WORD = /[A-Za-z_$][\w$]*/g;
const PROPERTY =
  /\.([A-Za-z_$][\w$]*)|^[ \t]*(?:async |static |get )*([A-Za-z_$][\w$]*)\s*(?::|\([^()]*\)\s*\{)|\{([\w$\s,=]+)\}\s*[=)]/gm;

/** The names in the code behind one target. A name that it never spells can't be one of its members or options. */
export class Vocabulary {
  readonly #words = new Set<string>();
  readonly #properties = new Set<string>();

  constructor(texts: string[]) {
    for (const text of texts) {
      const code = text.replace(COMMENT, '');
      for (const word of code.match(WORD) ?? []) this.#words.add(word);
      for (const [, read, defined, listed] of code.matchAll(PROPERTY)) {
        for (const name of (read ?? defined ?? listed ?? '').match(WORD) ?? []) this.#properties.add(name);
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
    return this.#properties.has(name);
  }
}

/** Gives each target's vocabulary: of the files that were followed, and of all that those import from their own packages. */
export function vocabularies(mount: Mount, { modules }: Machine): (target: string) => Vocabulary {
  const known = new Map<string, Vocabulary>();
  return (target) =>
    remembered(known, target, () => {
      const texts = new Map(
        [...modules.sources].filter((one) => one.target === target).map(({ path, text }) => [path, text]),
      );
      for (const [path, text] of texts) {
        for (const [, specifier = ''] of text.matchAll(OWN_SPECIFIER)) {
          const found = resolveModule(mount, path, specifier, 'require');
          if (found.kind === 'file' && !texts.has(found.path)) texts.set(found.path, mount.read(found.path) ?? '');
        }
      }
      return new Vocabulary([...texts.values()]);
    });
}
