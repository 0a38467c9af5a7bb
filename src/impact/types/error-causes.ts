import {
  type Node,
  SyntaxKind,
  isBinaryExpression,
  isBindingElement,
  isCallExpression,
  isIdentifier,
  isImportClause,
  isImportSpecifier,
  isJsxAttribute,
  isNewExpression,
  isPropertyAccessExpression,
  isStringLiteral,
} from 'typescript/ast';
import { type Diagnostic, type Type, TypeFlags } from 'typescript/sync';
import { packageNameOf } from '../../usage/module-references.ts';
import type { Change } from '../change.ts';
import type { Sides } from '../job.ts';
import { regionOf } from '../markup/component.ts';
import type { Mount } from '../mount/mount.ts';
import {
  type Declared,
  calleesAround,
  declaredAt,
  importNamed,
  optionAt,
  specifierOf,
  typeDeclaredAt,
} from './declarations.ts';
import type { TypedProgram } from './typed-program.ts';

export type ErrorKind =
  'module' | 'format' | 'untyped' | 'export' | 'member' | 'option' | 'global' | 'call' | 'follow-on' | 'type';

/** What a new compiler error is about. */
export interface ErrorCause {
  kind: ErrorKind;
  symbol: string | null;
  /** The packages that it may come from, likeliest first. */
  packages: string[];
  declared: Sides<Declared | undefined>;
  /** The other places in the file that use a name whose import broke. */
  references: Node[];
  /** The specifier, where it is about an import of a package. */
  module?: string;
  /** What takes an option. */
  owner?: string;
}

const CODES: [ErrorKind, number[]][] = [
  ['module', [2306, 2307, 2732, 2792, 2882]],
  ['format', [1471, 1479, 1541, 1542]],
  ['untyped', [7016]],
  ['export', [1192, 2305, 2459, 2460, 2613, 2614, 2724]],
  ['member', [2339, 2551, 2576, 2694]],
  ['option', [2353, 2561]],
  ['global', [2304, 2503, 2552, 2580, 2582, 2591, 2593, 2833]],
  ['call', [2348, 2349, 2351]],
  // Errors that appear when a value has silently become `any`.
  ['follow-on', [2347, 2578, 2683, 4112, 4113, 7005, 7006, 7019, 7022, 7026, 7031, 7034]],
];
const KINDS = new Map(CODES.flatMap(([kind, codes]) => codes.map((code) => [code, kind] as const)));

const UNFIT_ARGUMENT = 2345;
/** With those for a type of optional members, and for overloads. */
const UNFIT_VALUES = [UNFIT_ARGUMENT, 2559, 2769];
const UNFIT_PROPERTY = [2200, 2326];
const VAGUE_OWNER = /on type '(?:unknown|never|object|Object|\{\})'/;

export function kindOf({ code }: Diagnostic): ErrorKind {
  return KINDS.get(code) ?? 'type';
}

/** Removes this machine's paths from a compiler message, including paths that the compiler cut short. */
export function portable(text: string, mount: Mount): string {
  return mount.withoutLocations(text).replace(/import\("[^"'\n]*\.\.\.(?=')/g, 'import(...');
}

/** An error that is known only by the compiler's words, and is traced to no declaration. */
export function untracedError(code: number, message: string): Change {
  return { kind: 'type-changed', name: null, owner: null, code, slot: null, isRedeclared: false, message, types: [] };
}

/** The innermost of the reasons that the compiler gives for an error. */
export function rootOf(error: Diagnostic): Diagnostic {
  const reason = error.messageChain?.at(-1);
  return reason ? rootOf(reason) : error;
}

/** The innermost property that an error's reasons call incompatible. */
export function unfitKeyOf(error: Diagnostic): string | undefined {
  const reason = error.messageChain?.at(-1);
  const own = UNFIT_PROPERTY.includes(error.code) ? /([\w$]+)'/.exec(error.text)?.[1] : undefined;
  return (reason && unfitKeyOf(reason)) ?? own;
}

export function causeOf(error: Diagnostic, file: string, programs: Sides<TypedProgram>): ErrorCause {
  const tokenOn = (typed: TypedProgram): Node | undefined => typed.tokenAt(file, error.pos);
  const token = tokenOn(programs.after);
  const isImported = kindOf(error) === 'global' && token && importNamed(programs.after, token);
  const kind = isImported ? 'type' : isUnknownKey(error, token) ? 'option' : kindOf(error);
  const cause: ErrorCause = {
    kind,
    symbol: null,
    packages: [],
    declared: { before: undefined, after: undefined },
    references: [],
  };
  if (!token) return cause;
  if (kind === 'follow-on') {
    const callee = declaredAt(programs.before, calleesAround(tokenOn(programs.before))[0]);
    return callee ? { ...cause, symbol: callee.name, packages: [callee.packageName] } : cause;
  }

  if (isStringLiteral(token) && ['module', 'format', 'untyped'].includes(kind)) {
    return { ...cause, symbol: token.text, module: token.text, packages: [packageNameOf(token.text) ?? ''] };
  }
  if (['export', 'member', 'global'].includes(kind)) {
    const before = declaredAt(programs.before, tokenOn(programs.before));
    const module = importedModule(token);
    const { parent } = token;
    const owner = isPropertyAccessExpression(parent)
      ? parent.expression
      : isBindingElement(parent)
        ? parent.parent
        : undefined;
    return {
      ...cause,
      symbol: isImportClause(token.parent) ? 'default' : token.getText(),
      module,
      packages: [
        packageNameOf(module ?? '') ?? undefined,
        before?.packageName,
        typeDeclaredAt(programs.after, owner)?.packageName,
      ].filter((name) => name !== undefined),
      declared: { before, after: undefined },
      references: referencesTo(programs.after, file, token),
    };
  }

  const sides = [programs.before, programs.after];
  const inner = sides.map((typed) => subjectOf(typed, tokenOn(typed), error));
  const outer = error.code === UNFIT_ARGUMENT ? sides.map((typed) => takerOf(typed, tokenOn(typed), error)) : [];
  // In `cut(measure())` either function may be the one that changed.
  const [before, after] = [inner, outer].find(([was, now]) => was?.text !== now?.text) ?? inner;
  const packages = [after?.packageName, before?.packageName].filter((name) => name !== undefined);
  if (kind === 'option' && (isIdentifier(token) || isStringLiteral(token))) {
    const option = optionAt(programs.before, tokenOn(programs.before));
    return {
      ...cause,
      symbol: token.text,
      packages: [...(option ? [option.packageName] : []), ...packages],
      declared: { before: option, after: undefined },
      owner: option?.owner ?? declaredAt(programs.before, calleesAround(tokenOn(programs.before))[0])?.name,
    };
  }
  const symbol = isImported ? token.getText() : ((after ?? before)?.name ?? null);
  return { ...cause, kind: kind === 'call' ? kind : 'type', symbol, packages, declared: { before, after } };
}

/** The declaration that a type error is about: that of the last name in its span, or else of the enclosing call. */
function subjectOf(typed: TypedProgram, token: Node | undefined, error: Diagnostic): Declared | undefined {
  const last = token && typed.tokenAt(token.getSourceFile().fileName, error.end - 1);
  const [callee] = calleesAround(token);
  const prop = regionOf(typed.mount, error.fileName, error.pos) === 'markup' ? optionAt(typed, token) : undefined;
  return prop ?? declaredAt(typed, last) ?? declaredAt(typed, callee) ?? typeDeclaredAt(typed, token);
}

/** The function that is given the argument which an error covers. */
function takerOf(typed: TypedProgram, token: Node | undefined, { pos }: Diagnostic): Declared | undefined {
  const callee = calleesAround(token).find((one) => one.getStart() < pos);
  return declaredAt(typed, callee);
}

/** Whether an error is on a primitive or a new instance, which is given to a function that no package declares. */
export function isPlainArgumentElsewhere(error: Diagnostic, typed: TypedProgram): boolean {
  const token = typed.tokenAt(String(error.fileName), error.pos);
  let node = token;
  while (node && node.end < error.end) node = node.parent;
  if (!node || !UNFIT_VALUES.includes(error.code) || takerOf(typed, token, error)) return false;
  const isArgument = (isCallExpression(node.parent) || isNewExpression(node.parent)) && node.parent.expression !== node;
  const primitive = TypeFlags.StringLike | TypeFlags.NumberLike | TypeFlags.BooleanLike;
  return isArgument && (isNewExpression(node) || (typed.checker.getTypeAtLocation(node).flags & primitive) !== 0);
}

/**
 * Decides what a missing-member error means in unchecked JavaScript. `lost`: today's types have the member and the new
 * ones don't. `absent`: today's types don't have it either.
 */
export function fateOfMember(
  error: Diagnostic,
  file: string,
  programs: Sides<TypedProgram>,
): 'lost' | 'absent' | 'open' {
  const { before, after } = programs;
  const token = after.tokenAt(file, error.pos);
  if (token && isPropertyAccessExpression(token.parent)) {
    const type = after.checker.getTypeAtLocation(token.parent.expression);
    const mayHaveIt = (one: Type): boolean => after.checker.getPropertyOfType(one, token.getText()) !== undefined;
    if (VAGUE_OWNER.test(error.text) || (type.isUnionType() && type.getTypes().some(mayHaveIt))) return 'open';
  }
  const today = before.tokenAt(file, error.pos);
  if (today && before.checker.getSymbolAtLocation(today)) return 'lost';
  // JavaScript may give any object a member of its own.
  const outer = token?.parent.parent;
  const isSet =
    outer &&
    isBinaryExpression(outer) &&
    outer.operatorToken.kind === SyntaxKind.EqualsToken &&
    outer.left === token.parent;
  return isSet ? 'open' : 'absent';
}

/** For attributes and overloads, only the innermost reason says that a key is unknown. */
function isUnknownKey(error: Diagnostic, token: Node | undefined): boolean {
  const root = rootOf(error);
  if (!token || kindOf(root) !== (isJsxAttribute(token.parent) ? 'member' : 'option')) return false;
  return root.text.includes(`'${token.getText()}'`);
}

function importedModule(node: Node): string | undefined {
  const specifier = specifierOf(node);
  return specifier && isStringLiteral(specifier) && packageNameOf(specifier.text) ? specifier.text : undefined;
}

function referencesTo({ checker }: TypedProgram, file: string, { parent }: Node): Node[] {
  // If only the default export is gone, only the import has to change.
  const name = isImportSpecifier(parent) || isBindingElement(parent) ? parent.name : undefined;
  const symbol = name && checker.getSymbolAtLocation(name);
  const references = symbol ? checker.getReferencesToSymbolInFile(file, symbol) : [];
  return references.flatMap((handle) => handle.resolve() ?? []);
}
