import type { Node } from '@babel/types';
import { uniqueBy } from '../../../host/collections.ts';
import { MAY_BE_NULLISH } from '../../../impact/change.ts';
import { isTypeScriptFile } from '../../../usage/analyzers.ts';
import { packageNameOf } from '../../../usage/module-references.ts';
import { keyName } from '../../../usage/syntax/tree.ts';
import type { Definition } from '../evidence/definitions.ts';
import { canImport } from '../syntax/imports.ts';
import { loadsIn } from '../syntax/loads.ts';
import { isFree } from '../syntax/rename-taken.ts';
import { wrapping } from '../syntax/rewriting.ts';
import {
  endOf,
  indentAt,
  inserting,
  nodesIn,
  replacing,
  spliced,
  startOf,
  textOf,
  touches,
} from '../syntax/source-file.ts';
import { type NameUse, importsAt, membersAt } from '../syntax/uses.ts';
import { type Draft, type Spot, linesAt } from './spot.ts';

// These edits change no code that runs, or only drop a value that nothing read, so the compiler can judge them alone.

const LONGEST_ALIAS = 100;
const LONGEST_DECLARATIONS = 500;
const IS_UNKNOWN = [2571, 18046];

/** A type that was global, and that the package now exports. */
export function importGlobals(spot: Spot): Draft[] {
  const { file, name, versions, sites } = spot;
  const homes =
    versions?.after.code.named(name).filter(({ isType, value }) => isType && value.node.type.endsWith('Declaration')) ??
    [];
  const mentions = file.paths.filter(
    ({ node, key }) =>
      keyName(node) === name && /^(?:left|typeName|expression)$/.test(key) && linesAt(spot, node).length > 0,
  );
  const isOnlyType = mentions.every(({ parent }) =>
    /^TS(?:QualifiedName|TypeReference|ExpressionWithTypeArguments)$/.test(parent?.node.type ?? ''),
  );
  if (
    !versions ||
    (homes.length === 0 && !versions.after.entry('.')?.names.has(name)) ||
    mentions.length === 0 ||
    !isOnlyType
  )
    return [];
  const whole = loadsIn(file)
    .filter(({ specifier }) => specifier === versions.name)
    .flatMap(({ taken }) => taken)
    .find((one) => /^(?:\*|default)$/.test(one.name) && one.local);
  const global = homes
    .map((one) => /^export as namespace ([\w$]+)/m.exec(one.file.text)?.[1])
    .find((one) => one && !file.paths.some(({ node, key }) => keyName(node) === one && /^(?:id|local)$/.test(key)));
  const spaces = [whole?.local && textOf(file, whole.local), global].filter((one) => typeof one === 'string');
  const found = {
    lines: sites.map(({ line }) => line),
    evidence: [`${name} is no longer global, and ${versions.name} exports it`],
  };
  return [
    ...spaces
      .slice(0, 1)
      .map((space) => ({ ...found, splices: mentions.map(({ node }) => inserting(startOf(node), `${space}.`)) })),
    { ...found, imports: [{ specifier: versions.name, name, isType: true }] },
  ];
}

/** A global namespace that another package still fills, while this one's part of it is now an export. */
export function importNamespaces(spot: Spot): Draft[] {
  const [space] = spot.file.paths.flatMap(({ node }) => {
    const isIt = node.type === 'TSQualifiedName' && node.right.name === spot.name && linesAt(spot, node).length > 0;
    return (isIt && keyName(node.left)) || [];
  });
  const isBound = spot.file.paths.some(({ node, key }) => keyName(node) === space && /^(?:id|local)$/.test(key));
  return space === undefined || isBound ? [] : importGlobals({ ...spot, name: space });
}

/**
 * Replaces a removed type alias with its definition. If that now takes fewer type arguments, a trailing `any` is
 * dropped.
 */
export function inlineAliases(spot: Spot): Draft[] {
  const { file, name, versions, sites } = spot;
  const uses = [...membersAt(file, sites, name), ...importsAt(file, sites, name)];
  const alias = versions?.before.code.named(name).find(({ value }) => value.node.type === 'TSTypeAliasDeclaration');
  const written = alias ? uses.map((use) => aliasAt(spot, use, alias)) : [];
  if (written.length === 0 || !written.every((one) => one !== null)) return [];
  const shorter = (text: string, count: number): string =>
    count === 0 ? text : shorter(text.replace(/, any>$/, '>').replace(/<any>$/, ''), count - 1);
  return [0, 1, 2].map((count) => ({
    lines: sites.map(({ line }) => line),
    splices: written.map(({ node, text }) => replacing(node, shorter(text, count))),
    imports: written.flatMap(({ imports }) => imports),
    evidence: [`${name} was another name for this type`],
  }));
}

function aliasAt(
  { file, versions }: Spot,
  { path, receiver, origin }: NameUse,
  alias: Definition,
): { node: Node; text: string; imports: NonNullable<Draft['imports']> } | null {
  const [reference, { node }] = [path.parent?.node, alias.value];
  if (reference?.type !== 'TSTypeReference' || node.type !== 'TSTypeAliasDeclaration' || !versions || !origin)
    return null;
  const [meant, parameters] = [node.typeAnnotation, node.typeParameters?.params ?? []];
  const defaults = parameters.slice(reference.typeParameters?.params.length ?? 0).flatMap((one) => one.default ?? []);
  if (defaults.some((one) => parameters.some(({ name }) => !isFree(textOf(alias.file, one), name)))) return null;
  const imports: NonNullable<Draft['imports']> = [];
  let isTaken = false;
  const splices = nodesIn(alias.file, meant).flatMap(({ node: one, key }) => {
    if (key !== 'typeName') return [];
    const word = textOf(alias.file, one);
    const index = parameters.findIndex((parameter) => parameter.name === word);
    const [given, fallback] = [reference.typeParameters?.params[index], parameters[index]?.default];
    if (index >= 0)
      return replacing(
        one,
        given ? textOf(file, given).replace(/^.*[|&].*$/s, '($&)') : fallback ? textOf(alias.file, fallback) : 'any',
      );
    if (versions.before.code.named(word).length === 0) return [];
    if (receiver) return replacing(one, `${textOf(file, receiver)}.${word}`);
    if (!canImport(file, origin.load.specifier, word)) isTaken = true;
    else if (isFree(file.text, word)) imports.push({ specifier: origin.load.specifier, name: word, isType: true });
    return [];
  });
  const text = spliced({ text: alias.file.text.slice(0, endOf(meant)) }, splices).slice(startOf(meant));
  const isLoose =
    /^TS(?:(?:Union|Intersection|Function|Conditional)Type|TypeOperator)$/.test(meant.type) &&
    !/^TSType(?:Annotation|Parameter|Alias)/.test(path.parent?.parent?.node.type ?? '');
  const isOwn =
    packageNameOf(origin.load.specifier) === versions.name &&
    imports.every((one) => versions.after.code.named(one.name).length > 0);
  return text.length > LONGEST_ALIAS || text.includes('\n') || !isOwn || isTaken
    ? null
    : { node: reference, text: isLoose ? `(${text})` : text, imports };
}

/** A short type that the package dropped is declared in the file as it was, with the others that it needs. */
export function declareTypes(spot: Spot): Draft[] {
  const { file, name, versions, sites } = spot;
  const uses = [...membersAt(file, sites, name), ...importsAt(file, sites, name)];
  const { load, taken } = uses[0]?.origin ?? {};
  if (!versions || !load || packageNameOf(load.specifier) !== versions.name) return [];
  const isRenamed = taken?.name === name && taken.local !== null && keyName(taken.local) !== name;
  if (isRenamed || !uses.every(({ path }) => /^TS(?:TypeReference|ExpressionWith)/.test(path.parent?.node.type ?? '')))
    return [];
  const exported = versions.after.entry(`.${load.specifier.slice(versions.name.length)}`)?.names;
  const imports: NonNullable<Draft['imports']> = [];
  const needed = new Map([[name, '']]);
  for (const [word, from] of needed) {
    const [old, merged] = uniqueBy(versions.before.code.typesNamed(word, from), declarationOf);
    // What the package does not declare is global, or a parameter.
    if (!old && word !== name) continue;
    if (!old || merged || (taken?.name !== word && !canImport(file, load.specifier, word))) return [];
    const isKept = word !== name && exported?.has(word);
    imports.push({
      specifier: load.specifier,
      name: word,
      isType: true,
      ...(!isKept && { declaration: declarationOf(old) }),
    });
    if (isKept) continue;
    if (!/^TS(?:TypeAlias|Interface)Declaration$/.test(old.value.node.type) && !isBrand(old)) return [];
    for (const { node, key, parent } of nodesIn(old.file, old.value.node)) {
      const isComputed = key === 'key' && parent && 'computed' in parent.node && parent.node.computed;
      if ((isComputed || /^(?:typeName|expression|exprName)$/.test(key)) && !needed.has(textOf(old.file, node)))
        needed.set(textOf(old.file, node), old.file.path);
    }
    if (imports.map(({ declaration }) => declaration).join('').length > LONGEST_DECLARATIONS) return [];
  }
  return [
    {
      lines: sites.map(({ line }) => line),
      splices: uses.flatMap(({ receiver, path }) => (receiver ? replacing(path.node, name) : [])),
      imports,
      evidence: [`this is how the old version declared ${name}, and a type changes nothing that runs`],
    },
  ];
}

/** A symbol that only marks a type. */
function isBrand({ file, value: { node } }: Definition): boolean {
  return node.type === 'VariableDeclarator' && textOf(file, node).endsWith(': unique symbol');
}

function declarationOf(definition: Definition): string {
  const { file } = definition;
  const { node } = definition.value;
  if (isBrand(definition)) return `declare const ${textOf(file, node)};`;
  return textOf(file, node)
    .replace(/^declare |\s*\/\*[^]*?\*\/|\r/g, '')
    .replaceAll(`\n${indentAt(file, startOf(node))}`, '\n')
    .replace(/\{\s+\}/g, '{}');
}

/** A callback whose result nothing read, where the package now gives a result a meaning. */
export function dropResults(spot: Spot): Draft[] {
  const { file, change } = spot;
  if (change.kind !== 'type-changed' || !change.types.at(-1)?.startsWith("'void |")) return [];
  return file.paths.flatMap(({ node, parent }) => {
    if (node.type !== 'ArrowFunctionExpression' || node.async || node.body.type !== 'AssignmentExpression') return [];
    const holder = parent?.node.type === 'JSXExpressionContainer' ? parent.parent?.node : parent?.node;
    const lines = holder ? linesAt(spot, holder) : [];
    const isSlot = holder && (/^\d+$/.test(change.slot ?? '') || textOf(file, holder).startsWith(change.slot ?? ''));
    const start = Number(node.body.extra?.parenStart ?? startOf(node.body));
    const end = /;\s*$/m.test(file.text) ? ';' : '';
    const splices = [
      { start, end: startOf(node.body), text: '{ ' },
      { start: endOf(node.body), end: endOf(node), text: `${end} }` },
    ];
    const hasComment = splices.some((one) => file.text.slice(one.start, one.end).includes('/'));
    return isSlot && lines.length > 0 && !hasComment
      ? { lines, splices, evidence: ['it only assigns, and what it returns would now be taken for more'] }
      : [];
  });
}

/**
 * Adds a type assertion that restores the old type. It is only suggested, since the stricter type may point at a real
 * problem.
 */
export function assertTypes(spot: Spot): Draft[] {
  const { file, change, sites } = spot;
  if (change.kind !== 'type-changed' || !isTypeScriptFile(file.path)) return [];
  const isUnknown = IS_UNKNOWN.includes(change.code);
  if (!isUnknown && !MAY_BE_NULLISH.includes(change.code)) return [];
  return sites.flatMap(({ line, column, endColumn }) => {
    const path = file.paths.find(
      ({ node }) =>
        touches(node, [line]) && node.loc?.start.column === column - 1 && node.loc.end.column + 1 === endColumn,
    );
    if (!path) return [];
    const splices = isUnknown ? wrapping(path, '', ' as any') : [inserting(endOf(path.node), '!')];
    const doubt = `It silences the compiler. The value ${isUnknown ? 'deserves a type or a test' : 'may really be missing'}.`;
    return { lines: [line], splices, evidence: ['this gives it the type that it has today'], doubt };
  });
}
