import type { Function as FunctionNode, Node } from '@babel/types';
import { bodyOf } from './lazy-parse.ts';
import type { Source } from './scope.ts';

/** What a call of a function has to set up. */
interface Outline {
  parameters: FunctionNode['params'];
  body: FunctionNode['body'];
  variables: string[];
  usesArguments: boolean;
}

const NESTING = /(?<!Expression|Return)Statement$|^(?:Program|SwitchCase|CatchClause|ExportNamedDeclaration)$/;
const NESTED = [
  'body',
  'consequent',
  'alternate',
  'block',
  'handler',
  'finalizer',
  'cases',
  'init',
  'left',
  'declaration',
];

const outlines = new WeakMap<Node, Outline>();
const declared = new WeakMap<Node[], { name: string; node: Node }[]>();

export function outlineOf(node: FunctionNode, source: Source): Outline {
  let outline = outlines.get(node);
  if (outline) return outline;
  const code = node.type === 'ArrowFunctionExpression' ? '' : source.text.slice(node.start ?? 0, node.end ?? 0);
  const body = bodyOf(node, source);
  outline = {
    parameters: node.params.filter((one) => one.type !== 'Identifier' || one.name !== 'this'),
    body,
    variables: variablesIn(body),
    usesArguments: /\barguments\b/.test(code),
  };
  outlines.set(node, outline);
  return outline;
}

/** What a block's own statements declare, apart from `var`. */
export function declarationsIn(statements: Node[]): { name: string; node: Node }[] {
  let found = declared.get(statements);
  if (!found) declared.set(statements, (found = statements.flatMap(declarationsOf)));
  return found;
}

function declarationsOf(statement: Node): { name: string; node: Node }[] {
  if (!statement.type.endsWith('Declaration')) return [];
  const node = 'declaration' in statement && statement.declaration ? statement.declaration : statement;
  const isNamed = /^(?:Function|Class|TSEnum|TSModule)Declaration$/.test(node.type) && 'id' in node;
  const ids = node.type === 'VariableDeclaration' && node.kind !== 'var' ? node.declarations.map(({ id }) => id) : [];
  return (isNamed ? [node.id ?? null] : ids).flatMap(namesIn).map((name) => ({ name, node }));
}

/** The names that `var` declares anywhere in a function's body. */
export function variablesIn(node: Node): string[] {
  if (node.type === 'VariableDeclaration')
    return node.kind === 'var' ? node.declarations.flatMap(({ id }) => namesIn(id)) : [];
  if (!NESTING.test(node.type)) return [];
  const fields = node as unknown as Record<string, Node | Node[] | null | undefined>;
  const names: string[] = [];
  for (const field of NESTED) {
    const inner = fields[field];
    if (inner) for (const child of Array.isArray(inner) ? inner : [inner]) names.push(...variablesIn(child));
  }
  return names;
}

/** The names that a pattern binds. */
export function namesIn(pattern: Node | null): string[] {
  switch (pattern?.type) {
    case 'Identifier':
      return [pattern.name];
    case 'ObjectPattern':
      return pattern.properties.flatMap((one) => namesIn(one.type === 'RestElement' ? one : one.value));
    case 'ArrayPattern':
      return pattern.elements.flatMap(namesIn);
    case 'AssignmentPattern':
      return namesIn(pattern.left);
    case 'RestElement':
      return namesIn(pattern.argument);
    case 'TSParameterProperty':
      return namesIn(pattern.parameter);
    default:
      return [];
  }
}
