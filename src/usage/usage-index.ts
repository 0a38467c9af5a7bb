import type { Diagnostic } from '../host/diagnostic.schema.ts';
import type { ExportUse, ModuleReference, Position } from './module-references.ts';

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

/** One place where a script, a config, markup or a stylesheet runs or loads a package. */
export interface ToolingUse extends Position {
  workspace: string;
  name: string;
  by: 'script' | 'config' | 'template' | 'style';
  file: string;
  /** The name of the `package.json` script that it stands in. */
  script?: string;
  /** The file is this package's own config, or markup or styles that it compiles, and not just a mention of it. */
  isOwn?: true;
  /** In a config: the tool that it is for. */
  tool?: string;
  /** In a config: the module that the tool makes of the text, and the config that it takes from that module. */
  load?: { specifier: string; config?: string; isPragma?: true; isMock?: true; isGlobal?: true };
  /** What a script runs of it. */
  command?: Command<Position | null>;
  /** What a script has loaded or read of it. */
  preload?: Preload;
}

/** The `folder` of a command that runs where only the running script knows. */
export const UNKNOWN_FOLDER = '?';

export interface Command<Place> {
  /** A bin's name, or with `isPath` the package's name and a file in it. */
  program: string;
  isPath?: true;
  /** It is run by the package's name, which stands for its only bin. */
  isByName?: true;
  /** Where `cd` has led before it, from the folder that the script starts in. */
  folder?: string;
  /** The other packages that have a bin of that name, or to which it is handed on. */
  others: string[];
  /** Its arguments, unquoted. Those that it takes over from the script that it adds to have no place. */
  words: { text: string; at: Place }[];
}

export interface Preload {
  specifier: string;
  /** `tool`: either loader. `path`: a file in `node_modules`. `written`: a file that the package puts in the project. */
  how: 'require' | 'import' | 'tool' | 'path' | 'written';
}

export interface UsageWarning extends Diagnostic {
  file: string;
}

/** Every list is sorted by file, line and column. */
export interface UsageIndex {
  /** The source files that were searched, each with the deepest workspace that holds it. */
  files: { workspace: string; file: string }[];
  imports: PackageImport[];
  uses: SymbolUse[];
  tooling: ToolingUse[];
  warnings: UsageWarning[];
}

const LABELS = { script: 'scripts', config: 'config', template: 'templates', style: 'styles' } as const;

/** The one word for how a package that nothing imports is used. */
export function toolingLabel(uses: Pick<ToolingUse, 'by'>[]): (typeof LABELS)[ToolingUse['by']] | undefined {
  return Object.entries(LABELS).find(([kind]) => uses.some(({ by }) => by === kind))?.[1];
}

/** What kind of use it is, in a few words. */
export function toolingInWords({ by, script, isOwn }: Pick<ToolingUse, 'by' | 'script' | 'isOwn'>): string {
  if (script !== undefined) return `script ${script}`;
  return isOwn ? (by === 'config' ? 'its config' : 'compiles it') : by;
}
