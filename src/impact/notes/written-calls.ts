import type { Node, Program } from '@babel/types';
import { groupBy } from '../../host/collections.ts';
import { scriptsIn } from '../../usage/analyzers.ts';
import { parseScript } from '../../usage/syntax/parse.ts';
import { calleeName, constantText, positionOf, walk } from '../../usage/syntax/tree.ts';
import type { Site } from '../findings.schema.ts';

/** A call as the source writes it, at the name that is called. */
export interface WrittenCall extends Site {
  name: string | null;
  /** The name before the dot. */
  owner: string | null;
  /** Where the names of its callee start: `kit.copy` is a use at either. */
  starts: Pick<Site, 'line' | 'column'>[];
  /** The strings that its arguments can be, or hold. */
  literals: string[];
}

export function callsIn(file: string, text: string): WrittenCall[] {
  const calls: (Node & { callee: Node; arguments: Node[] })[] = [];
  const bindings: { name: string; value: Node }[] = [];
  for (const program of programsIn(file, text))
    walk(program, ({ node }) => {
      if ('callee' in node && 'arguments' in node) calls.push(node);
      const [name, value] = 'init' in node && 'id' in node ? [node.id, node.init] : assignedIn(node);
      if (name?.type === 'Identifier' && value) bindings.push({ name: name.name, value });
    });
  const values = groupBy(bindings, ({ name }) => name);
  const literalsOf = (node: Node | null, seen: Set<string>): string[] => {
    if (node?.type !== 'Identifier')
      return [constantText(node) ?? [], ...partsOf(node).map((part) => literalsOf(part, seen))].flat();
    if (seen.has(node.name)) return [];
    seen.add(node.name);
    return values.get(node.name)?.flatMap(({ value }) => literalsOf(value, seen)) ?? [];
  };
  return calls.map(({ callee, arguments: args }) => {
    const [owner, name] =
      'property' in callee && 'object' in callee ? [callee.object, callee.property] : [null, callee];
    return {
      file,
      ...positionOf(name),
      endLine: name.loc?.end.line,
      endColumn: name.loc ? name.loc.end.column + 1 : undefined,
      via: 'import',
      name: calleeName(name),
      owner: owner && calleeName(owner),
      starts: (owner?.type === 'Identifier' ? [owner, name] : [name]).map(positionOf),
      literals: args.flatMap((arg) => literalsOf(arg, new Set())),
    };
  });
}

function assignedIn(node: Node): Node[] {
  return node.type === 'AssignmentExpression' || node.type === 'AssignmentPattern' ? [node.left, node.right] : [];
}

/** The expressions whose values an expression can be, or holds. */
function partsOf(node: Node | null): (Node | null)[] {
  switch (node?.type) {
    case 'LogicalExpression':
      return [node.left, node.right];
    case 'ConditionalExpression':
      return [node.consequent, node.alternate];
    case 'ArrayExpression':
      return node.elements;
    case 'TSAsExpression':
    case 'TSSatisfiesExpression':
      return [node.expression];
    default:
      return [];
  }
}

/** A file that does not parse is reported by the scan. */
export function programsIn(file: string, text: string): Program[] {
  try {
    return scriptsIn(file, text).map((script) => parseScript(script).program);
  } catch {
    return [];
  }
}
