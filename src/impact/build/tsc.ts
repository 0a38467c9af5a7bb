import type { FileTree } from '../../modules/file-tree.ts';
import type { Mount } from '../mount/mount.ts';
import { listForCompiler } from '../types/compiler.ts';

/** Asks one release of TypeScript what its `tsc` would report on one install. It writes nothing. */
export interface Tsc {
  run(request: Run): TscOutcome;
}

/** An old release can overflow its stack on types that were written for a later one. */
export class CompilerCrash extends Error {}

export interface Run {
  folder: string;
  config?: string;
  /** Options as on a command line. They beat the config's. */
  flags: string[];
  /** In place of the files that the config includes. */
  roots?: string[];
  /** The files to report on, where not all. One that ends in `/` is a folder. With none, only the options are read. */
  files?: string[];
  /** Leave out the errors of writing declarations. */
  skipsDeclarations?: boolean;
  /** Leave out the errors of the options and of the whole program. Finding those binds every file. */
  skipsGeneral?: boolean;
}

export interface TscOutcome {
  errors: Diagnosis[];
  /**
   * The defaults that it uses for options that nothing sets, written as a flag's value. A switch that is off is left
   * out.
   */
  defaults: Record<string, string>;
  /** Whether it would write JavaScript. */
  emits: boolean;
  /** The configs that this one references. */
  references: string[];
}

export interface Diagnosis {
  /** Null where it is in no file. */
  file: string | null;
  start: number;
  code: number;
  message: string;
  /** It is about the options, or about the program as a whole. */
  isGeneral?: boolean;
}

/**
 * Flags for checking types only. `rootDir` is unset, because referenced projects are read from their source, which lies
 * outside it.
 */
export const TYPES_ONLY = {
  flags: ['--noEmit', '--composite', 'false', '--incremental', 'false', '--rootDir', 'null'],
  skipsDeclarations: true,
};

/** The same, with the errors of writing declarations. */
export const WITH_DECLARATIONS = { flags: [...TYPES_ONLY.flags, '--noEmit', 'false', '--declaration'] };

/** Whether a type can be named depends on how node_modules is laid out. */
export const UNNAMEABLE = [2742, 2883];

/**
 * Packages are only fetched while the compiler loads its program. Later, it looks into every dependency just to name a
 * module in a message.
 */
export function treeForCompiler(mount: Mount, isLoading: () => boolean): FileTree {
  const asked = <T>(ask: () => T): T => (isLoading() ? ask() : mount.withoutFetching(ask));
  return {
    kindOf: (path) => asked(() => mount.kindOf(path)),
    read: (path) => asked(() => mount.read(path)),
    realpath: (path) => asked(() => mount.realpath(path)),
    list: (path) => asked(() => listForCompiler(mount, path)),
  };
}
