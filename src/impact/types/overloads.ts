import {
  type CallExpression,
  type NewExpression,
  type Node,
  isCallExpression,
  isNewExpression,
  isObjectLiteralExpression,
  isParameterDeclaration,
  isPropertyAccessExpression,
} from 'typescript/ast';
import { type Checker, type Diagnostic, type Signature, SignatureKind, type Type, TypeFlags } from 'typescript/sync';
import type { TypedProgram } from './typed-program.ts';

type Call = CallExpression | NewExpression;

const NO_OVERLOAD_MATCHES = 2769;
/** With more overloads than this, every compiler reports on the last one alone. */
const MOST_COMPARED = 3;

/**
 * Where compilers before TypeScript 7 put an error. If a call's overloads fail in different places, they point at the
 * call, and 7 points at what the last overload refuses. Only one of those may be the overload that was meant.
 */
export function classicPosition(typed: TypedProgram, file: string, error: Diagnostic): number {
  const call = error.code === NO_OVERLOAD_MATCHES ? callAround(typed.tokenAt(file, error.pos), error.pos) : undefined;
  if (!call || !overloadsDisagree(typed.checker, call, error.pos)) return error.pos;
  return (isPropertyAccessExpression(call.expression) ? call.expression.name : call.expression).getStart();
}

function callAround(node: Node | undefined, position: number): Call | undefined {
  if (!node) return undefined;
  const isCall = isCallExpression(node) || isNewExpression(node);
  return isCall && position >= node.expression.end ? node : callAround(node.parent, position);
}

/** Overloads fail in one place where they expect the same kinds of thing on the way to it. */
function overloadsDisagree(checker: Checker, call: Call, position: number): boolean {
  const args = [...(call.arguments ?? [])];
  const kind = isNewExpression(call) ? SignatureKind.Construct : SignatureKind.Call;
  const callee = checker.getTypeAtLocation(call.expression);
  const overloads = (callee ? checker.getSignaturesOfType(callee, kind) : []).filter((one) => takes(one, args.length));
  if (overloads.length > MOST_COMPARED) return false;
  const passed = args.filter((argument) => argument.getStart() < position);
  const expectations = overloads.map((overload) =>
    passed
      .map((argument, index) => natureOf(checker, checker.getParameterType(overload, index), keyAt(argument, position)))
      .join(),
  );
  return new Set(expectations).size > 1;
}

function takes(signature: Signature, count: number): boolean {
  const parameters = signature.getParameters().map(({ declarations }) => declarations[0]?.resolve());
  const required = parameters.filter(
    (one) => one && isParameterDeclaration(one) && !one.questionToken && !one.initializer && !one.dotDotDotToken,
  );
  return count >= required.length && (signature.hasRestParameter || count <= parameters.length);
}

function keyAt(argument: Node, position: number): string | undefined {
  const entry = isObjectLiteralExpression(argument)
    ? argument.properties.find(({ pos, end }) => pos <= position && position < end)
    : undefined;
  return entry && 'name' in entry ? entry.name.getText() : undefined;
}

function natureOf(checker: Checker, parameter: Type, key: string | undefined): string {
  const type = checker.getNonNullableType(parameter) ?? parameter;
  if (type.flags & TypeFlags.Primitive) return checker.typeToString(type);
  if (checker.getSignaturesOfType(type, SignatureKind.Call).length > 0) return 'function';
  return key !== undefined && checker.getPropertyOfType(type, key) ? 'object with the key' : 'object';
}
