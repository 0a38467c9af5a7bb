import type { Program } from '@babel/types';
import type { Loader } from '../../modules/rules.ts';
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
  /** Set where TypeScript compiles the file to CommonJS. */
  emit?: {
    /** Even `import()` becomes `require()`. */
    alwaysRequires: boolean;
    /** `import * as` copies a module's own members. Before TypeScript 5.7, it leaves out those that are not enumerable. */
    copiesHidden: boolean;
  };
}

/** One call of a function, or a module's top level. */
export interface Frame {
  self: Value;
  callee?: Shape;
  newTarget?: Shape;
  /** Takes what a generator yields. */
  onYield?: (value: Value, isDelegated: boolean) => void;
}

export class Scope {
  readonly parent: Scope | undefined;
  readonly source: Source;
  readonly frame: Frame;
  readonly isProject: boolean;
  /** It is a function's, or lies inside one. */
  isInFunction: boolean;
  readonly #born: number;
  readonly #cells = new Map<string, Cell>();

  constructor(parent: Scope | undefined, source: Source, frame: Frame, born: number) {
    this.parent = parent;
    this.source = source;
    this.frame = frame;
    this.isProject = source.target === undefined;
    this.isInFunction = parent?.isInFunction ?? false;
    this.#born = born;
  }

  child(born: number, frame: Frame = this.frame): Scope {
    return new Scope(this, this.source, frame, born);
  }

  /** The variable's cell in this scope, ignoring outer ones. A new cell starts with `content`. */
  declare(name: string, content?: Content): Cell {
    let cell = this.#cells.get(name);
    if (!cell) this.#cells.set(name, (cell = { content, born: this.#born }));
    return cell;
  }

  /** Whether the name is a variable of the module. */
  isOfModule(name: string): boolean {
    return this.#cells.has(name) ? !this.isInFunction : (this.parent?.isOfModule(name) ?? false);
  }

  contents(): Content[] {
    return [...this.#cells.values()].map(({ content }) => content);
  }

  find(name: string): Cell | undefined {
    return this.#cells.get(name) ?? this.parent?.find(name);
  }
}
