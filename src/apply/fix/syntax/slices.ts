import type { Node } from '@babel/types';
import { sortedBy } from '../../../host/collections.ts';
import { packageNameOf } from '../../../modules/specifiers.ts';
import type { Binding } from '../../../usage/syntax/scopes.ts';
import { type Path, closest } from '../../../usage/syntax/tree.ts';
import { type Load, loadsIn } from './loads.ts';
import { type SourceFile, type Splice, endOf, nodesIn, replacing, spliced, startOf, textOf } from './source-file.ts';

/** An expression that stands alone, as a function of all that does not come from one package. */
export interface Slice {
  code: string;
  parameters: number;
}

const CHAINS = /^(?:object|callee|expression)$/;

/**
 * Cuts out the whole expressions around some mentions of a package. Where one is kept in a variable, it takes those that
 * use the variable. Each has the package's imports and the variables that it needs, with `marks` applied. Null where
 * one can't stand alone.
 */
export function slicesAround(file: SourceFile, packageName: string, mentions: Path[], marks: Splice[]): Slice[] | null {
  const loads = loadsIn(file).filter(({ specifier }) => packageNameOf(specifier) === packageName);
  const bindingAt = (path: Path): Binding | undefined => {
    const binding = path.node.type === 'Identifier' ? file.scopes.bindingOf(path.node, path) : undefined;
    return binding && file.scopes.referencesTo(binding).some(({ node }) => node === path.node) ? binding : undefined;
  };
  const loadOf = ({ declaration }: Binding): Load | undefined =>
    loads.find(({ statement }) => closest(declaration, ({ node }) => node === statement.node));
  const valueOf = ({ declaration: { node, parent } }: Binding): Node | null | undefined =>
    node.type === 'VariableDeclarator' && parent?.node.type === 'VariableDeclaration' && parent.node.kind === 'const'
      ? node.init
      : undefined;
  const freeIn = (node: Node): Binding[] =>
    nodesIn(file, node)
      .flatMap((path) => bindingAt(path) ?? [])
      .filter(({ declaration }) => !isWithin(declaration.node, node));
  const isOfPackage = (node: Node, seen: Binding[] = []): boolean =>
    loads.some(({ source }) => isWithin(source, node)) ||
    freeIn(node).some((binding) => {
      const value = seen.includes(binding) ? undefined : valueOf(binding);
      return loadOf(binding) ?? (value && isOfPackage(value, [...seen, binding]));
    });

  const wholeOf = (path: Path): Path => {
    const { parent, key } = path;
    const outer = parent?.node;
    const isArgument = key === 'arguments' && outer && 'callee' in outer && isOfPackage(outer.callee);
    const isLink = CHAINS.test(key) && outer?.type.endsWith('Expression');
    return parent && (isLink || isArgument) ? wholeOf(parent) : path;
  };
  const wholes = new Set(mentions.map(wholeOf));
  for (const whole of wholes) {
    const { node: holder, parent: statement } = whole.parent ?? {};
    if (holder?.type !== 'VariableDeclarator' || holder.id.type !== 'Identifier') continue;
    const binding = file.scopes.bindingOf(holder.id, whole);
    if (!binding || !valueOf(binding) || statement?.parent?.node.type === 'ExportNamedDeclaration') continue;
    wholes.delete(whole);
    for (const reference of file.scopes.referencesTo(binding)) wholes.add(wholeOf(reference));
  }

  function sliceOf({ node: whole }: Path): Slice | null {
    const [parameters, needed] = [new Map<string, string>(), new Set<Binding>()];
    const written = (root: Node): string => {
      const holes: Splice[] = [];
      for (const path of nodesIn(file, root)) {
        const { node, key } = path;
        if (holes.some(({ start, end }) => start <= startOf(node) && endOf(node) <= end)) continue;
        if (/^(?:arguments|elements|value)$/.test(key) && !isOfPackage(node) && freeIn(node).length > 0) {
          const text = textOf(file, node);
          parameters.set(text, parameters.get(text) ?? `$${parameters.size}`);
          const isShort = path.parent && 'shorthand' in path.parent.node && path.parent.node.shorthand;
          holes.push(replacing(node, `${isShort ? `${text}: ` : ''}${parameters.get(text)}`));
        }
        const binding = holes.at(-1)?.start === startOf(node) ? undefined : bindingAt(path);
        if (binding && !isWithin(binding.declaration.node, root)) needed.add(binding);
      }
      return cut(file, root, [...holes, ...marks]);
    };
    const result = written(whole);
    const variables = new Map<Node, string>();
    for (const binding of needed) {
      if (loadOf(binding)) continue;
      if (!valueOf(binding)) return null;
      variables.set(binding.declaration.node, `const ${written(binding.declaration.node)};`);
    }
    const imports = new Set([...needed].flatMap((binding) => loadOf(binding)?.statement.node ?? []));
    const body = sortedBy(variables, ([node]) => startOf(node)).map(([, text]) => text);
    const code = [
      ...[...imports].map((node) => cut(file, node, marks)),
      `globalThis.sampled = (${[...parameters.values()].join()}) => {${body.join('')} return ${result} }`,
    ];
    return { code: code.join(';\n'), parameters: parameters.size };
  }
  const slices = [...wholes].map(sliceOf);
  return slices.every((one) => one !== null) ? slices : null;
}

function cut({ text }: SourceFile, node: Node, splices: Splice[]): string {
  const inside = splices.filter(({ start, end }) => startOf(node) <= start && end <= endOf(node));
  return spliced({ text: text.slice(0, endOf(node)) }, inside).slice(startOf(node));
}

function isWithin(inner: Node, outer: Node): boolean {
  return startOf(outer) <= startOf(inner) && endOf(inner) <= endOf(outer);
}
