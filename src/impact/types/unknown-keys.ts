import {
  type CallExpression,
  type Node,
  isArrayLiteralExpression,
  isIdentifier,
  isJsxAttribute,
  isJsxAttributes,
  isJsxElement,
  isJsxExpression,
  isJsxOpeningLikeElement,
  isObjectLiteralExpression,
  isPropertyAssignment,
  isStringLiteral,
} from 'typescript/ast';
import { type Diagnostic, SignatureKind, type Type, TypeFlags } from 'typescript/sync';
import type { Sides } from '../job.ts';
import { keyText, optionAt, typesExpectedOf } from './declarations.ts';
import { NO_OVERLOAD_MATCHES, callOf, signaturesOf } from './overloads.ts';
import type { TypedProgram } from './typed-program.ts';

const UNKNOWN_KEY = 2353;
const NESTING = [
  isObjectLiteralExpression,
  isArrayLiteralExpression,
  isPropertyAssignment,
  isJsxAttributes,
  isJsxAttribute,
  isJsxExpression,
];

/** An object literal or an element's attributes, with the types that it must fit one of. */
interface Holder {
  node: Node;
  expected: readonly Type[];
}

/**
 * The compiler stops at an object's first unknown key, and names none while one of its values is wrong. These are the
 * errors that it would report next: for keys that a package declares today, and that the new type has no place for.
 */
export function furtherUnknownKeys(
  errors: Diagnostic[],
  reported: Diagnostic[],
  { before, after }: Sides<TypedProgram>,
): (Diagnostic & { hiddenBy: Diagnostic })[] {
  const taken = new Set(reported.map(({ fileName, pos }) => `${fileName}@${pos}`));
  const holders = new Map(
    errors.flatMap((error) => holdersOf(error, after).map((one) => [one.node, { ...one, error }] as const)),
  );
  return [...holders.values()].flatMap(({ node: holder, expected, error }) => {
    const file = String(error.fileName);
    const open = keysOf(holder).filter((key) => !taken.has(`${file}@${key.getStart()}`));
    return open
      .filter((key) => refuses(after, expected, keyText(key)) && optionAt(before, before.tokenAt(file, key.getStart())))
      .map((key) => ({
        ...error,
        code: UNKNOWN_KEY,
        pos: key.getStart(),
        end: key.end,
        text: `'${keyText(key)}' does not exist in the type that is expected here. It says so once the other errors in this ${isJsxAttributes(holder) ? 'element' : 'object'} are mended.`,
        messageChain: undefined,
        hiddenBy: error,
      }));
  });
}

/** The object that an error's key is in, and those that it is nested in. */
function holdersOf(error: Diagnostic, typed: TypedProgram): Holder[] {
  if (error.code === NO_OVERLOAD_MATCHES) return refusedArguments(error, typed);
  const key = typed.tokenAt(String(error.fileName), error.pos);
  const holder = key?.parent?.parent;
  if (!key || !holder || !keysOf(holder).includes(key)) return [];
  const holders: Holder[] = [];
  for (let node: Node = holder; NESTING.some((is) => is(node)); node = node.parent)
    holders.push({ node, expected: typesExpectedOf(typed, node) });
  return holders;
}

/** The intended overload is unknown, so a key only counts if every overload rejects it. */
function refusedArguments(error: Diagnostic, typed: TypedProgram): Holder[] {
  const call = callOf(error, typed);
  if (!call) return [];
  const { checker } = typed;
  const element = isJsxElement(call.node) ? call.node.openingElement : call.node;
  const args = isJsxOpeningLikeElement(element)
    ? [element.attributes]
    : [...((element as CallExpression).arguments ?? [])];
  const signatures = signaturesOf(call, typed);
  return args.flatMap((node, index) => {
    if (keysOf(node).length === 0) return [];
    const types = signatures.map((one) => checker.getNonNullableType(checker.getParameterType(one, index)));
    // The compiler adds attributes of its own, such as `key`.
    const own = isJsxAttributes(node) ? typesExpectedOf(typed, node) : [];
    return { node, expected: [...own, ...types.flatMap((type) => (type.isUnionType() ? type.getTypes() : type))] };
  });
}

/** The compiler never checks an attribute with a dash in its name. */
function keysOf(holder: Node): Node[] {
  if (!isObjectLiteralExpression(holder) && !isJsxAttributes(holder)) return [];
  return [...holder.properties]
    .flatMap((property): Node[] => ('name' in property && property.name ? [property.name as Node] : []))
    .filter((key) => isStringLiteral(key) || (isIdentifier(key) && !key.text.includes('-')));
}

/** A type with no members or with an index signature, or one yet to be inferred, takes any key. */
export function refuses({ checker }: TypedProgram, types: readonly Type[], key: string): boolean {
  const objects = types.filter(({ flags }) => (flags & TypeFlags.Primitive) === 0);
  const lacks = (type: Type): boolean =>
    (type.flags & TypeFlags.Instantiable) === 0 &&
    !checker.getPropertyOfType(type, key) &&
    checker.getIndexInfosOfType(type).length === 0 &&
    (checker.getPropertiesOfType(type).length > 0 || checker.getSignaturesOfType(type, SignatureKind.Call).length > 0);
  return objects.length > 0 && objects.every(lacks);
}
