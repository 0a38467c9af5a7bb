import type { ToolingUse } from '../usage/usage-index.ts';
import type { Skip } from './detection.ts';
import type { Site } from './findings.schema.ts';
import type { Movers } from './movers.ts';

export type Side = 'before' | 'after';
export type Sides<T> = Record<Side, T>;

/** One workspace to analyse, or several that are built together. Paths of files are absolute, with `/`, except in sites. */
export interface Job {
  project: string;
  /** By their paths in the project. */
  workspaces: [string, ...string[]];
  /** The source files that they own. */
  files: string[];
  /** The edited files. Their text has never run with the old version, so every fault in them counts. */
  edited: string[];
  movers: Movers;
  /** The workspaces that import a target, with that package's name. */
  relays: Record<string, string>;
  /** Where the usage index saw a target used. */
  uses: Site[];
  /** Where markup uses what its script imports. */
  markup: (Site & { target: string })[];
  /** Where scripts, configs, markup and stylesheets use something that moves. */
  tooling: (ToolingUse & { target: string })[];
  /** Where a script of these workspaces, or of their root, runs `tsc`. */
  compilerCommands: ToolingUse[];
  /** Where TypeScript moves, the declared packages that the project uses at all. */
  inUse?: string[];
  /** The targets that may call the project's code: those whose commands a script runs, and the frameworks of its components. */
  hosts: string[];
  /** The lowest Node that the project supports, as it writes it. */
  node: { range: string; source: string } | null;
}

/** The parts of comparing both versions, in their order. */
export const STEPS = ['code', 'types', 'tools'] as const;
export type Step = (typeof STEPS)[number];

/** One error of the project's own build. */
export interface CompilerError extends Site {
  code: number;
  message: string;
  /** The line that it is on. */
  text: string;
  inPackage: boolean;
  /** Set if no build reads the file. The error then counts only if the missing name was in the file before. */
  missingName?: string;
}

export interface CompileResult {
  errors: CompilerError[];
  skipped: Skip[];
}
