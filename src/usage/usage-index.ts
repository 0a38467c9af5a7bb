import type { Diagnostic } from '../host/diagnostic.schema.ts';

interface Located {
  /** The deepest workspace that holds the file. */
  workspace: string;
  /** The package as the source names it: a manifest's key, for an alias too. */
  name: string;
  /** The whole module specifier, subpath included. */
  specifier: string;
  file: string;
  line: number;
  column: number;
}

/** One import, re-export or `require` of a package, located at its specifier. */
export interface PackageImport extends Located {
  /** `dynamic`: by `import()`, or by a `require` inside a function. */
  loading: 'static' | 'dynamic' | 'types';
  syntax: 'import' | 'require';
}

/** One place where the source uses something that a package exports. */
export interface SymbolUse extends Located {
  /** The exported name, `default`, or `*`. */
  symbol: string;
  /** The members read from it: `['info']` for `Modal.info`. */
  memberPath: string[];
}

/** A dependency that a script or a config file names. */
export interface ToolingUse {
  workspace: string;
  name: string;
  by: 'script' | 'config';
  file: string;
}

export interface UsageWarning extends Diagnostic {
  file: string;
}

/** Every list is sorted by file, line and column. */
export interface UsageIndex {
  imports: PackageImport[];
  uses: SymbolUse[];
  tooling: ToolingUse[];
  warnings: UsageWarning[];
}
