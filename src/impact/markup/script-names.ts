import type { Program } from '@babel/types';
import { walk } from '../../usage/syntax/tree.ts';

/** What a component's script declares for its markup. A `fixed` name is an import, a function, a class or an enum. */
export function topLevelNames({ body }: Program): Map<string, 'fixed' | 'variable'> {
  const names = new Map<string, 'fixed' | 'variable'>();
  for (const statement of body) {
    const node = statement.type === 'ExportNamedDeclaration' ? statement.declaration : statement;
    if (node?.type === 'ImportDeclaration' && node.importKind !== 'type')
      for (const { local } of node.specifiers) names.set(local.name, 'fixed');
    else if (node?.type === 'VariableDeclaration')
      for (const { id } of node.declarations)
        walk(id, ({ node: inner, key, parent }) => {
          const isBound = /^(?:value|elements|argument|left)$/.test(key ?? '') || !parent;
          if (inner.type === 'Identifier' && isBound) names.set(inner.name, 'variable');
        });
    else if (
      node &&
      /^(?:Function|Class|TSEnum)Declaration$/.test(node.type) &&
      'id' in node &&
      node.id?.type === 'Identifier'
    )
      names.set(node.id.name, 'fixed');
  }
  return names;
}
