import {
  type Node,
  isCallExpression,
  isFunctionTypeNode,
  isJsxElement,
  isJsxSelfClosingElement,
  isNewExpression,
  isParameterDeclaration,
  isPropertyAccessExpression,
  isSpreadElement,
} from 'typescript/ast';
import { type Diagnostic, type Signature, SignatureKind } from 'typescript/sync';
import { groupBy, sortedBy } from '../../host/collections.ts';
import { TypeSources } from './type-sources.ts';
import type { TypedProgram } from './typed-program.ts';

/** Compiles some files again, with edited text for some package files. */
export type Recompile = (files: string[], edited: Map<string, string>) => readonly Diagnostic[];

interface Call {
  node: Node;
  /** The name that is called, or the tag. */
  name: Node;
  callee: Node;
  argumentCount?: number;
}

/** A call that no overload takes. */
interface Refusal {
  file: string;
  call: Call;
  /** The overloads that accept the call's number of arguments. */
  overloads: Node[];
  /** What the last of them refuses. */
  errors: [Diagnostic, ...Diagnostic[]];
}

export const NO_OVERLOAD_MATCHES = 2769;
/** The error codes for an argument that does not fit a function with one signature. */
const MISFITS = [2322, 2345, 2353, 2375, 2379, 2412, 2559, 2560, 2561, 2719, 2739, 2740, 2741, 2820];
/** With more overloads than this, every compiler reports on the last one alone. */
const MOST_COMPARED = 3;

/**
 * Moves overload errors to where compilers before TypeScript 7 report them. Version 7 reports on a call's last
 * overload, and older ones compare all overloads. So where the line could differ, each overload is compiled alone.
 */
export function classicErrors(errors: Diagnostic[], typed: TypedProgram, recompile: Recompile): Diagnostic[] {
  const refusals = refusalsAmong(errors, typed);
  const trials = [0, 1].map((index) => {
    const open = refusals.filter(({ overloads }) => index < overloads.length - 1);
    const hidden = new Set(open.flatMap(({ overloads }) => overloads.filter((_, other) => other !== index)));
    return open.length === 0 ? [] : recompile([...new Set(open.map(({ file }) => file))], without(hidden, typed));
  });
  const replaced = new Set(refusals.flatMap((refusal) => refusal.errors));
  return [
    ...errors.filter((error) => !replaced.has(error)),
    ...refusals.flatMap((refusal) => {
      const isOwn = (error: Diagnostic): boolean =>
        error.fileName === refusal.file &&
        MISFITS.includes(error.code) &&
        callOf(error, typed)?.node === refusal.call.node;
      const earlier = trials.slice(0, refusal.overloads.length - 1).map((trial) => trial.filter(isOwn));
      return earlier.some(({ length }) => length === 0) ? refusal.errors : weighed(refusal, earlier);
    }),
  ];
}

/**
 * Reports the overload with the fewest errors, or all of them if each has one. If their positions differ, the error
 * goes on the call.
 */
function weighed({ call, errors }: Refusal, earlier: Diagnostic[][]): Diagnostic {
  const all = [errors, ...earlier.toReversed()];
  const [fewest = errors] = all.toSorted((left, right) => left.length - right.length);
  const [first = errors[0], ...others] = all.some(({ length }) => length > 1) ? fewest : all.flat();
  const agree = others.every(({ pos, end }) => pos === first.pos && end === first.end);
  return agree ? first : { ...first, code: NO_OVERLOAD_MATCHES, pos: call.name.getStart(), end: call.name.end };
}

function refusalsAmong(errors: Diagnostic[], typed: TypedProgram): Refusal[] {
  const refused = errors.filter(({ code }) => code === NO_OVERLOAD_MATCHES);
  return [...groupBy(refused, (error) => callOf(error, typed)?.node).values()].flatMap((own) => {
    const call = callOf(own[0], typed);
    if (!call?.node.getSourceFile().text.slice(call.name.end, call.node.end).includes('\n')) return [];
    const overloads = overloadsOf(call, typed);
    return overloads.length > 1 ? [{ file: String(own[0].fileName), call, overloads, errors: own }] : [];
  });
}

/** Whether an error of `classicErrors` stands for the same refused call as one that the compiler gave. */
export function refuseOneCall(placed: Diagnostic, given: Diagnostic, typed: TypedProgram): boolean {
  const areRefusals = [placed, given].every(({ code }) => code === NO_OVERLOAD_MATCHES);
  if (!areRefusals || placed.fileName !== given.fileName) return false;
  return placed.pos === given.pos || placed.pos === callOf(given, typed)?.name.getStart();
}

export function callOf({ fileName, pos }: Diagnostic, typed: TypedProgram): Call | undefined {
  for (let node = typed.tokenAt(String(fileName), pos); node; node = node.parent) {
    if (isJsxElement(node) || isJsxSelfClosingElement(node)) {
      const { tagName } = isJsxElement(node) ? node.openingElement : node;
      if (pos >= tagName.getStart()) return { node, name: tagName, callee: tagName };
    } else if ((isCallExpression(node) || isNewExpression(node)) && pos >= node.expression.end) {
      const callee = node.expression;
      const name = isPropertyAccessExpression(callee) ? callee.name : callee;
      return { node, name, callee, argumentCount: node.arguments?.length ?? 0 };
    }
  }
  return undefined;
}

/** Empty if there are too many overloads, or if they can't be located in a package's text. */
function overloadsOf(call: Call, typed: TypedProgram): Node[] {
  const signatures = signaturesOf(call, typed);
  if (signatures.length > MOST_COMPARED) return [];
  const declarations = signatures.flatMap(({ declaration }) =>
    declaration && typed.packageOf(declaration) ? (declaration.resolve() ?? []) : [],
  );
  return new Set(declarations).size === signatures.length ? declarations : [];
}

/** The signatures that accept the call's number of arguments. */
export function signaturesOf({ node, callee, argumentCount }: Call, typed: TypedProgram): Signature[] {
  const type = typed.checker.getTypeAtLocation(callee);
  const ofKind = (kind: SignatureKind): readonly Signature[] => typed.checker.getSignaturesOfType(type, kind);
  const constructors = isCallExpression(node) ? [] : ofKind(SignatureKind.Construct);
  return (constructors.length > 0 ? constructors : ofKind(SignatureKind.Call)).filter(
    (signature) => argumentCount === undefined || takes(signature, argumentCount),
  );
}

function takes(signature: Signature, count: number): boolean {
  const parameters = signature.getParameters().map(({ declarations }) => declarations[0]?.resolve());
  const required = parameters.filter(
    (one) => one && isParameterDeclaration(one) && !one.questionToken && !one.initializer && !one.dotDotDotToken,
  );
  return count >= required.length && (signature.hasRestParameter || count <= parameters.length);
}

/**
 * Edits these overloads out of their files. A function type in an intersection becomes `unknown`, which has no effect
 * there.
 */
function without(declarations: Set<Node>, typed: TypedProgram): Map<string, string> {
  const edited = new Map<string, string>();
  for (const node of sortedBy(declarations, ({ pos }) => -pos)) {
    const { fileName, text: original } = node.getSourceFile();
    const path = typed.fileNamed(fileName);
    const text = edited.get(path) ?? original;
    edited.set(
      path,
      text.slice(0, node.getStart()) + (isFunctionTypeNode(node) ? 'unknown' : '') + text.slice(node.end),
    );
  }
  return edited;
}

/** Whether a member's owner comes from a call that spreads its arguments. The compiler then takes any overload. */
export function restsOnGuessedOverload({ parent }: Node, typed: TypedProgram): boolean {
  const { checker } = typed;
  const isGuess = (name: Node): true | undefined => {
    const callee = isPropertyAccessExpression(name.parent) && name.parent.name === name ? name.parent : name;
    const call = callee.parent;
    if (!isCallExpression(call) || call.expression !== callee || !call.arguments.some(isSpreadElement))
      return undefined;
    return checker.getSignaturesOfType(checker.getTypeAtLocation(callee), SignatureKind.Call).length > 1 || undefined;
  };
  return isPropertyAccessExpression(parent) && new TypeSources(typed).find([parent.expression], isGuess) === true;
}
