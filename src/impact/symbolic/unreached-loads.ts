import type { Identifier, Node } from '@babel/types';
import { indexed } from '../../usage/syntax/scopes.ts';
import { closest, constantText } from '../../usage/syntax/tree.ts';
import { isInType, isTypeOnly } from '../../usage/syntax/type-imports.ts';
import type { Machine } from './machine.ts';
import type { ModuleHost } from './modules.ts';
import { readCell } from './properties.ts';
import type { Scope } from './scope.ts';
import { Deferred } from './values.ts';

/**
 * Makes the loads of targets that no followed code has asked for. The compiler would call their lines checked, and it
 * does not know whether Node can load a module.
 */
export function loadUnreached(m: Machine, host: ModuleHost, scope: Scope): void {
  const { source } = scope;
  const isTarget = (node: Node): boolean => host.targetOf(source, constantText(node) ?? '.') !== undefined;
  const imported = source.program.body
    .flatMap((node) => namesImportedBy(node, isTarget))
    .filter(({ name }) => scope.find(name)?.content instanceof Deferred);
  if (imported.length === 0 && !source.text.includes('import(')) return;

  const { scopes, paths } = indexed(source.program);
  for (const [node, path] of paths) {
    if (node.type === 'Identifier' && imported.includes(node)) {
      const [binding, cell] = [scopes.bindingOf(node, path), scope.find(node.name)];
      if (binding && cell && !scopes.referencesTo(binding).every(isInType)) readCell(m, cell);
    } else if (node.type === 'ImportExpression' && !m.observer.loads.has(node.source) && isTarget(node.source)) {
      const load = (): unknown => m.evaluate(node, scope);
      if (closest(path, ({ key, parent }) => key === 'block' && parent?.node.type === 'TryStatement'))
        m.guarded(scope, load);
      else load();
    }
  }
}

function namesImportedBy(node: Node, isWanted: (specifier: Node) => boolean): Identifier[] {
  if (isTypeOnly(node)) return [];
  if (node.type === 'ImportDeclaration' && isWanted(node.source))
    return node.specifiers.flatMap((one) => (isTypeOnly(one) ? [] : one.local));
  const isRequired =
    node.type === 'TSImportEqualsDeclaration' &&
    'expression' in node.moduleReference &&
    isWanted(node.moduleReference.expression);
  return isRequired ? [node.id] : [];
}
