import type { CallExpression, NewExpression, Node, ObjectExpression } from '@babel/types';
import { remembered } from '../../host/collections.ts';
import { type Path, calleeName, closest, constantText, isFunction, keyName, walk } from '../../usage/syntax/tree.ts';
import { type Refusal, comparedIn, refusalsAt } from './refusals.ts';

/** Flags, with their dashes, or subcommands that a program lists in one place. */
export interface Table {
  /**
   * How the words are listed: `declared` to a parser, `compared` with an argument, `told` in help text, or `read` from
   * parsed arguments.
   */
  kind: 'declared' | 'compared' | 'told' | 'read';
  words: Map<string, Entry>;
  /** The names of the subcommand whose flags they are. */
  owners?: string[];
  /** The condition of the `if` that the declaration is in. */
  condition?: string;
}

export interface Entry {
  /** The only values that it takes. */
  choices?: string[];
  /** All the names that it was declared with. */
  names: string[];
}

/** Marks a catch-all subcommand. */
export const ANY_COMMAND = '*';

export interface Listing {
  tables: Table[];
  refusals: Refusal[];
}

const FLAG = /(?<![\w-])--?[A-Za-z\d][\w-]*/g;
const ONLY_FLAGS = /^(?:--?(?:\[no-\])?[A-Za-z\d][\w.-]*[ ,|=]*)+(?:[<[].*)?$/;
const USAGE_LINE = /^[ \t]*((?:--?[A-Za-z\d][\w-]*[ ,|]{0,3})+)/gm;
const WORD = /^[a-z][\w:-]*/;
const DECLARES_FLAG =
  /^(?:(?:required|create)?Option|option|flag|add_?[aA]rgument|Boolean|String|Array|Counter|Option\$?\d)$/;
/** What the entry of an option says about it. */
const TRAIT = /^(?:type|describe|description|desc|alias|short|shortFlag|char|boolean|string|requiresArg|cliName)$/;
const ALIAS = /^(?:alias|aliases|short|shortFlag|shorthand|char|cliName)$/;
const NAME = /^(?:name|option|flags?|long)$/;
const TYPED_LIST = /^(?:boolean|string|array|number)$/;
const COMMAND_MAP = /(?:commands|cmds)$/i;
const PARSED = /^(?:argv|args|flags|cliOptions|cliArgs)$/;

/** Every table in a file, whichever parser it is written for. */
export function listingOf(program: Node, text: string, bins: string[], isEntry: boolean): Listing {
  const tables = new Map<unknown, Table>();
  const refusals: Refusal[] = [];
  const exported: string[][] = [];
  const refusing = new Set<Node>();
  const add: Add = (group, kind, names, { choices, owners, path } = {}) => {
    const condition = path && conditionOf(path, text);
    const key = typeof group === 'string' ? `${group} ${owners}` : group;
    const table = remembered(tables, key, () => ({ kind, words: new Map(), owners, condition }));
    for (const name of names) table.words.set(name, { choices, names });
  };
  walk(program, (path) => {
    const { node } = path;
    if (node.type === 'ObjectExpression') inObject(node, path, add);
    else if (node.type === 'CallExpression' || node.type === 'NewExpression') inCall(node, path, add);
    else if (node.type === 'StringLiteral') inUsage(node.value, bins, add);
    else if (node.type === 'TemplateElement') inUsage(node.value.cooked ?? '', bins, add);
    else if (node.type === 'AssignmentExpression' && calleeName(node.left) === 'command')
      exported.push(commandsIn(node.right));
    else if (node.type === 'ClassProperty' && keyName(node.key) === 'command')
      exported.push(commandsIn(node.value ?? undefined));
    else if (node.type === 'MemberExpression' && PARSED.test(calleeName(node.object) ?? ''))
      add('read', 'read', flagsNamed(keyName(node.property, node.computed)));

    const refused = refusalsAt(path, text, isEntry);
    refusals.push(...refused);
    if (refused.length > 0) refusing.add(node.type === 'IfStatement' ? node.test : node);
    const compared = comparedIn(path, isEntry);
    if (compared.length > 0 && !closest(path, (above) => refusing.has(above.node)))
      for (const word of compared) add(word.startsWith('-') ? 'flags compared' : 'compared', 'compared', [word]);
  });
  // A module that is one subcommand declares that one's flags.
  const [own, other] = exported.filter((names) => names.length > 0);
  for (const table of own && !other ? tables.values() : []) table.owners ??= own;
  add('exported', 'declared', exported.flat());
  return { tables: [...tables.values()].filter(({ words }) => words.size > 0), refusals };
}

type Add = (
  group: Node | string,
  kind: Table['kind'],
  words: string[],
  more?: { choices?: string[]; owners?: string[]; path?: Path },
) => void;

function conditionOf(path: Path, text: string): string | undefined {
  const branch = closest(path, ({ node, parent }) => isFunction(node) || parent?.node.type === 'IfStatement');
  const guard = branch?.parent?.node;
  if (guard?.type !== 'IfStatement') return undefined;
  const test = text.slice(guard.test.start ?? 0, guard.test.end ?? 0);
  return branch?.key === 'alternate' ? `!(${test})` : test;
}

function inObject(node: ObjectExpression, path: Path, add: Add): void {
  const fields = fieldsOf(node);
  const holder = holderOf(path);
  // A JSON Schema describes a config.
  if (holder === 'properties') return;
  if (COMMAND_MAP.test(holder))
    add(
      node,
      'declared',
      [...fields.keys()].filter((key) => WORD.test(key)),
    );
  for (const [key, value] of fields) {
    const entry = fieldsOf(value.type === 'CallExpression' ? value.arguments[0] : value);
    if (ONLY_FLAGS.test(key)) add(node, 'declared', key.match(FLAG) ?? []);
    else if (isEntry(entry)) add(node, 'declared', namesOf(key, entry), { choices: choicesIn(entry.get('choices')) });
    else if (TYPED_LIST.test(key)) add(node, 'declared', textsIn(value).filter(isName).flatMap(flagsNamed));
    else if (/alias(?:es)?$/i.test(holder) && isName(key) && textsIn(value).every(isName))
      add(node, 'declared', [key, ...textsIn(value)].flatMap(flagsNamed));
  }
  if (fields.has('handler') || fields.has('builder')) add('commands', 'declared', commandsIn(fields.get('command')));
  const [name] = [...fields].flatMap(([key, value]) => (NAME.test(key) && constantText(value)) || []);
  if (name === undefined || !isEntry(fields) || !(isName(name) || ONLY_FLAGS.test(name))) return;
  const list = path.parent?.node.type === 'ArrayExpression' ? path.parent.node : null;
  add(list ?? node, 'declared', namesOf(name, fields), {
    choices: choicesIn(fields.get('choices')),
    path: list ? undefined : path,
  });
}

function inCall(node: CallExpression | NewExpression, path: Path, add: Add): void {
  const callee = calleeName(node.callee) ?? '';
  const [first, second] = node.arguments;
  const texts = textsIn(first);
  if (/^(?:command|Command)$/.test(callee)) return add('commands', 'declared', commandsIn(first));
  if (texts.length === 0) return;
  const owners = ownersOf(path);
  if (callee === 'alias' && !second) return add('commands', 'declared', commandsIn(first));
  const isMethod = node.callee.type === 'MemberExpression';
  if (DECLARES_FLAG.test(callee) && texts.every((one) => ONLY_FLAGS.test(one))) {
    const all = [...texts, ...textsIn(second).filter((one) => ONLY_FLAGS.test(one))];
    const chained = path.parent?.parent?.node;
    const list = chained?.type === 'CallExpression' && calleeName(chained.callee) === 'choices' && chained.arguments[0];
    add('calls', 'declared', all.flatMap(flagsIn), { owners, choices: choicesIn(list || undefined) });
  } else if (isMethod && (/^(?:options?|alias)$/.test(callee) || TYPED_LIST.test(callee)) && texts.every(isName)) {
    const entry = fieldsOf(second);
    const names = [...texts, ...(callee === 'alias' ? textsIn(second) : [])].flatMap((name) => namesOf(name, entry));
    add('calls', 'declared', names, { owners, choices: choicesIn(entry.get('choices')) });
  }
}

function inUsage(text: string, bins: string[], add: Add): void {
  if (!text.includes('\n')) return;
  for (const [, flags = ''] of text.matchAll(USAGE_LINE)) add('flags told', 'told', flagsIn(flags));
  for (const [, bin = '', words = ''] of text.matchAll(
    /^[ \t]*(?:[Uu]sage: |\$ )?([\w-]+) ([a-z][\w|:-]*)(?= [<[-]|  |$)/gm,
  ))
    if (bins.includes(bin)) add('told', 'told', words.split('|'));
}

/** The subcommand that a chain of calls starts with. */
function ownersOf(path: Path): string[] | undefined {
  const names: string[] = [];
  let link = path.key === 'arguments' && path.node.type === 'NewExpression' ? path.parent?.node : path.node;
  for (; link?.type === 'CallExpression' && link.callee.type === 'MemberExpression'; link = link.callee.object) {
    const callee = calleeName(link.callee);
    const [first, ...rest] = link.arguments;
    if (callee === 'command' || (callee === 'alias' && rest.length === 0)) names.push(...commandsIn(first));
    // If `command()` is given a builder, the calls that follow apply to the program and not to the subcommand.
    if (callee === 'command')
      return names.length > 0 && rest.length < 3 && !rest.some(isFunction) && first?.type !== 'ArrayExpression'
        ? names
        : undefined;
  }
  return undefined;
}

/** The name of the variable or the key that holds a value. */
function holderOf({ parent }: Path): string {
  const node = parent?.node;
  if (node?.type === 'ObjectProperty') return keyName(node.key, node.computed) ?? '';
  if (node?.type === 'AssignmentExpression') return calleeName(node.left) ?? '';
  return (node?.type === 'VariableDeclarator' && keyName(node.id)) || '';
}

function fieldsOf(node: Node | undefined): Map<string, Node> {
  const properties = node?.type === 'ObjectExpression' ? node.properties : [];
  return new Map(
    properties.flatMap((one) => {
      const key = one.type === 'SpreadElement' ? null : keyName(one.key, one.computed);
      return key === null ? [] : [[key, one.type === 'ObjectProperty' ? one.value : one]];
    }),
  );
}

/** Syntax nodes also have a `type` key, so its value must look like the type of a flag. */
function isEntry(fields: Map<string, Node>): boolean {
  return [...fields].some(([key, value]) =>
    key === 'type'
      ? /^\[?(?:boolean|string|number|array|int|path|choice|count)/i.test(keyName(value) ?? '')
      : TRAIT.test(key),
  );
}

function namesOf(name: string, entry: Map<string, Node>): string[] {
  const aliases = [...entry].flatMap(([key, value]) => (ALIAS.test(key) ? textsIn(value) : []));
  return [name, ...aliases].flatMap((one) => (one.startsWith('-') ? flagsIn(one) : flagsNamed(one)));
}

function flagsIn(text: string): string[] {
  return (
    text
      .replace('[no-]', '')
      .replace(/[<[].*/, '')
      .match(FLAG) ?? []
  );
}

/** Parsers accept a key both as written and in kebab case. */
function flagsNamed(key: string | null): string[] {
  if (!key || !isName(key)) return [];
  return key.length === 1 ? [`-${key}`] : [`--${key}`, `--${key.replace(/\B[A-Z]/g, '-$&').toLowerCase()}`];
}

function isName(text: string): boolean {
  return /^[A-Za-z][\w-]*$/.test(text);
}

function commandsIn(node: Node | undefined): string[] {
  return textsIn(node).flatMap((text) => WORD.exec(text)?.[0] ?? (/^(?:[[<*]|\$0)/.test(text) ? ANY_COMMAND : []));
}

function textsIn(node: Node | undefined): string[] {
  return (node?.type === 'ArrayExpression' ? node.elements : [node]).flatMap((one) => constantText(one) ?? []);
}

function choicesIn(node: Node | undefined): string[] | undefined {
  return node?.type === 'ArrayExpression' && textsIn(node).length === node.elements.length ? textsIn(node) : undefined;
}
