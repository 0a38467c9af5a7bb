import type { Node } from '@babel/types';
import { groupBy } from '../../host/collections.ts';
import { calleeName, closest, constantText, isFunction, keyName, walk } from '../../usage/syntax/tree.ts';
import { namesIn, parseConfig } from '../../usage/tooling/code-settings.ts';
import type { Literal, Setting } from '../../usage/tooling/settings.ts';
import { namesIn as boundIn } from '../symbolic/declarations.ts';

type Steps = Setting['path'];

/** Something that the file puts in a variable, or in a member of one. */
interface Write {
  names: Steps;
  value: Node;
}

/**
 * The first step of the path of a module's options, when they are written in the file but apm could not follow how they
 * are exported.
 */
export const ELSEWHERE = '(elsewhere)';

/** The keys that name a module beside its `options`. */
export const NAMES_MODULE = /^(?:loader|resolve|name)$/;

const MOST_SETTINGS = 20_000;

/**
 * Evaluates a part of a config whose syntax does not show its value, and returns false if it can't. `locals` are the
 * names that are not top-level variables.
 */
export type Compute = (node: Node, path: Steps, locals: string[]) => boolean;

/** The keys and values of what a config in code exports, on every branch and through the functions that wrap it. */
export function exportedSettings(text: string, format: string, compute: Compute): Setting[] {
  const { program, snippetAt } = parseConfig(text, format);
  const { writes, results, locals, carriers } = flowsIn(program);
  const settings: Setting[] = [];
  const following = new Set<string>();
  const unread = new Set(carriers);

  const add = (node: Node, path: Steps, value: Literal, isKey: boolean = false): void => {
    if (settings.length > MOST_SETTINGS) throw new RangeError('too many settings');
    settings.push({ ...snippetAt(node, typeof value === 'string' ? value : ''), path, isKey, value });
  };
  const addComputed = (node: Node, path: Steps): void => {
    if (!compute(node, path, locals)) add(node, path, { is: 'unknown' });
  };
  const readVariable = (name: string, node: Node, path: Steps): void => {
    const own = following.has(name) ? [] : (writes.get(name) ?? []);
    if (!own.some(({ names }) => names.length === 1)) addComputed(node, path);
    if (own.length === 0) return;
    following.add(name);
    for (const { names, value } of own) read(value, [...path, ...names.slice(1)]);
    following.delete(name);
  };
  const read = (node: Node, path: Steps): void => {
    const all = (nodes: Node[]): void => nodes.forEach((one) => read(one, path));
    unread.delete(node);
    // Only at the top level is a function read as its result, and a call as its arguments.
    const isAtTop = path.every((step) => typeof step === 'number');
    if (isAtTop && results.has(node)) return all(results.get(node) ?? []);
    switch (node.type) {
      case 'ObjectExpression':
        add(node, path, { is: 'object' });
        for (const property of node.properties) {
          const key = property.type === 'SpreadElement' ? null : keyName(property.key, property.computed);
          if (property.type === 'SpreadElement' || key === null) read(property, path);
          else {
            add(property.key, path, key, true);
            read(property.type === 'ObjectProperty' ? property.value : property, [...path, key]);
          }
        }
        return;
      case 'ArrayExpression':
        add(node, path, { is: 'array' });
        return node.elements.forEach(
          (item, index) => item && read(item, item.type === 'SpreadElement' ? path : [...path, index]),
        );
      case 'NumericLiteral':
      case 'BooleanLiteral':
        return add(node, path, node.value);
      case 'NullLiteral':
        return add(node, path, null);
      case 'Identifier':
        return node.name === 'undefined' ? undefined : readVariable(node.name, node, path);
      case 'ConditionalExpression':
        return all([node.consequent, node.alternate]);
      case 'LogicalExpression':
        return all(node.operator === '&&' ? [node.right] : [node.left, node.right]);
      case 'SpreadElement':
      case 'AwaitExpression':
        return all([node.argument]);
      case 'TSAsExpression':
      case 'TSSatisfiesExpression':
        return all([node.expression]);
      case 'CallExpression': {
        if (namesIn(node.callee).at(-1) === 'resolve' && /^(?:require|meta)$/.test(namesIn(node.callee)[0] ?? ''))
          return all(node.arguments.slice(0, 1));
        const isOwn = node.callee.type === 'Identifier' && writes.get(node.callee.name)?.some(isFunctionWrite);
        if (isAtTop && isOwn && node.arguments.length > 0) compute(node, path, locals);
        if (isAtTop && isOwn) return all([node.callee]);
        if (isAtTop && node.arguments.length > 0 && calleeName(node.callee) !== 'require') return all(node.arguments);
      }
    }
    const constant = constantText(node);
    return constant === null ? addComputed(node, path) : add(node, path, constant);
  };
  readVariable('exports', program, []);
  for (const node of unread) read(node, [ELSEWHERE, node.start ?? 0]);
  return settings;
}

function isFunctionWrite({ value }: Write): boolean {
  return isFunction(value);
}

/** `{ loader: name, options }` or `[name, {…}]`. */
function carriesOptions(node: Node): boolean {
  if (node.type === 'ArrayExpression') {
    const [first, second] = node.elements;
    const isName = first?.type === 'CallExpression' || constantText(first) !== null;
    return isName && /^(?:ObjectExpression|Identifier)$/.test(second?.type ?? '');
  }
  const keys = node.type === 'ObjectExpression' ? node.properties.map((one) => 'key' in one && keyName(one.key)) : [];
  return keys.includes('options') && keys.some((key) => key && NAMES_MODULE.test(key));
}

/** What each name is given, with the module's own value under `exports`, and what each function returns. */
function flowsIn(program: Node): {
  writes: Map<unknown, Write[]>;
  results: Map<Node, Node[]>;
  locals: string[];
  carriers: Node[];
} {
  const carriers: Node[] = [];
  const writes: Write[] = [];
  const results = new Map<Node, Node[]>();
  const locals: string[] = [];
  const write = (names: Steps, value: Node | null | undefined): void => {
    if (value) writes.unshift({ names: names[0] === 'module' ? names.slice(1) : names, value });
  };
  const returns = (owner: Node, value: Node): unknown => results.set(owner, [value, ...(results.get(owner) ?? [])]);
  walk(program, (at) => {
    const { node } = at;
    if (carriesOptions(node)) carriers.push(node);
    if ('params' in node) locals.push(...node.params.flatMap(boundIn));
    if (node.type === 'VariableDeclarator' && closest(at, (outer) => outer.node.type === 'BlockStatement'))
      locals.push(...boundIn(node.id));
    if (node.type === 'VariableDeclarator') write(namesIn(node.id), node.init);
    else if (node.type === 'FunctionDeclaration' && node.id) write([node.id.name], node);
    else if (node.type === 'AssignmentExpression') write(namesIn(node.left), node.right);
    else if (node.type === 'ExportDefaultDeclaration') write(['exports'], node.declaration);
    else if (node.type === 'TSExportAssignment') write(['exports'], node.expression);
    else if (node.type === 'ArrowFunctionExpression' && node.body.type !== 'BlockStatement') returns(node, node.body);
    else if (node.type === 'ReturnStatement' && node.argument)
      returns(closest(at, (outer) => isFunction(outer.node))?.node ?? program, node.argument);
    else if (node.type === 'CallExpression') {
      const callee = namesIn(node.callee);
      const [first, ...others] = node.arguments;
      if (/^(?:push|unshift)$/.test(callee.at(-1) ?? ''))
        for (const item of node.arguments) write([...callee.slice(0, -1), 0], item);
      if (callee.join('.') === 'Object.assign' && first) for (const source of others) write(namesIn(first), source);
    }
  });
  return { writes: groupBy(writes, ({ names }) => names[0]), results, locals, carriers };
}
