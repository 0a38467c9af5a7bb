import {
  type Expression,
  type Node,
  type SourceFile,
  isArrowFunction,
  isAsExpression,
  isCallExpression,
  isIdentifier,
  isJsxAttributes,
  isJsxOpeningLikeElement,
  isJsxSpreadAttribute,
  isNewExpression,
  isObjectLiteralExpression,
  isParenthesizedExpression,
  isPropertyAccessExpression,
  isPropertyAssignment,
  isSpreadAssignment,
} from 'typescript/ast';
import { type Symbol as TypeSymbol, type Type, TypeFlags } from 'typescript/sync';
import { groupBy } from '../../host/collections.ts';
import type { Symptom } from '../detection.ts';
import { regionOf } from '../markup/component.ts';
import type { Compilation } from './compilation.ts';
import { sourcePathOf } from './compiler.ts';
import { optionIn, optionsOf } from './declarations.ts';
import { childrenOf } from './type-sources.ts';
import type { TypedProgram } from './typed-program.ts';
import { refuses } from './unknown-keys.ts';

/** A value that is given to a package, and the argument or the attributes that it is a part of. */
interface Given {
  value: Node;
  holder: Node;
}

interface Stray {
  /** From the outermost object down. */
  keys: string[];
  symbol: TypeSymbol;
}

const DEEPEST_KEY = 2;
const PLAIN_OBJECT = /(?<=\b(?:const|let|var) )[\w$]+(?= = \{)/g;
const UNCHECKED_OBJECT = /\} as [A-Z]|=> \(\{/;

/**
 * Finds options that the new types lack, where the compiler lets them through. It refuses an unknown key only in an
 * object that is written in place, and not behind a variable, a spread, an assertion or a callback's result.
 */
export function strayKeys(compilation: Compilation): Symptom[] {
  const { workspace, programs, files } = compilation;
  const { after } = programs;
  const uses = groupBy(workspace.job.uses, ({ file }) => workspace.pathOf(file));
  return files.flatMap((file) => {
    const tokens = uses
      .get(sourcePathOf(file, after.mount))
      ?.map((use) => after.tokenAt(file, workspace.positionOf(use)));
    const near = tokens?.flatMap(takersAt).flatMap(givenTo) ?? [];
    const all = groupBy([...near, ...looseObjectsIn(after.program.getSourceFile(file))], ({ value }) => value);
    return [...all.values()].flatMap(([given]) => symptomsOf(compilation, file, given));
  });
}

/**
 * Any call may be a package's, but asking about every argument is slow. So these are only the variables that hold a
 * plain object, and the objects that are asserted or that an arrow returns.
 */
function looseObjectsIn(source: SourceFile | undefined): Given[] {
  const names = new Set(source?.text.match(PLAIN_OBJECT));
  const within = (node: Node): Given[] => [
    ...givenTo(node).filter(({ value }) => isIdentifier(value) && names.has(value.text)),
    ...(isUnchecked(node) ? [{ value: node, holder: node }] : []),
    ...childrenOf(node).flatMap(within),
  ];
  return source && (names.size > 0 || UNCHECKED_OBJECT.test(source.text)) ? within(source) : [];
}

function isUnchecked(node: Node): boolean {
  if (!isObjectLiteralExpression(node)) return false;
  const { parent } = node;
  return (
    isAsExpression(parent) ||
    (isParenthesizedExpression(parent) && isArrowFunction(parent.parent) && !parent.parent.type)
  );
}

/** The calls and the element in the chain that starts at a name. */
function takersAt(node: Node | undefined): Node[] {
  const parent = node?.parent;
  if (!parent) return [];
  if (isJsxOpeningLikeElement(parent)) return [parent];
  if (isPropertyAccessExpression(parent)) return takersAt(parent);
  const isCalled = (isCallExpression(parent) || isNewExpression(parent)) && parent.expression === node;
  return isCalled ? [parent, ...takersAt(parent)] : [];
}

function givenTo(taker: Node): Given[] {
  const isCall = isCallExpression(taker) || isNewExpression(taker);
  const holders: Node[] = isCall
    ? [...(taker.arguments ?? [])]
    : isJsxOpeningLikeElement(taker)
      ? [taker.attributes]
      : [];
  return holders.flatMap((holder) => {
    if (isIdentifier(holder) || isPropertyAccessExpression(holder) || isCallExpression(holder))
      return { value: holder, holder };
    const parts: Node[] = isObjectLiteralExpression(holder) || isJsxAttributes(holder) ? [...holder.properties] : [];
    return parts.flatMap((part) =>
      isSpreadAssignment(part) || isJsxSpreadAttribute(part) ? { value: part.expression, holder } : [],
    );
  });
}

function symptomsOf({ workspace, programs: { before, after } }: Compilation, file: string, given: Given): Symptom[] {
  const { value, holder } = given;
  const own = after.checker.getTypeAtLocation(value);
  const stray = own.flags & TypeFlags.Object ? strayIn(after, own, expectedAt(after, holder), DEEPEST_KEY) : [];
  if (stray.length === 0) return [];
  let today = before.tokenAt(file, holder.getStart());
  while (today && (today.end < holder.end || today.kind !== holder.kind)) today = today.parent;
  const expected = today ? expectedAt(before, today) : [];
  return stray.flatMap(({ keys, symbol }): Symptom[] => {
    const types = keys.slice(0, -1).reduce((outer, key) => typesOfKey(before, outer, key), expected);
    const name = keys.at(-1) ?? '';
    const option = optionIn(before, types, name);
    const target = workspace.moverOf(option?.packageName)?.target;
    const written = symbol.declarations.find(({ path }) => after.fileNamed(path) === file)?.resolve();
    const place = written && isPropertyAssignment(written) ? written.name : value;
    if (!option || !target || regionOf(after.mount, file, place.getStart()) === 'scaffolding') return [];
    return [
      {
        target,
        level: 'possible',
        basis: 'types',
        change: { kind: 'option-removed', name, owner: option.owner ?? null, now: 'refused' },
        proof: `The package is given ${keys.join('.')}. Today's types declare that key and the new ones don't, which the compiler does not report here.`,
        declaration: { before: option.text, after: null },
        sites: [workspace.siteAt(sourcePathOf(file, after.mount), place.getStart(), place.end)],
      },
    ];
  });
}

/** The project's own keys that none of the expected types has. */
function strayIn(typed: TypedProgram, own: Type, expected: readonly Type[], depth: number): Stray[] {
  const keys = expected.length === 0 || depth === 0 ? [] : typed.checker.getPropertiesOfType(own);
  return keys
    .filter(({ declarations }) => declarations.length > 0 && declarations.every((one) => typed.isOwn(one)))
    .flatMap((key) => {
      if (refuses(typed, expected, key.name)) return [{ keys: [key.name], symbol: key }];
      const inner = typed.checker.getTypeOfSymbol(key);
      const deeper = inner.flags & TypeFlags.Object ? typesOfKey(typed, expected, key.name) : [];
      return strayIn(typed, inner, deeper, depth - 1).map((one) => ({ ...one, keys: [key.name, ...one.keys] }));
    });
}

function expectedAt(typed: TypedProgram, holder: Node): readonly Type[] {
  return optionsOf(typed, typed.checker.getContextualType(holder as Expression));
}

function typesOfKey(typed: TypedProgram, types: readonly Type[], key: string): readonly Type[] {
  return types.flatMap((type) => {
    const member = typed.checker.getPropertyOfType(type, key);
    return optionsOf(typed, member && typed.checker.getTypeOfSymbol(member));
  });
}
