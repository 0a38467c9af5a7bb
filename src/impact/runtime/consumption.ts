import type { Node } from '@babel/types';
import { remembered } from '../../host/collections.ts';
import { type Path, calleeName, closest, isFunction, keyName, walk } from '../../usage/syntax/tree.ts';
import type { Place } from '../symbolic/observe/observations.ts';
import type { Source } from '../symbolic/scope.ts';

/** What the project does with a value, where that leaves room for another kind of value. */
export type Consumption = 'awaited' | 'iterated' | 'iterated-async' | 'tested' | 'thrown' | 'exported' | 'other';

const COMBINES = /^(?:all|allSettled|race|any)$/;
const known = new WeakMap<Source, Map<Node, Path>>();

export function consumptionOf({ node, source }: Place): Consumption {
  const paths = remembered(known, source, () => {
    const all = new Map<Node, Path>();
    walk(source.program, (path) => all.set(path.node, path));
    return all;
  });
  const path = paths.get(node);
  const around = path?.parent?.node;
  if (!path || !around) return 'other';
  if (isAwaited(path, paths)) return 'awaited';
  if (around.type === 'ThrowStatement') return 'thrown';
  if (around.type === 'ExportDefaultDeclaration') return 'exported';
  if (around.type === 'ForOfStatement' && path.key === 'right') return around.await ? 'iterated-async' : 'iterated';
  if (around.type === 'SpreadElement' && path.parent?.parent?.node.type !== 'ObjectExpression') return 'iterated';
  return path.key === 'test' || (around.type === 'UnaryExpression' && around.operator === '!') ? 'tested' : 'other';
}

/** Whether it makes no difference if a promise stands here in place of its value. */
function isAwaited(path: Path, paths: Map<Node, Path>): boolean {
  const { parent, key } = path;
  if (!parent) return false;
  const { node } = parent;
  if (node.type === 'AwaitExpression') return true;
  if (node.type === 'ArrayExpression') return isCombined(parent);
  if (node.type === 'ReturnStatement' || (key === 'body' && isFunction(node))) {
    const scope = closest(parent, (one) => isFunction(one.node));
    if (!scope) return false;
    const taker = takerOf(scope);
    const isMapped = taker === 'map' && scope.parent !== null && isCombined(scope.parent);
    return ('async' in scope.node && scope.node.async === true) || taker === 'then' || isMapped;
  }
  if (node.type !== 'VariableDeclarator' || node.id.type !== 'Identifier') return false;
  const scope = closest(parent, (one) => isFunction(one.node) || one.parent === null);
  const isUse = (one: Path): boolean =>
    one.node !== node.id &&
    one.node.type === 'Identifier' &&
    keyName(one.node) === keyName(node.id) &&
    one.key !== 'property' &&
    closest(one, (outer) => outer === scope) !== null;
  const uses = [...paths.values()].filter(isUse);
  return (
    uses.length > 0 && uses.every((one) => one.parent?.node.type !== 'VariableDeclarator' && isAwaited(one, paths))
  );
}

/** The name of the function that it is an argument of. */
function takerOf({ key, parent }: Path): string | null {
  return key === 'arguments' && parent?.node.type === 'CallExpression' ? calleeName(parent.node.callee) : null;
}

function isCombined(list: Path): boolean {
  return COMBINES.test(takerOf(list) ?? '');
}
