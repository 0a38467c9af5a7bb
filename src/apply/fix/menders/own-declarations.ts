import type { Node } from '@babel/types';
import { isTypeScriptFile } from '../../../usage/analyzers.ts';
import { packageNameOf } from '../../../usage/module-references.ts';
import { type Path, closest, keyName } from '../../../usage/syntax/tree.ts';
import { implementationOf } from '../evidence/definitions.ts';
import type { PackageSurface } from '../evidence/package-surface.ts';
import { type SourceFile, childOf, endOf, inserting, nodesIn, textOf } from '../syntax/source-file.ts';
import { useOf } from '../syntax/uses.ts';
import type { Draft, Spot } from './spot.ts';

// A value can stop fitting because of how the project declares it or its taker, which may be in another file. These edits
// change no code that runs.

const WIDE_TYPE = /^'(?:string|number|boolean)(?:\[\])?'$/;

interface Value {
  file: SourceFile;
  node: Node;
}

/** A literal in a variable's object has a wide type, such as `string`, and the package now lists the values that it takes. */
export function narrowLiterals(spot: Spot): Draft[] {
  const { file, change, sites } = spot;
  if (change.kind !== 'type-changed' || !change.key || !WIDE_TYPE.test(change.types[0] ?? '')) return [];
  return sites.flatMap((site) => {
    const given = startingAt(file, site);
    const holders = (given ? objectsBehind(spot, { file, node: given.node }) : []).flatMap((holder) => {
      const literals = nodesIn(holder.file, holder.node).flatMap(({ node }) =>
        node.type === 'ObjectProperty' && keyName(node.key) === change.key && isPlainLiteral(node.value)
          ? node.value
          : [],
      );
      return literals.length > 0 && isTypeScriptFile(holder.file.path) ? { ...holder, literals } : [];
    });
    const edited = holders[0]?.file;
    if (!edited) return [];
    const own = holders.filter((one) => one.file === edited);
    const isOrHolds = (node: Node): boolean =>
      own.some(
        (one) =>
          one.node === node || objectsBehind(spot, { file: one.file, node }).some((inner) => inner.node === one.node),
      );
    const retypes = exportsOf(edited).flatMap(({ name, value }) => (isOrHolds(value) ? name : []));
    const draftOf = (nodes: Node[], what: string): Draft => ({
      lines: [site.line],
      edited,
      retypes,
      splices: nodes.map((node) => inserting(endOf(node), ' as const')),
      evidence: [`the key ${change.key} now takes only some values, and the compiler must see ${what} as written`],
    });
    // The compiler names one key at a time, so that one may not be enough.
    return [
      draftOf(
        own.flatMap(({ literals }) => literals),
        'it',
      ),
      draftOf(
        own.map(({ node }) => node),
        'the object',
      ),
    ];
  });
}

/** A generic type no longer adds `null` to its argument, so the function or the component that takes one must say it. */
export function keepNullable(spot: Spot): Draft[] {
  const { file, change, name, sites, versions } = spot;
  if (change.kind !== 'type-changed' || !versions || !/\bnull\b/.test(change.types[0] ?? '')) return [];
  if (addsNull(versions.before, name) !== true || addsNull(versions.after, name) !== false) return [];
  return sites.flatMap((site) => {
    const call = closest(startingAt(file, site) ?? null, ({ node }) =>
      /^(?:Call|New)Expression$|^JSXOpeningElement$/.test(node.type),
    );
    const callee =
      call && ('callee' in call.node ? call.node.callee : 'name' in call.node ? (call.node.name as Node) : null);
    const origin = call && callee && useOf(file, childOf(call, callee)).origin;
    const edited = (origin && spot.openImport(file, origin.load.specifier)) ?? file;
    const splices = edited.paths.flatMap((path) => {
      const { node } = path;
      const use = node.type === 'TSTypeReference' ? useOf(edited, childOf(path, node.typeName)) : null;
      const isIt =
        use &&
        keyName(use.word) === name &&
        (!use.origin || packageNameOf(use.origin.load.specifier) === versions.name);
      const [type] = (isIt && node.type === 'TSTypeReference' && node.typeParameters?.params) || [];
      const isOpen = type && type.type !== 'TSFunctionType' && !/\b(?:null|any|unknown)\b/.test(textOf(edited, type));
      return isOpen ? inserting(endOf(type), ' | null') : [];
    });
    const evidence = [`${name} itself added null to its argument, and a type changes nothing that runs`];
    return splices.length > 0 ? { lines: [site.line], edited, splices, evidence } : [];
  });
}

/** Undefined where the package has no such generic type. */
function addsNull({ code }: PackageSurface, name: string): boolean | undefined {
  const [text] = code.typesNamed(name, '').map(({ file, value }) => textOf(file, value.node));
  const parameter = /^[^{=]*?<(\w+)/.exec(text ?? '')?.[1];
  return parameter === undefined ? undefined : new RegExp(`: ${parameter} \\| null\\b`).test(text ?? '');
}

/** The outermost node. */
function startingAt({ paths }: SourceFile, { line, column }: Spot['sites'][number]): Path | undefined {
  return paths.find(({ node }) => node.loc?.start.line === line && node.loc.start.column === column - 1);
}

/** The objects and lists in the variables that a value names, and in those that these name. */
function objectsBehind({ openImport }: Spot, start: Value): Value[] {
  const values = new Map([[start.node, start.file]]);
  for (const [value, file] of values) {
    for (const path of nodesIn(file, value).filter(({ node }) => node.type === 'Identifier')) {
      const { origin } = useOf(file, path);
      const home = origin ? openImport(file, origin.load.specifier) : file;
      const meant = origin
        ? home && exportsOf(home).find(({ name }) => name === origin.taken.name)?.value
        : implementationOf({ file, value: path }).node;
      if (home && meant && /^(?:Object|Array)Expression$/.test(meant.type)) values.set(meant, home);
    }
  }
  return [...values].slice(1).map(([node, file]) => ({ node, file }));
}

/** The variables that a file exports by name. */
function exportsOf({ paths }: SourceFile): { name: string; value: Node }[] {
  return paths.flatMap(({ node, parent }) => {
    const isExported = parent?.parent?.node.type === 'ExportNamedDeclaration';
    const name = isExported && node.type === 'VariableDeclarator' && keyName(node.id);
    return name && node.init ? { name, value: node.init } : [];
  });
}

function isPlainLiteral(node: Node | null): boolean {
  if (node?.type === 'ArrayExpression') return node.elements.every(isPlainLiteral);
  if (node?.type === 'UnaryExpression') return isPlainLiteral(node.argument);
  return /^(?:String|Numeric|Boolean)Literal$/.test(node?.type ?? '');
}
