import type { Node } from '@babel/types';
import { type Path, closest, isFunction } from '../../usage/syntax/tree.ts';

const NAMES: Partial<Record<Node['type'], string>> = {
  OptionalMemberExpression: '`?.`',
  OptionalCallExpression: '`?.`',
  ExportNamespaceSpecifier: '`export * as`',
  ClassProperty: 'a class field',
  ClassPrivateProperty: 'a private field',
  ClassPrivateMethod: 'a private method',
  StaticBlock: 'a static block',
  ImportAttribute: 'an import attribute',
};
const OPERATORS = ['??', '??=', '||=', '&&='];

/** Names a node if it is syntax that came after ES2019, other than `import()` and BigInt. */
export function lateSyntaxAt(path: Path): string | undefined {
  const { node } = path;
  switch (node.type) {
    case 'LogicalExpression':
    case 'AssignmentExpression':
      return OPERATORS.includes(node.operator) ? `\`${node.operator}\`` : undefined;
    case 'MetaProperty':
      return node.meta.name === 'import' ? '`import.meta`' : undefined;
    case 'NumericLiteral':
      return String(node.extra?.raw).includes('_') ? 'a number with `_`' : undefined;
    case 'RegExpLiteral':
      return /[dv]/.test(node.flags) ? `a regular expression with the flags ${node.flags}` : undefined;
    case 'AwaitExpression':
      return closest(path, (one) => isFunction(one.node)) ? undefined : 'a top-level `await`';
    default:
      return NAMES[node.type];
  }
}
