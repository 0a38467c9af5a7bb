import type { Node, TSTypeParameter, TSTypeParameterInstantiation } from '@babel/types';
import { groupBy, sortedUnique } from '../../../host/collections.ts';
import { counted } from '../../../host/plain-text.ts';
import { packageNameOf } from '../../../usage/module-references.ts';
import { type Path, keyName } from '../../../usage/syntax/tree.ts';
import type { Definition } from '../evidence/definitions.ts';
import { wordsIn } from '../evidence/likeness.ts';
import { canImport } from '../syntax/imports.ts';
import {
  type SourceFile,
  childOf,
  endOf,
  inserting,
  nodesIn,
  replacing,
  textOf,
  touches,
} from '../syntax/source-file.ts';
import { importsAt, membersAt, useOf } from '../syntax/uses.ts';
import { type Draft, type Spot, definitionsOf, linesAt } from './spot.ts';

// How the project names the package's types. None of these edits changes code that runs.

/** The compiler's errors for a type or a call with another number of type arguments. */
const MISCOUNTED = [2314, 2315, 2558, 2707];
/** Its errors for a namespace that is now only a type. */
const NO_NAMESPACE = [2702, 2713];

/**
 * Gives a type as many arguments as it now takes. Each keeps the parameter of its name. A missing one is the old
 * default, or else the widest type that its parameter allows.
 */
export function recountTypeArguments(spot: Spot): Draft[] {
  const { file, change, sites, versions } = spot;
  if (!versions || change.kind !== 'type-changed' || !MISCOUNTED.includes(change.code)) return [];
  const lines = sites.map(({ line }) => line);
  return file.paths.flatMap((path) => {
    const target = touches(path.node, lines) ? namedBy(path.node) : null;
    const use = target && useOf(file, childOf(path, target));
    if (!use || (use.origin ? packageNameOf(use.origin.load.specifier) !== versions.name : !use.receiver)) return [];
    const list = typeArgumentsOf(path.node);
    if (!list && path.node.type.endsWith('Expression')) return [];
    const [was = [], now = []] = [versions.before, versions.after].map((side) =>
      definitionsOf(spot, use, side).filter((one) => one.isType && /Declar|Signature/.test(one.value.node.type)),
    );
    const given = list?.params.map((one) => textOf(file, one)) ?? [];
    const old = was.map(typeParametersOf).find(({ length }) => length >= given.length) ?? [];
    const [written] = now.map((one) => argumentsFor(typeParametersOf(one), given, old)).filter((one) => one !== null);
    if (!written || (list && /\/[/*]/.test(textOf(file, list)))) return [];
    const text = written.length === 0 ? '' : `<${written.join(', ')}>`;
    return {
      lines: linesAt(spot, path.node),
      splices: [list ? replacing(list, text) : inserting(endOf(use.path.node), text)],
      evidence: [
        `${keyName(use.word)} now takes ${counted(written.length, 'type')}, and a type changes nothing that runs`,
      ],
    };
  });
}

/**
 * Writes out a type's old default argument where that has changed. It looks in the failing code, and in the declarations
 * of the variables there.
 */
export function keepTypeDefaults(spot: Spot): Draft[] {
  const { file, change, sites, versions } = spot;
  if (!versions || change.kind !== 'type-changed') return [];
  const drafts = sites.flatMap(({ line }) => {
    const onLine = file.paths.filter(({ node }) => node.loc?.start.line === line);
    const variables = onLine.flatMap((path) => (path.node.type === 'Identifier' ? declarationOf(file, path) : []));
    return [...new Set([...onLine, ...variables])].flatMap((path) => {
      const { node } = path;
      const use = node.type === 'TSTypeReference' ? useOf(file, childOf(path, node.typeName)) : null;
      if (!use || packageNameOf(use.origin?.load.specifier ?? '') !== versions.name) return [];
      const name = (use.receiver ? keyName(use.word) : use.origin?.taken.name) ?? '';
      const [was = [], now = []] = [versions.before, versions.after].map(({ code }) =>
        code
          .typesNamed(name, '')
          .map(typeParametersOf)
          .find(({ length }) => length > 0),
      );
      const list = typeArgumentsOf(node);
      const given = list?.params ?? [];
      const [old, current] = [was[given.length], now[given.length]];
      const kept = keywordOf(old?.default);
      if (!kept || !current?.default || current.name !== old?.name || keywordOf(current.default) === kept) return [];
      const last = given.at(-1);
      return {
        lines: [line],
        splices: [last ? inserting(endOf(last), `, ${kept}`) : inserting(endOf(node), `<${kept}>`)],
        evidence: [`${kept} was the default for ${name}'s ${old.name}, and a type changes nothing that runs`],
      };
    });
  });
  // One annotation may mend many lines.
  return [...groupBy(drafts, ({ splices }) => splices[0]?.start).values()].map((same) => ({
    ...same[0],
    lines: same.flatMap(({ lines }) => lines),
  }));
}

/** The nodes of the variable or the parameter that a name refers to. */
function declarationOf(file: SourceFile, path: Path): Path[] {
  const binding = path.node.type === 'Identifier' ? file.scopes.bindingOf(path.node, path) : undefined;
  const holder = binding?.declaration.node;
  if (!binding || !holder) return [];
  const parts: Node[] = 'params' in holder ? holder.params : holder.type === 'VariableDeclarator' ? [holder] : [];
  return parts
    .map((part) => nodesIn(file, part))
    .filter((nodes) => nodes.some(({ node }) => node.type === 'Identifier' && node.name === binding.name))
    .flat();
}

function keywordOf(type: Node | null | undefined): string | null {
  return /^TS(\w+)Keyword$/.exec(type?.type ?? '')?.[1]?.toLowerCase() ?? null;
}

/** Null where the given ones fit already, or where nothing says what to write. */
function argumentsFor(now: TSTypeParameter[], given: string[], old: TSTypeParameter[]): string[] | null {
  const needed = now.filter((one) => !one.default);
  if (given.length >= needed.length && given.length <= now.length) return null;
  const written = (given.length > now.length ? now : needed).map(({ name, constraint }, index) => {
    const isRenamed = wordsIn(old[index]?.name ?? '').some((word) => wordsIn(name).includes(word));
    const named = old.findIndex((one) => one.name === name);
    const place = named < 0 && isRenamed ? index : named;
    if (given[place] !== undefined) return given[place];
    if (given.length > now.length) return null;
    const implied = old[place]?.default ?? constraint;
    return implied ? keywordOf(implied) : 'unknown';
  });
  const isAnyLost = given.length < now.length && given.some((one) => !written.includes(one));
  return !isAnyLost && written.every((one) => one !== null) ? written : null;
}

function typeArgumentsOf(node: Node): TSTypeParameterInstantiation | undefined {
  const list: Node | null | undefined = 'typeParameters' in node ? node.typeParameters : null;
  return list?.type === 'TSTypeParameterInstantiation' ? list : undefined;
}

function namedBy(node: Node): Node | null {
  if (node.type === 'TSTypeReference') return node.typeName;
  if (node.type === 'TSExpressionWithTypeArguments') return node.expression;
  return node.type === 'CallExpression' || node.type === 'NewExpression' ? node.callee : null;
}

function typeParametersOf({ value: { node } }: Definition): TSTypeParameter[] {
  const declaration: Node | null | undefined = 'typeParameters' in node ? node.typeParameters : null;
  return declaration?.type === 'TSTypeParameterDeclaration' ? declaration.params : [];
}

/** A type that has moved into a namespace of the same module. */
export function qualifyTypes(spot: Spot): Draft[] {
  const { file, name, sites, versions } = spot;
  const uses = [...membersAt(file, sites, name), ...importsAt(file, sites, name)];
  const specifier = uses[0]?.origin?.load.specifier ?? '';
  if (!versions || packageNameOf(specifier) !== versions.name) return [];
  if (!uses.every(({ path }) => /^TS(?:TypeReference|ExpressionWith)/.test(path.parent?.node.type ?? ''))) return [];
  const files = versions.after.namespacesWith(`.${specifier.slice(versions.name.length)}`, name);
  const [space, rival] =
    files.length > 0
      ? files
      : sortedUnique(versions.after.code.typesNamed(name, '').map(({ owner }) => owner ?? 'exports'));
  if (space === undefined || space === 'exports' || rival !== undefined) return [];
  const isImported = uses.some(({ receiver }) => !receiver);
  if (isImported && !canImport(file, specifier, space)) return [];
  return [
    {
      lines: sites.map(({ line }) => line),
      splices: uses.map(({ word }) => replacing(word, `${space}.${name}`)),
      imports: isImported ? [{ specifier, name: space, isType: true }] : [],
      evidence: [`${name} is now declared in the namespace ${space}, and a type changes nothing that runs`],
    },
  ];
}

/** The types of a namespace that is gone, where each is an export: by its name, or by both names in one. */
export function unqualifyTypes(spot: Spot): Draft[] {
  const { file, change, sites, versions } = spot;
  if (!versions || change.kind !== 'type-changed' || !NO_NAMESPACE.includes(change.code)) return [];
  const lines = sites.map(({ line }) => line);
  return file.paths.flatMap((path) => {
    const { node, parent } = path;
    if (node.type !== 'TSQualifiedName' || !parent || !touches(node, lines)) return [];
    const { origin } = useOf(file, path);
    const specifier = origin?.load.specifier ?? '';
    if (packageNameOf(specifier) !== versions.name) return [];
    const [old, entry] = [versions.before, versions.after].map((side) =>
      side.entry(`.${specifier.slice(versions.name.length)}`),
    );
    const [space, member] = [textOf(file, node.left), node.right.name];
    const isSpace = entry?.defaultNames.includes(member) && origin?.taken.name === 'default';
    const joined = [space, spot.name, ...(entry?.defaultNames ?? [])].flatMap((one) => [one + member, member + one]);
    const name = isSpace ? space : [...joined, member].find((one) => entry?.names.has(one) && !old?.names.has(one));
    if (!name || (!isSpace && !canImport(file, specifier, name))) return [];
    const list = typeArgumentsOf(parent.node);
    const isGeneric = versions.after.code.typesNamed(name, '').some((one) => typeParametersOf(one).length > 0);
    return {
      lines: linesAt(spot, node),
      splices: [replacing(node, name), ...(list && !isGeneric && !isSpace ? [replacing(list, '')] : [])],
      imports: isSpace ? [] : [{ specifier, name, isType: true }],
      evidence: [`${space}.${member} is now exported as ${name}, and a type changes nothing that runs`],
    };
  });
}
