import type { Node } from '@babel/types';
import { isFunction, keyName } from '../../../usage/syntax/tree.ts';
import { type SourceFile, nodesIn, textOf } from '../syntax/source-file.ts';
import { type Definition, implementationOf } from './definitions.ts';

/** The value that a function's own code gives a parameter that was left out, as the package writes it. */
export function fallbackOf(
  name: string,
  { file, value }: Pick<Definition, 'file' | 'value'>,
  depth: number = 0,
): string | null {
  for (const { node, parent } of name ? nodesIn(file, value.node) : []) {
    if (node.type !== 'AssignmentExpression' || keyName(node.left) !== name) continue;
    const { right, operator } = node;
    const statement = parent?.parent?.node.type === 'BlockStatement' ? parent.parent.parent : parent?.parent;
    const guard = statement?.node.type === 'IfStatement' ? statement.node : null;
    const isKept = right.type === 'LogicalExpression' && right.operator !== '&&' && keyName(right.left) === name;
    if (operator === '||=' || operator === '??=') return textOf(file, right);
    if (isKept) return textOf(file, right.right);
    if (guard) {
      if (!guard.alternate && testsAbsence(file, guard.test, name)) return textOf(file, right);
      continue;
    }
    if (right.type === 'ConditionalExpression') {
      const isAbsent = testsAbsence(file, right.test, name);
      return isAbsent === null ? null : textOf(file, isAbsent ? right.consequent : right.alternate);
    }
    // As in `unit = checked(unit)`, where the helper fills it in.
    if (right.type !== 'CallExpression' || keyName(right.arguments[0] ?? right) !== name || depth > 0) return null;
    const helper = implementationOf({ file, value: { node: right.callee, parent, key: 'callee' } });
    const [first] = isFunction(helper.node) ? (helper.node as { params: Node[] }).params : [];
    if (first?.type === 'AssignmentPattern') return textOf(file, first.right);
    return first ? fallbackOf(keyName(first) ?? '', { file, value: helper }, depth + 1) : null;
  }
  return null;
}

/** True for a test that holds where the parameter is missing, false for its opposite, and null for any other. */
function testsAbsence(file: SourceFile, test: Node, name: string): boolean | null {
  const text = textOf(file, test).replace(/\s/g, '').replaceAll('"', "'");
  const absent = [`${name}===undefined`, `${name}===void0`, `${name}==null`, `typeof${name}==='undefined'`];
  if (text === `!${name}` || absent.includes(text)) return true;
  return text === name || absent.includes(text.replace('!=', '==')) ? false : null;
}
