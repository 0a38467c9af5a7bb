import type { CallExpression, Node } from '@babel/types';
import type { Binding, Scopes } from './scopes.ts';
import { type Path, calleeName, keyName } from './tree.ts';

/** Whether the call loads a module: Node's own `require`, or one that `createRequire` made, whatever its name. */
export function isRequireCall({ callee }: CallExpression, at: Path, scopes: Scopes): boolean {
  if (callee.type === 'MemberExpression') {
    const { object } = callee;
    const isModule = object.type === 'Identifier' && object.name === 'module';
    return isModule && calleeName(callee) === 'require' && !scopes.bindingOf(object, at);
  }
  if (callee.type !== 'Identifier') return makesRequire(callee, at, scopes);
  const binding = scopes.bindingOf(callee, at);
  if (!binding || isAmbient(binding)) return callee.name === 'require';
  const { declaration } = binding;
  return declaration.node.type === 'VariableDeclarator' && makesRequire(declaration.node.init, declaration, scopes);
}

function makesRequire(node: Node | null | undefined, at: Path, scopes: Scopes): boolean {
  if (node?.type !== 'CallExpression') return false;
  const { callee } = node;
  const origin = callee.type === 'Identifier' ? scopes.bindingOf(callee, at)?.declaration.node : undefined;
  return (origin?.type === 'ImportSpecifier' ? keyName(origin.imported) : calleeName(callee)) === 'createRequire';
}

/** `declare const require` only describes the real one. */
function isAmbient({ declaration: { node, parent } }: Binding): boolean {
  const statement = node.type === 'VariableDeclarator' ? parent?.node : node;
  return statement !== undefined && 'declare' in statement && statement.declare === true;
}
