import type { Finding, Site } from './findings.schema.ts';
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
  overlay: Record<string, string>;
  movers: Movers;
  /** The workspaces that import a target, with that package's name. */
  relays: Record<string, string>;
  /** The version that each target moves to. */
  versions: Record<string, string>;
  /** Where the usage index saw a target used. */
  uses: Site[];
  /** The lowest Node that the project supports, as it writes it. */
  node: { range: string; source: string } | null;
}

/** One sign of trouble. Those with the same target, level and cause become one finding. */
export interface Symptom extends Pick<Finding, 'level' | 'summary' | 'proof' | 'symbol' | 'declaration' | 'sites'> {
  target: string;
  cause: string;
  /** The text of a `@deprecated` tag. */
  deprecation?: string;
}

/** A member or an option that the source uses on something from a target, however it got there. */
export interface Reach extends Site {
  target: string;
  name: string;
  /** The names that its owner goes by. */
  owners: string[];
  /** Where it is called, with how many arguments. */
  argumentCount?: number;
}

export interface Blind extends Site {
  target: string;
  reason: string;
  message: string;
}

export interface WorkspaceResult {
  symptoms: Symptom[];
  reaches: Reach[];
  /** The lines, as `file:line`, where a use was held against the target. */
  checkedLines: string[];
  /** Places that the analysis reached and could not judge. */
  blind: Blind[];
  /** Files that could not be analysed, or not in the way that the project builds them. */
  unread: { file: string; reason: string; message: string }[];
}

/** `label` is a package's name and version. */
export function importSummary(label: string, specifier: string): string {
  const subject = label.startsWith(`${specifier} `) ? label : `With ${label}, \`${specifier}\``;
  return `${subject} can't be imported`;
}

export function lineOf({ file, line }: Pick<Site, 'file' | 'line'>): string {
  return `${file}:${line}`;
}

export function placeOf(site: Site): string {
  return `${lineOf(site)}:${site.column}`;
}
