import type { CallExpression, NewExpression, Node, Program } from '@babel/types';
import { sortedBy } from '../../host/collections.ts';
import { parseScript } from '../syntax/parse.ts';
import { type Path, calleeName, closest, constantText, keyName, walk } from '../syntax/tree.ts';
import type { Snippet } from './mention.ts';
import { type Setting, writtenAt } from './settings.ts';

/** Nodes that pass a value on to the expression around them. */
const PASSES_ON =
  /^(?:ObjectExpression|SpreadElement|LogicalExpression|ConditionalExpression|AwaitExpression|TemplateLiteral|BinaryExpression|ReturnStatement|ArrowFunctionExpression|TS(?:As|Satisfies|NonNull)Expression)$/;

/**
 * The strings and keys of a config that is code, without running it. A variable, an assigned member or a called function
 * stands in the path as a key does, so `plugins.push('x')` reads as `plugins: ['x']`. Imports are left out.
 */
export function codeSettings(text: string, format: string): Setting[] {
  const { program, snippetAt } = parseConfig(text, format);
  const settings: (Setting & { start: number })[] = [];
  walk(program, (at) => {
    const { node, parent, key } = at;
    const isKey = key === 'key' && parent?.node.type === 'ObjectProperty';
    const value = isKey ? keyName(node, 'computed' in parent.node && parent.node.computed) : textOf(at);
    const path = value ? pathTo(isKey && parent.parent ? parent.parent : at) : null;
    if (!value || !path) return;
    settings.push({ ...snippetAt(node, value), path, isKey, start: node.start ?? 0 });
  });
  return sortedBy(settings, ({ start }) => start);
}

/** Throws where it does not parse. */
export function parseConfig(
  text: string,
  format: string,
): { program: Program; snippetAt: (node: Node, value: string) => Snippet } {
  const opening = format === 'json5' ? 'module.exports=' : '';
  const dialect = format === 'tsx' ? 'tsx' : format.endsWith('ts') ? 'ts' : 'js';
  const { program, error } = parseScript({ code: opening + text, dialect, markup: [] });
  if (error) throw error;
  const inText = (offset?: number | null): number => (offset ?? 0) - opening.length;
  return { program, snippetAt: ({ start, end }, value) => writtenAt(text, inText(start), inText(end), value) };
}

function textOf({ node, parent }: Path): string | null {
  // Filled-in parts become a variable, which a shell and a path both pass over.
  if (node.type === 'TemplateLiteral') return node.quasis.map(({ value }) => value.cooked).join('$_');
  if (node.type !== 'StringLiteral') return null;
  if (node.value.endsWith('node_modules') && parent?.node.type === 'CallExpression') {
    const parts = parent.node.arguments;
    return parts.slice(parts.indexOf(node)).map(constantText).join('/');
  }
  return node.value;
}

/** Null where the value is only imported, compared or looked up. */
function pathTo({ node, parent, key }: Path): Setting['path'] | null {
  if (!parent) return [];
  const outer = parent.node;
  const below = (...steps: Setting['path']): Setting['path'] | null => {
    const above = pathTo(parent);
    return above && [...above, ...steps];
  };
  if (key === 'source' || key === 'test' || key === 'property' || key === 'key') return null;
  if (outer.type === 'BinaryExpression' && outer.operator !== '+') return null;
  if (PASSES_ON.test(outer.type)) return below();
  switch (outer.type) {
    case 'ObjectProperty':
    case 'ObjectMethod':
      return below(keyName(outer.key, outer.computed) ?? '');
    case 'ArrayExpression':
      return below((outer.elements as Node[]).indexOf(node));
    case 'VariableDeclarator':
      return inScope(parent, namesIn(outer.id));
    case 'AssignmentExpression':
      return inScope(
        parent,
        namesIn(outer.left).filter((name) => !/^(?:module|exports)$/.test(name)),
      );
    case 'MemberExpression':
      return below();
    case 'CallExpression':
    case 'NewExpression':
      return key === 'callee' ? below() : argumentPath(outer, node, below);
    case 'TSLiteralType':
    case 'TSImportType':
    case 'TSExternalModuleReference':
      return null;
    default:
      return inScope(parent, []);
  }
}

/** A statement stands below the key that holds its function, if one does. */
function inScope(statement: Path, steps: Setting['path']): Setting['path'] {
  const held = closest(statement, ({ parent }) => /^Object(?:Method|Property)$/.test(parent?.node.type ?? ''));
  return [...((held && pathTo(held)) ?? []), ...steps];
}

function argumentPath(
  { callee, arguments: [, base] }: CallExpression | NewExpression,
  argument: Node,
  below: (...steps: Setting['path']) => Setting['path'] | null,
): Setting['path'] | null {
  const names = namesIn(callee);
  const name = calleeName(callee) ?? '';
  if (names.join('.') === 'require') return null;
  if (name === 'resolve' && /^(?:require|meta)$/.test(names.at(-2) ?? '')) return ['require'];
  // Bundlers resolve `new URL('name/file', import.meta.url)` as they do an import.
  if (name === 'URL' && base && namesIn(base).join('.') === 'meta.url') return ['require'];
  if (/^(?:push|unshift|concat)$/.test(name)) return names.length > 1 ? [...names.slice(0, -1), 0] : below(0);
  // A path that is put together is no module specifier, whatever key it stands under.
  if (/^(?:resolve|join)$/.test(name) && argument.type !== 'ObjectExpression') return below('path');
  return below(name);
}

/** `a`, `b` and `c` for `a.b.c`. */
export function namesIn(node: Node): string[] {
  if (node.type === 'MetaProperty') return ['meta'];
  if (node.type === 'MemberExpression') return [...namesIn(node.object), keyName(node.property, node.computed) ?? ''];
  return node.type === 'Identifier' ? [node.name] : [];
}
