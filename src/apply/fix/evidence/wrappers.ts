import type { Node } from '@babel/types';
import { calleeName, isFunction, keyName } from '../../../usage/syntax/tree.ts';
import { type SourceFile, nodesIn, textOf } from '../syntax/source-file.ts';
import { type Definition, implementationOf } from './definitions.ts';
import type { BothVersions } from './destinations.ts';
import { fingerprintOf, kinshipOf } from './likeness.ts';

/**
 * Whether a statement can't affect the function's result: a warning, a flag that records the warning, or a variable
 * whose value involves no call.
 */
export function isAside(file: SourceFile, node: Node): boolean {
  if (node.type === 'ExpressionStatement') return isAside(file, node.expression);
  if (node.type === 'BlockStatement') return node.body.every((one) => isAside(file, one));
  if (node.type === 'IfStatement') return isAside(file, node.consequent) && !node.alternate;
  if (node.type === 'LogicalExpression') return isAside(file, node.right);
  const text = textOf(file, node);
  if (node.type === 'AssignmentExpression') return /^[\w$.]*(?:warn|deprecat)[\w$.]* = (?:true|!0)$/i.test(text);
  if (node.type === 'VariableDeclaration') return !/[\w$)\]]\(|\+\+|--|\bnew /.test(text.replace(/(['"]).*?\1/g, ''));
  return node.type === 'CallExpression' && /deprecat|^(?:\w+\.)?(?:emit)?warn/i.test(text);
}

/** Where the old version had both names: whether `old` only wraps the other and adds something, or has code of its own. */
export function rivalryOf(old: Definition[], name: string, { before }: BothVersions): 'adds' | 'own-code' | null {
  for (const one of old.filter((each) => isFunction(implementationOf(each).node))) {
    const isOther = (each: Definition): boolean => each.name === name && each.owner === one.owner && !each.isType;
    const other = before.code.siblingsOf(one).findLast(isOther) ?? before.code.named(name).find(isOther);
    if (other && (kinshipOf([one], [other]) === 'same' || passesOn(other, one.name))) continue;
    if (passesOn(one, name)) continue;
    const calls = nodesIn(one.file, implementationOf(one).node).some(({ node }) => calledBy(node) === name);
    if (calls && before.code.named(name).length > 0) return 'adds';
    if (other && fingerprintOf(other).length > 0) return 'own-code';
  }
  return null;
}

/** All that it does is to call `name` with its own arguments. */
export function passesOn(definition: Definition, name: string): boolean {
  const { file } = definition;
  const { node } = implementationOf(definition);
  if (!isFunction(node)) return false;
  const { body, params } = node as { body: Node; params: Node[] };
  // A compiler gathers a rest parameter in a loop.
  const isGathering = (one: Node): boolean => one.type === 'ForStatement' && textOf(file, one).includes('arguments');
  const [only, more] =
    body.type === 'BlockStatement' ? body.body.filter((one) => !isAside(file, one) && !isGathering(one)) : [body];
  const result =
    only?.type === 'ReturnStatement' ? only.argument : only?.type === 'ExpressionStatement' ? only.expression : only;
  const call = result?.type === 'AwaitExpression' ? result.argument : result;
  if (more || call?.type !== 'CallExpression' || calledBy(call) !== name) return false;
  const how = calleeName(call.callee);
  const given = call.arguments.slice(how === 'call' ? 1 : 0).map((one) => textOf(file, one));
  const own = params.map((one) =>
    one.type === 'AssignmentPattern' && textOf(file, one.right) === '{}' ? keyName(one.left) : textOf(file, one),
  );
  return how === 'apply'
    ? /^(?:arguments|args)$/.test(given[1] ?? '')
    : [own.join(), '...arguments'].includes(given.join());
}

function calledBy(node: Node): string | null {
  if (node.type !== 'CallExpression') return null;
  const callee =
    node.callee.type === 'SequenceExpression' ? (node.callee.expressions.at(-1) ?? node.callee) : node.callee;
  const name = calleeName(callee);
  return callee.type === 'MemberExpression' && (name === 'call' || name === 'apply') ? calleeName(callee.object) : name;
}
