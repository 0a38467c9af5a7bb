import type { Node, Program } from '@babel/types';
import type { Loader } from '../mount/resolution.ts';
import type { Cell, Content, Shape, Value } from './values.ts';

/** A file of the project or of a package. */
export interface Source {
  path: string;
  text: string;
  program: Program;
  /** The target that led to it. Undefined for the project's own files. */
  target: string | undefined;
  /** The package that it belongs to. */
  packageName?: string;
  /** How its `import` statements are loaded. */
  loader: Loader;
  /** Its default import of a CommonJS module is the whole module. */
  interop: boolean;
}

/** One call of a function, or a module's top level. */
export interface Frame {
  self: Value;
  callee?: Shape;
  newTarget?: Shape;
}

export class Scope {
  readonly parent: Scope | undefined;
  readonly source: Source;
  readonly frame: Frame;
  readonly isProject: boolean;
  readonly #born: number;
  readonly #cells = new Map<string, Cell>();

  constructor(parent: Scope | undefined, source: Source, frame: Frame, born: number) {
    this.parent = parent;
    this.source = source;
    this.frame = frame;
    this.isProject = source.target === undefined;
    this.#born = born;
  }

  child(born: number, frame: Frame = this.frame): Scope {
    return new Scope(this, this.source, frame, born);
  }

  /** The name's cell in this very scope, made with `content` where it has none. */
  declare(name: string, content?: Content): Cell {
    let cell = this.#cells.get(name);
    if (!cell) this.#cells.set(name, (cell = { content, born: this.#born }));
    return cell;
  }

  find(name: string): Cell | undefined {
    return this.#cells.get(name) ?? this.parent?.find(name);
  }
}

const hoisted = new WeakMap<Node, string[]>();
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

const declared = new WeakMap<Node[], { name: string; node: Node }[]>();

/** What a block's own statements declare, apart from `var`. */
export function declarationsIn(statements: Node[]): { name: string; node: Node }[] {
  let found = declared.get(statements);
  if (!found) declared.set(statements, (found = statements.flatMap(declarationsOf)));
  return found;
}

function declarationsOf(statement: Node): { name: string; node: Node }[] {
  const node = 'declaration' in statement && statement.declaration ? statement.declaration : statement;
  const isNamed = /^(?:Function|Class|TSEnum|TSModule)Declaration$/.test(node.type) && 'id' in node;
  const ids = node.type === 'VariableDeclaration' && node.kind !== 'var' ? node.declarations.map(({ id }) => id) : [];
  return (isNamed ? [node.id ?? null] : ids).flatMap(namesIn).map((name) => ({ name, node }));
}

/** The names that `var` declares anywhere in a function's body. */
export function variablesIn(body: Node): string[] {
  let names = hoisted.get(body);
  if (!names) hoisted.set(body, (names = collectVariables(body)));
  return names;
}

function collectVariables(node: Node): string[] {
  if (node.type === 'VariableDeclaration')
    return node.kind === 'var' ? node.declarations.flatMap(({ id }) => namesIn(id)) : [];
  if (!/Statement$|^(?:Program|SwitchCase|CatchClause|ExportNamedDeclaration)$/.test(node.type)) return [];
  const fields = node as unknown as Record<string, Node | Node[] | null | undefined>;
  return NESTED.flatMap((field) => fields[field] ?? []).flatMap(collectVariables);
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
