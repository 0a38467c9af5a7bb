import { posix } from 'node:path';
import { groupBy, remembered, sortedBy } from '../../host/collections.ts';
import { markupOf } from '../components.ts';
import { compilersOf } from './compilers.ts';
import { type FileMention, captures, mentionsAt, partOf, wholeText } from './mention.ts';
import type { Packages } from './packages.ts';
import { type Registration, type Registrations, wordsOf } from './registrations.ts';

/** A custom tag, an attribute in camel case, or a pipe. */
const NAME =
  /<([a-z]\w*-[\w-]+)|\s[[(*]*([a-z]+[A-Z]\w*)(?=[\])]*(?:=|\s*\/?>)|\s+[\w[(*#-]+[\])]*=)|(?<!\|)\|\s*([a-z]\w*)/g;
/** So many packages start their names with these that they tell nothing alone. */
const COMMON_PREFIX = /^ng[x\d]?$/;

interface Provider {
  name: string;
  /** The words of each symbol that is taken from it. */
  symbols: string[][];
}

/** Angular's templates as uses of its compiler, and of the packages whose modules their components and modules list. */
export function angularGlobals(
  sources: Registrations[],
  read: (file: string) => string | null,
  packages: Packages,
): FileMention[] {
  const templates = sources.flatMap(({ path, text, templates: own }) =>
    own.flatMap((template) => {
      if ('start' in template) return [{ file: path, markup: partOf(wholeText(text), template.start, template.end) }];
      const file = posix.join(posix.dirname(path), template.url);
      const markup = read(file);
      return markup === null ? [] : [{ file, markup: wholeText(markup) }];
    }),
  );
  const registered = sources.flatMap(({ registrations }) => registrations).filter(({ how }) => how !== 'made');
  const providers = [...groupBy(registered, ({ name }) => name)].flatMap(([name, all]) =>
    name ? [providerOf(name, all)] : [],
  );
  const owners = new Map<string, string | undefined>(
    sources.flatMap(({ selectors }) => selectors.map((own) => [own, undefined])),
  );

  const mentions = templates.flatMap(({ file, markup }) => {
    const names = captures({ ...markup, text: markupOf(markup.text) }, NAME).flatMap((word) =>
      mentionsAt(word, 'template', [remembered(owners, word.text, () => ownerOf(word.text, providers))]),
    );
    return [...compilersOf('angular', 'template', markup.offsetOf(0), { packages }), ...names].map((one) => ({
      ...one,
      file,
    }));
  });
  // If no name in the markup points to a package, its entry in the module's list counts as the use.
  const seen = new Set(mentions.map(({ name }) => name));
  const listed = registered.flatMap(({ name, how, file, offset }): FileMention[] =>
    name && how === 'listed' && !seen.has(name) ? [{ name, by: 'template', file, offset }] : [],
  );
  return [...mentions, ...listed];
}

function providerOf(name: string, registrations: Registration[]): Provider {
  return { name, symbols: [...new Set(registrations.map(({ symbol }) => symbol))].map(stemsOf) };
}

/** The package with a symbol that starts most like the name, as `MatCardModule` does for `mat-card`, else the one of its initial. */
function ownerOf(written: string, providers: Provider[]): string | undefined {
  const words = stemsOf(written);
  const [first = ''] = words;
  const shared = (symbol: string[]): number => [...words, null].findIndex((word, index) => word !== symbol[index]);
  const ranked = sortedBy(
    providers.map(({ name, symbols }) => ({ name, length: Math.max(...symbols.map(shared)), count: symbols.length })),
    ({ length }) => -length,
    ({ count }) => -count,
  );
  const isLike = ({ length }: { length: number }): boolean => length > (COMMON_PREFIX.test(first) ? 1 : 0);
  return (ranked.find(isLike) ?? ranked.find(({ name }) => first.length === 1 && name.startsWith(first)))?.name;
}

/** `FormsModule` brings `formGroup`. */
function stemsOf(name: string): string[] {
  return wordsOf(name).map((word) => word.replace(/(?<=..)s$/, ''));
}
