import type { Node } from '@babel/types';
import { withLineFeeds } from '../../../evidence/record.ts';
import { blocksOf, codeBlocksIn } from '../../../evidence/text/markdown.ts';
import { groupBy, remembered, sortedUnique, uniqueBy } from '../../../host/collections.ts';
import { calleeName, keyName } from '../../../usage/syntax/tree.ts';
import { loadsIn } from '../syntax/loads.ts';
import { type SourceFile, endOf, parseSource, textOf } from '../syntax/source-file.ts';
import type { BothVersions } from './destinations.ts';
import { kinshipOf, wordsIn } from './likeness.ts';
import type { PackageSurface } from './package-surface.ts';
import type { Successor } from './successors.ts';

// Maintainers keep the examples of their README working, so its two versions are a before and an after.

interface Examples {
  /** What each variable is imported as. The module as a whole is `default`. */
  imports: { local: string; specifier: string; name: string }[];
  /** `given` are the arguments, and `result` is the comment that follows. */
  calls: { callee: string[]; given: string; result: string }[];
}

interface Shown extends Successor {
  callee: string[];
  /** The two examples do not state the same result. */
  differs: boolean;
}

const MOST_BLOCKS = 150;
const known = new WeakMap<PackageSurface, Examples>();

/** Where the old README used the whole module, the export that the new one uses with the same variable or arguments. */
export function importedInItsPlace(specifier: string, versions: BothVersions): Successor[] {
  const { before, after } = versions;
  const locals = nicknamesOf(specifier, before);
  const names = examplesOf(after).imports.flatMap((one) =>
    one.specifier === specifier && locals.includes(one.local) ? one.name : [],
  );
  const called = sortedUnique(locals).flatMap((local) => calledInItsPlace(local, versions));
  const [name, rival] = sortedUnique(names.length > 0 ? names : called.map((one) => one.name));
  return name === undefined || name === 'default' || rival !== undefined || called.some(({ differs }) => differs)
    ? []
    : [{ name, evidence: `the README's examples now have ${name} where they had the whole module` }];
}

/** The variables in which a README keeps the whole module. */
export function nicknamesOf(specifier: string, surface: PackageSurface): string[] {
  return examplesOf(surface).imports.flatMap((one) =>
    one.specifier === specifier && one.name === 'default' ? one.local : [],
  );
}

export function isImportedInReadme(specifier: string, name: string, surface: PackageSurface): boolean {
  return examplesOf(surface).imports.some((one) => one.specifier === specifier && one.name === name);
}

/** What a README's first example takes from an entry. */
export function firstImported(specifier: string, surface: PackageSurface): string | undefined {
  return examplesOf(surface).imports.find((one) => one.specifier === specifier)?.name;
}

/** What the new README calls with the very arguments that the old one gave to `name`. */
export function calledInItsPlace(name: string, { before, after }: BothVersions): Shown[] {
  if (!before.readme.includes(`${name}(`)) return [];
  const [was, now] = [before, after].map((side) => groupBy(examplesOf(side).calls, ({ given }) => given));
  const pairs = [...(was ?? [])].flatMap(([given, olds]) => {
    const news = now?.get(given) ?? [];
    const lacking = (some: Examples['calls'], others: Examples['calls']): Examples['calls'] =>
      uniqueBy(some, ({ callee }) => callee.join()).filter(
        ({ callee }) => !others.some((other) => other.callee.at(-1) === callee.at(-1)),
      );
    // Where several functions are shown on the same input, they keep their order.
    const [gone, come] = [lacking(olds, news), lacking(news, olds)];
    const index = gone.findIndex(({ callee }) => callee.at(-1) === name && callee.length <= 2);
    const [old, next] = [gone[index], come[index]];
    return old && next && gone.length === come.length ? [{ ...next, isConfirmed: old.result === next.result }] : [];
  });
  const [first] = pairs;
  if (!first || pairs.some(({ callee }) => callee.at(-1) !== first.callee.at(-1))) return [];
  const words = first.callee.flatMap(wordsIn);
  const [old, next] = [before.code.on([], name), after.code.on([], first.callee.at(-1) ?? '')];
  const isKin = wordsIn(name).every((word) => words.includes(word)) || /^(?:same|like)$/.test(kinshipOf(old, next));
  const isShown = pairs.some(({ result }) => !/^(?:true|false|null|undefined)?$/.test(result));
  const isTied = isKin || isShown;
  const differs = pairs.some(({ isConfirmed }) => !isConfirmed);
  return [
    {
      name: first.callee.at(-1) ?? '',
      callee: first.callee,
      evidence: `the README's example now calls ${first.callee.join('.')} where it called ${name}`,
      differs,
      doubt: isTied && !differs ? undefined : 'The example does not show that both give the same.',
    },
  ];
}

function examplesOf(surface: PackageSurface): Examples {
  return remembered(known, surface, () => examplesIn(withLineFeeds(surface.readme)));
}

function examplesIn(readme: string): Examples {
  const files = codeBlocksIn(blocksOf(readme))
    .slice(0, MOST_BLOCKS)
    .flatMap(({ start, end }) => parsed(readme.slice(start, end).replace(/^\s*(?:```|~~~).*/gm, '')));
  return {
    imports: files.flatMap((file) =>
      loadsIn(file).flatMap(({ specifier, taken }) =>
        taken.flatMap(({ name, local }) =>
          local ? { local: textOf(file, local), specifier, name: name === '*' ? 'default' : name } : [],
        ),
      ),
    ),
    calls: files.flatMap(callsIn),
  };
}

/** An example that is no valid code as a whole may still show an import. */
function parsed(code: string): SourceFile[] {
  const whole = parseSource('example.tsx', code);
  const loads = code.match(/^(?:import .*|.*\brequire\(.*)/gm) ?? [];
  return whole.paths.length > 0 ? [whole] : loads.map((line) => parseSource('example.tsx', line));
}

function callsIn(file: SourceFile): Examples['calls'] {
  const plain = (text: string): string => text.replace(/\s|,(?=\s*[}\]])/g, '').replaceAll('"', "'");
  return file.paths.flatMap(({ node }) => {
    if (node.type !== 'CallExpression' || node.arguments.length === 0) return [];
    const comment = /^[^\n/]*(?:\n\s*)?\/\/\s*(?:=>|->|⇨|→|returns?:?)(.*)/.exec(file.text.slice(endOf(node)))?.[1];
    const given = plain(node.arguments.map((one) => textOf(file, one)).join());
    return { callee: namesIn(node.callee), given, result: plain(comment ?? '') };
  });
}

function namesIn(node: Node): string[] {
  return node.type === 'MemberExpression' ? [...namesIn(node.object), calleeName(node) ?? ''] : [keyName(node) ?? ''];
}
