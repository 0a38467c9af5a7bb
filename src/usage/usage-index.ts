import type { Diagnostic } from '../host/diagnostic.schema.ts';
import type { ExportUse, ModuleReference } from './module-references.ts';

interface Located {
  /** The deepest workspace that holds the file. */
  workspace: string;
  /** The package as the source names it: a manifest's key, for an alias too. */
  name: string;
  /** The whole module specifier, subpath included. */
  specifier: string;
  file: string;
}

/** One import, re-export or `require` of a package, located at its specifier. */
export interface PackageImport extends Located, Omit<ModuleReference, 'uses'> {}

/** One place where the source uses something that a package exports. */
export interface SymbolUse extends Located, ExportUse {}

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
