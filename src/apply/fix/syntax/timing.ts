import type { Node } from '@babel/types';
import { isTypeScriptFile } from '../../../usage/analyzers.ts';
import { type Path, calleeName, closest, isFunction } from '../../../usage/syntax/tree.ts';
import { type SourceFile, endOf, nodesIn, startOf } from './source-file.ts';
import { isWritten } from './uses.ts';

/** Whether `await` is allowed here. At the top level, the file must be known to load as an ES module. */
export function canAwait(file: SourceFile, path: Path): boolean {
  const scopeOf = (from: Path): Path | null =>
    closest(from.parent, ({ node }) => isFunction(node) || /^(?:ClassBody|TSModuleBlock)$/.test(node.type));
  const scope = scopeOf(path);
  if (scope)
    return (
      'async' in scope.node && scope.node.async === true && closest(path, (one) => one.parent === scope)?.key === 'body'
    );
  const isEntry =
    !file.paths.some(({ node }) => node.type.startsWith('Export')) &&
    file.paths.some(({ node }) => node.type === 'ImportDeclaration');
  return (
    /\.m[jt]s$/.test(file.path) ||
    (isEntry && isTypeScriptFile(file.path)) ||
    file.paths.some((one) => one.node.type === 'AwaitExpression' && !scopeOf(one))
  );
}

export function waitsIn(file: SourceFile, nodes: Node[]): boolean {
  return nodes.some((node) => nodesIn(file, node).some((one) => /^(?:Await|Yield)Expression$/.test(one.node.type)));
}

/** Why other code may run at the wrong time, once this place waits. */
export function doubtOnWaiting(file: SourceFile, path: Path): string | undefined {
  const scope = closest(path, ({ node }) => isFunction(node));
  const sum = closest(path, ({ node }) => node === scope?.node || node.type === 'AssignmentExpression')?.node;
  if (sum?.type === 'AssignmentExpression' && sum.operator !== '=')
    return 'The variable is read before the wait, and other code may change it meanwhile.';
  if (!scope || waitsIn(file, [scope.node])) return undefined;
  const holder = scope.parent?.node.type === 'VariableDeclarator' ? scope.parent.node : scope.node;
  const binding =
    'id' in holder && holder.id?.type === 'Identifier' && file.scopes.bindingOf(holder.id, scope.parent ?? scope);
  const isDropped = ({ key, parent }: Path): boolean =>
    key === 'arguments' && parent?.node.type === 'CallExpression' && calleeName(parent.node.callee) === 'forEach';
  return [scope, ...(binding ? file.scopes.referencesTo(binding) : [])].some(isDropped)
    ? 'forEach does not wait for this function, which ran to its end at once.'
    : undefined;
}

/** Why a callback may have to run before its call returns. */
export function doubtOnDeferring(file: SourceFile, call: Path, callback: Node): string | undefined {
  const scopeOf = (path: Path): Node | undefined => closest(path, ({ node }) => isFunction(node))?.node;
  const isReadNext = (one: Path): boolean => startOf(one.node) >= endOf(call.node) && scopeOf(one) === scopeOf(call);
  const isNeeded = nodesIn(file, callback).some((path) => {
    const binding = path.node.type === 'Identifier' && isWritten(path) && file.scopes.bindingOf(path.node, path);
    return binding && file.scopes.referencesTo(binding).some(isReadNext);
  });
  return isNeeded ? 'The code below reads what the callback sets, and that now runs later.' : undefined;
}
