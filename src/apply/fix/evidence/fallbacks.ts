import type { Node } from '@babel/types';
import { type Path, constantText, isFunction, keyName } from '../../../usage/syntax/tree.ts';
import { type SourceFile, nodesIn, textOf } from '../syntax/source-file.ts';
import { type Definition, implementationOf } from './definitions.ts';

/**
 * The value that a function's own code gives a parameter that was left out, as the package writes it. Only the first
 * assignment counts, and only if it always runs and nothing else depends on the parameter's absence.
 */
export function fallbackOf(
  name: string,
  { file, value }: Pick<Definition, 'file' | 'value'>,
  depth: number = 0,
): string | null {
  const first = nodesIn(file, value.node).find(
    ({ node }) => node.type === 'AssignmentExpression' && keyName(node.left) === name,
  );
  if (first?.node.type !== 'AssignmentExpression' || first.parent?.node.type !== 'ExpressionStatement') return null;
  const { right, operator } = first.node;
  const isAtTop = ({ parent }: Path): boolean => parent?.parent?.node === value.node;
  if (!isAtTop(first.parent)) {
    const { parent: around } = first.parent;
    const guard = around?.node.type === 'BlockStatement' && around.node.body.length === 1 ? around.parent : around;
    const isPlain = guard?.node.type === 'IfStatement' && !guard.node.alternate && isAtTop(guard);
    return isPlain && 'test' in guard.node && testsAbsence(file, guard.node.test as Node, name)
      ? textOf(file, right)
      : null;
  }
  if (operator === '||=' || operator === '??=') return textOf(file, right);
  if (right.type === 'LogicalExpression')
    return right.operator !== '&&' && keyName(right.left) === name ? textOf(file, right.right) : null;
  if (right.type === 'ConditionalExpression') {
    const isAbsent = testsAbsence(file, right.test, name);
    const [fallback, given] = isAbsent ? [right.consequent, right.alternate] : [right.alternate, right.consequent];
    // Once the fallback is passed, it goes the way of a given value, which must leave it as it is.
    const isLowerCase = constantText(fallback)?.toLowerCase() === constantText(fallback);
    const isKept = [name, isLowerCase && `${name}.toLowerCase()`].includes(textOf(file, given));
    return isAbsent !== null && isKept ? textOf(file, fallback) : null;
  }
  // As in `unit = checked(unit)`, where the helper fills it in.
  if (right.type !== 'CallExpression' || keyName(right.arguments[0] ?? right) !== name || depth > 0) return null;
  const helper = implementationOf({ file, value: { node: right.callee, parent: first, key: 'callee' } });
  const [parameter] = isFunction(helper.node) ? (helper.node as { params: Node[] }).params : [];
  if (parameter?.type === 'AssignmentPattern') return textOf(file, parameter.right);
  return parameter ? fallbackOf(keyName(parameter) ?? '', { file, value: helper }, depth + 1) : null;
}

/** True for a test that holds where the parameter is missing, false for its opposite, and null for any other. */
function testsAbsence(file: SourceFile, test: Node, name: string): boolean | null {
  const text = textOf(file, test).replace(/\s/g, '').replaceAll('"', "'");
  const absent = [`${name}===undefined`, `${name}===void0`, `${name}==null`, `typeof${name}==='undefined'`];
  if (text === `!${name}` || absent.includes(text)) return true;
  return text === name || absent.includes(text.replace('!=', '==')) ? false : null;
}
