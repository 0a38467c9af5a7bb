import {
  type Node,
  isArrowFunction,
  isCallExpression,
  isFunctionExpression,
  isIdentifier,
  isMethodDeclaration,
  isNewExpression,
} from 'typescript/ast';
import { type Signature, SignatureKind, type Type, TypeFlags } from 'typescript/sync';
import { isTypeScriptFile } from '../../usage/analyzers.ts';
import type { Symptom } from '../detection.ts';
import type { Compilation } from './compilation.ts';
import { sourcePathOf } from './compiler.ts';
import { calleesAround } from './declarations.ts';
import { isNeeded } from './needs.ts';
import { childrenOf } from './type-sources.ts';
import type { TypedProgram } from './typed-program.ts';

/** A parameter of a function that is written in a call. */
interface Parameter {
  callback: Node;
  name: Node;
  index: number;
  callee: Node;
}

/**
 * Finds parameters that a JavaScript callback needs, and that a package's types no longer pass. The compiler does not
 * report extra parameters in JavaScript.
 */
export function lostParameters(compilation: Compilation): Symptom[] {
  const { programs, files } = compilation;
  return files
    .filter((file) => !isTypeScriptFile(file))
    .flatMap((file) => {
      const source = programs.after.program.getSourceFile(file);
      return source ? parametersIn(source).flatMap((one) => lossOf(compilation, file, one) ?? []) : [];
    });
}

function parametersIn(node: Node): Parameter[] {
  const inner = childrenOf(node).flatMap(parametersIn);
  if (!isArrowFunction(node) && !isFunctionExpression(node) && !isMethodDeclaration(node)) return inner;
  const [callee] = calleesAround(node.parent, 'function');
  const own = [...node.parameters].flatMap(({ name, initializer, dotDotDotToken }, index) =>
    callee && isIdentifier(name) && !initializer && !dotDotDotToken ? { callback: node, name, index, callee } : [],
  );
  return [...own, ...inner];
}

function lossOf({ workspace, programs }: Compilation, file: string, parameter: Parameter): Symptom | undefined {
  const { before, after } = programs;
  const { callback, name, index, callee } = parameter;
  const signatures = signaturesFor(after, callback);
  const declaration = signatures[0]?.declaration;
  const mover = workspace.moverOf(declaration && after.packageOf(declaration));
  if (!mover || mover.relation === 'above') return undefined;
  const isDropped = signatures.every((one) => !one.hasRestParameter && one.getParameters().length <= index);
  const type = after.checker.getTypeAtLocation(name);
  if (!isDropped && !isPlainObject(after, type)) return undefined;

  const symbol = after.checker.getSymbolAtLocation(name);
  const uses = (symbol ? after.checker.getReferencesToSymbolInFile(file, symbol) : [])
    .flatMap((handle) => handle.resolve() ?? [])
    .filter((use) => use.getStart() !== name.getStart());
  const failures = uses.filter((use) => (isDropped ? isNeeded(use) : isCalled(use)));
  // Any other use might check for `undefined`, or assign another value.
  if (failures.length === 0 || uses.some((use) => !isNeeded(use) && !isArgument(use))) return undefined;
  const today = before.tokenAt(file, name.getStart());
  const was = today && before.checker.getTypeAtLocation(today);
  const wasPassed = isDropped
    ? signaturesFor(before, today?.parent.parent).some((one) => one.getParameters().length > index)
    : was !== undefined && before.checker.getSignaturesOfType(was, SignatureKind.Call).length > 0;
  if (!wasPassed) return undefined;

  const source = sourcePathOf(file, after.mount);
  const path = callee.getText();
  const instead = isDropped ? 'they pass it nothing there' : 'they pass it an object that is no function';
  return {
    target: mover.target,
    level: 'breaking',
    basis: 'types',
    change: { kind: 'parameter-removed', name: name.getText(), owner: path, path, position: index + 1 },
    proof: `Today's types pass this function the argument ${index + 1} that it needs. In the new version, ${instead}.`,
    sites: [name, ...failures].map((node) => workspace.siteAt(source, node.getStart(), node.end)),
  };
}

function signaturesFor({ checker }: TypedProgram, callback: Node | undefined): Signature[] {
  if (!callback) return [];
  const isMethod = isMethodDeclaration(callback);
  const context = checker.getContextualType((isMethod ? callback.parent : callback) as never);
  const type =
    context && isMethod
      ? checker.getTypeOfPropertyOfType(checker.getNonNullableType(context), callback.name.getText())
      : context;
  const options = type?.isUnionType() ? type.getTypes() : type ? [type] : [];
  return options.flatMap((one) => checker.getSignaturesOfType(one, SignatureKind.Call));
}

function isPlainObject({ checker }: TypedProgram, type: Type): boolean {
  if (!(type.flags & TypeFlags.Object) || checker.getSignaturesOfType(type, SignatureKind.Call).length > 0)
    return false;
  // `Function` has no signature, and `{}` can be anything.
  const isEmpty = checker.getPropertiesOfType(type).length + checker.getIndexInfosOfType(type).length === 0;
  return !isEmpty && !checker.getPropertyOfType(type, 'apply');
}

function isCalled(use: Node): boolean {
  return isCallExpression(use.parent) && use.parent.expression === use;
}

function isArgument({ parent }: Node): boolean {
  return isCallExpression(parent) || isNewExpression(parent);
}
