import {
  type Node,
  isArrayLiteralExpression,
  isIdentifier,
  isJsxAttribute,
  isJsxAttributes,
  isJsxExpression,
  isObjectLiteralExpression,
  isPropertyAssignment,
  isStringLiteral,
} from 'typescript/ast';
import { type Diagnostic, SignatureKind, type Type, TypeFlags } from 'typescript/sync';
import type { Sides } from '../job.ts';
import { keyText, optionAt, typesExpectedOf } from './declarations.ts';
import { rootOf } from './error-causes.ts';
import type { TypedProgram } from './typed-program.ts';

const UNKNOWN_KEY = 2353;
const NO_OVERLOAD_MATCHES = 2769;
/** What the compiler says at the root of an error about a key or an attribute that is not expected. */
const EXCESS = [UNKNOWN_KEY, 2339, 2551, 2561];

/**
 * The compiler stops at an object's first unknown key, and names none while one of its values is wrong. These are the
 * errors that it would report next: for keys that a package declares today, and that the new type has no place for.
 */
export function furtherUnknownKeys(
  errors: Diagnostic[],
  reported: Diagnostic[],
  { before, after }: Sides<TypedProgram>,
): Diagnostic[] {
  const taken = new Set(reported.map(({ fileName, pos }) => `${fileName}@${pos}`));
  const holders = new Map(errors.flatMap((error) => holdersOf(error, after).map((holder) => [holder, error] as const)));
  return [...holders].flatMap(([holder, error]) => {
    const file = String(error.fileName);
    const open = keysOf(holder).filter((key) => !taken.has(`${file}@${key.getStart()}`));
    const expected = open.length > 0 ? typesExpectedOf(after, holder) : [];
    return open
      .filter((key) => refuses(after, expected, keyText(key)) && optionAt(before, before.tokenAt(file, key.getStart())))
      .map((key) => ({
        ...error,
        code: UNKNOWN_KEY,
        pos: key.getStart(),
        end: key.end,
        text: `'${keyText(key)}' does not exist in the type that is expected here. It says so once the other errors in this ${isJsxAttributes(holder) ? 'element' : 'object'} are mended.`,
        messageChain: undefined,
      }));
  });
}

/** The object that an error's key is in, and those that it is nested in. */
function holdersOf(error: Diagnostic, typed: TypedProgram): Node[] {
  const key = typed.tokenAt(String(error.fileName), error.pos);
  const holder = key?.parent?.parent;
  if (!key || !holder || !keysOf(holder).includes(key)) return [];
  // Among overloads, the type that is expected may be that of another than the one that was meant.
  if (error.code === NO_OVERLOAD_MATCHES) {
    const isSameType = refuses(typed, typesExpectedOf(typed, holder), keyText(key));
    return EXCESS.includes(rootOf(error).code) && isSameType ? [holder] : [];
  }
  const nesting = [isObjectLiteralExpression, isArrayLiteralExpression, isPropertyAssignment];
  const markup = [isJsxAttributes, isJsxAttribute, isJsxExpression];
  const holders: Node[] = [];
  for (let node: Node = holder; [...nesting, ...markup].some((is) => is(node)); node = node.parent) holders.push(node);
  return holders;
}

/** An attribute with a dash in its name is never held against the type. */
function keysOf(holder: Node): Node[] {
  if (!isObjectLiteralExpression(holder) && !isJsxAttributes(holder)) return [];
  return [...holder.properties]
    .flatMap((property): Node[] => ('name' in property && property.name ? [property.name as Node] : []))
    .filter((key) => isStringLiteral(key) || (isIdentifier(key) && !key.text.includes('-')));
}

/** A type with no members, or with an index signature, takes any key. */
function refuses({ checker }: TypedProgram, types: readonly Type[], key: string): boolean {
  const objects = types.filter(({ flags }) => (flags & TypeFlags.Primitive) === 0);
  const lacks = (type: Type): boolean =>
    !checker.getPropertyOfType(type, key) &&
    checker.getIndexInfosOfType(type).length === 0 &&
    (checker.getPropertiesOfType(type).length > 0 || checker.getSignaturesOfType(type, SignatureKind.Call).length > 0);
  return objects.length > 0 && objects.every(lacks);
}
