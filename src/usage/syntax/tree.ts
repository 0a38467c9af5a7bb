import type { Node } from '@babel/types';
import type { Position } from '../module-references.ts';

/** A node with its place in the tree. */
export interface Path<N extends Node = Node> {
  node: N;
  parent: Path | null;
  /** The parent's field that holds the node. */
  key: string;
}

/** Visits every node, parents first. It keeps its own stack, since generated code nests deeply. */
export function walk(root: Node, visit: (path: Path) => void): void {
  const pending: Path[] = [{ node: root, parent: null, key: '' }];
  for (let path = pending.pop(); path; path = pending.pop()) {
    visit(path);
    const fields = path.node as unknown as Record<string, unknown>;
    for (const key in fields) {
      const value = fields[key];
      if (typeof value !== 'object' || key === 'loc') continue;
      if (isNode(value)) pending.push({ node: value, parent: path, key });
      else if (Array.isArray(value))
        for (const node of value) if (isNode(node)) pending.push({ node, parent: path, key });
    }
  }
}

function isNode(value: unknown): value is Node {
  return typeof value === 'object' && value !== null && 'type' in value;
}

export function closest(path: Path | null, matches: (path: Path) => boolean): Path | null {
  let current = path;
  while (current && !matches(current)) current = current.parent;
  return current;
}

export function positionOf({ loc }: Node): Position {
  return { line: loc?.start.line ?? 1, column: (loc?.start.column ?? 0) + 1 };
}

/** The text of a string, or of a template with nothing in it to fill. */
export function constantText(node: Node | null | undefined): string | null {
  if (node?.type === 'StringLiteral') return node.value;
  return node?.type === 'TemplateLiteral' && node.expressions.length === 0
    ? (node.quasis[0]?.value.cooked ?? null)
    : null;
}

/** The name that a key or a member stands for, where the syntax alone says so. */
export function keyName(key: Node, computed: boolean = false): string | null {
  return !computed && (key.type === 'Identifier' || key.type === 'JSXIdentifier') ? key.name : constantText(key);
}

/** `name` for both `name(…)` and `object.name(…)`. */
export function calleeName(callee: Node): string | null {
  return callee.type === 'MemberExpression' ? keyName(callee.property, callee.computed) : keyName(callee);
}

const FUNCTIONS = new Set([
  'FunctionDeclaration',
  'FunctionExpression',
  'ArrowFunctionExpression',
  'ObjectMethod',
  'ClassMethod',
  'ClassPrivateMethod',
]);

export function isFunction(node: Node): boolean {
  return FUNCTIONS.has(node.type);
}

/** `(function () {})()`, also through `call` or `apply`, as bundles wrap their code. */
export function isCalledAtOnce(path: Path): boolean {
  const { node, parent, key } = path;
  if (('async' in node && node.async) || ('generator' in node && node.generator)) return false;
  const isThroughMethod = key === 'object' && parent && /^(?:call|apply)$/.test(calleeName(parent.node) ?? '');
  return (isThroughMethod ? parent.key : key) === 'callee';
}
