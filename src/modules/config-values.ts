import { posix } from 'node:path';
import { parse } from '@babel/parser';
import type { Node } from '@babel/types';
import { remembered } from '../host/collections.ts';
import { objectOf } from '../host/json.ts';

/** A regular expression from a config. It is only read as text, and never run. */
export class Pattern {
  readonly source: string;

  constructor(source: string) {
    this.source = source;
  }
}

interface Place {
  file: string;
  /** Where the tool is started. */
  home: string;
}

/**
 * The values that a config gives to some keys, at any depth. A key can be set in an object, by an assignment, or by
 * calling a function of that name. Literals, constants and the usual ways to build a path are evaluated, and anything
 * else is undefined.
 */
export function valuesUnder(code: string, keys: string[], place: Place): Map<string, unknown[]> {
  const nodes = nodesOf(code);
  const constants = new Map<string, Node>();
  for (const node of nodes) {
    if (node.type === 'VariableDeclarator' && node.init) constants.set(nameOf(node.id), node.init);
    if (node.type === 'FunctionDeclaration' && node.id) constants.set(node.id.name, node);
  }
  const valueOf = evaluator(constants, place);
  const found = new Map<string, unknown[]>();
  const add = (key: string, value: () => unknown): void => {
    if (keys.includes(key)) remembered(found, key, () => []).push(value());
  };
  for (const node of nodes) {
    if (node.type === 'ObjectProperty') add(nameOf(node.key), () => valueOf(node.value));
    if (node.type === 'AssignmentExpression' && node.left.type === 'MemberExpression') {
      const { left, right } = node;
      add(nameOf(left), () => valueOf(right));
      add(nameOf(left.object), () => ({ [nameOf(left)]: valueOf(right) }));
    }
    if (node.type !== 'CallExpression') continue;
    const [first, second] = node.arguments;
    add(nameOf(node.callee), () => valueOf(first));
    // `alias.set(a, b).set(c, d)`
    let owner: Node = node;
    while (
      owner.type === 'CallExpression' &&
      owner.callee.type === 'MemberExpression' &&
      nameOf(owner.callee) === 'set'
    )
      owner = owner.callee.object;
    if (owner !== node) add(nameOf(owner), () => ({ [String(valueOf(first))]: valueOf(second) }));
  }
  return found;
}

/** Every node of the code. A config that does not parse has none here, and the scan reports it. */
function nodesOf(code: string): Node[] {
  const nodes: Node[] = [];
  try {
    nodes.push(parse(code, { sourceType: 'unambiguous', errorRecovery: true, plugins: ['typescript'] }).program);
  } catch {
    return [];
  }
  for (const node of nodes) for (const inner of Object.values(node).flat()) if (inner?.type) nodes.push(inner);
  return nodes;
}

function nameOf(node: Node): string {
  if (node.type === 'MemberExpression') return nameOf(node.property);
  return node.type === 'Identifier' ? node.name : node.type === 'StringLiteral' ? node.value : '';
}

/** Constants can refer to each other without end. */
const MOST_STEPS = 20_000;
const MOST_DEPTH = 40;
const LONGEST_PATH = 4096;

function evaluator(constants: Map<string, Node>, { file, home }: Place): (node: Node | undefined) => unknown {
  const given = new Map([
    ['__dirname', posix.dirname(file)],
    ['__filename', file],
  ]);
  const meta = { url: file, filename: file, dirname: posix.dirname(file) };
  const functions = new Map<string, (parts: string[]) => string | undefined>([
    ['resolve', (parts) => posix.resolve(home, ...parts)],
    ['join', (parts) => posix.join(...parts)],
    ['dirname', ([path = '']) => posix.dirname(path)],
    ['cwd', () => home],
    ['URL', ([path = '', base = '']) => posix.join(base.replace(/[^/]*$/, ''), path)],
    ['fileURLToPath', ([path]) => path],
  ]);
  let steps = 0;

  const evaluate = (node: Node | null | undefined, locals: Map<string, unknown>, depth: number): unknown => {
    if (!node || depth > MOST_DEPTH || steps++ > MOST_STEPS) return undefined;
    const valueOf = (inner: Node | null | undefined): unknown => evaluate(inner, locals, depth + 1);
    switch (node.type) {
      case 'StringLiteral':
        return node.value;
      case 'RegExpLiteral':
        return new Pattern(node.pattern);
      case 'TemplateLiteral':
        return textOf(
          node.quasis.flatMap(({ value }, at) => [
            value.cooked,
            node.expressions[at] ? valueOf(node.expressions[at]) : '',
          ]),
        );
      case 'BinaryExpression':
        return node.operator === '+' ? textOf([valueOf(node.left), valueOf(node.right)]) : undefined;
      case 'Identifier':
        return locals.has(node.name)
          ? locals.get(node.name)
          : (given.get(node.name) ?? valueOf(constants.get(node.name)));
      case 'MetaProperty':
        return meta;
      case 'MemberExpression': {
        const owner = valueOf(node.object);
        return nameOf(node) === 'pathname' ? owner : new Map(Object.entries(objectOf(owner))).get(nameOf(node));
      }
      case 'TSAsExpression':
      case 'TSSatisfiesExpression':
        return valueOf(node.expression);
      case 'ArrayExpression':
        return node.elements.map(valueOf);
      case 'ObjectExpression':
        return Object.fromEntries(
          node.properties.flatMap((one) => {
            if (one.type === 'SpreadElement') return Object.entries(objectOf(valueOf(one.argument)));
            return one.type === 'ObjectProperty'
              ? [[one.computed ? valueOf(one.key) : nameOf(one.key), valueOf(one.value)]]
              : [];
          }),
        );
      case 'BlockStatement':
        return valueOf(node.body.find((statement) => statement.type === 'ReturnStatement')?.argument);
      case 'CallExpression':
      case 'NewExpression': {
        const { callee } = node;
        const args = node.arguments.map(valueOf);
        const own = callee.type === 'Identifier' ? constants.get(callee.name) : undefined;
        if (own && 'params' in own && 'body' in own)
          return evaluate(own.body, new Map(own.params.map((one, at) => [nameOf(one), args[at]])), depth + 1);
        if (textOf(args) === undefined) return undefined;
        const isModule = callee.type === 'MemberExpression' && nameOf(callee.object) === 'require';
        if (isModule) return String(args[0]).startsWith('.') ? posix.join(meta.dirname, String(args[0])) : args[0];
        return functions.get(nameOf(callee))?.(args as string[]);
      }
      default:
        return undefined;
    }
  };
  return (node) => evaluate(node, new Map(), 0);
}

function textOf(parts: unknown[]): string | undefined {
  const text = parts.every((part) => typeof part === 'string') ? parts.join('') : undefined;
  return text !== undefined && text.length <= LONGEST_PATH ? text : undefined;
}
