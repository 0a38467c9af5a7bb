import satisfies from 'semver/functions/satisfies.js';
import validRange from 'semver/ranges/valid.js';
import { objectOf } from '../host/json.ts';
import type { ManagedRoot, NpmConfig } from './manager.ts';
import { splitDescriptor } from './specifier.ts';

export const PACKAGE_SCRIPTS = ['preinstall', 'install', 'postinstall'];
export const WORKSPACE_SCRIPTS = [...PACKAGE_SCRIPTS, 'prepare'];

export interface InstalledPackage {
  name: string;
  version: string;
  /** Relative to the install root. */
  folder: string;
}

/** Which install scripts a manager runs in one root, and what it records of them. Paths are relative to the root. */
export interface BuildRules {
  /** The scripts of a workspace that an install runs. None where the settings turn them off. */
  workspaceScripts: string[];
  /** Whether the settings and the allow-list let this package's scripts run. */
  allows(installed: InstalledPackage): boolean | Promise<boolean>;
  /**
   * The file that changes when `rebuild` runs. Null if the manager records nothing, in which case `rebuild` installs
   * afresh.
   */
  record: string | null;
  /**
   * Whether the record says that a package's scripts ran. Pass null to ask about the workspaces' own. It returns null
   * if the record does not say.
   */
  hasRun(installed: InstalledPackage | null): boolean | null;
  /** The arguments of each call that it takes to run the skipped scripts, the project's own included. */
  rebuild: string[][];
  /** Folders outside node_modules in which each subfolder holds one package, in a node_modules of its own. */
  stores?: string[];
  /** Files outside node_modules that belong to the install. */
  stateFiles?: string[];
}

export interface BuildOptions {
  root: ManagedRoot;
  /** Of the manager that installs. */
  major: number;
  npmrc: NpmConfig;
  /** What the manager prints, run in an empty folder. Null where it fails. */
  ask(args: string[]): Promise<string | null>;
}

/** Those of `names` that a manifest has a script for. */
export function scriptsAmong(names: string[], manifest: Record<string, unknown> | undefined): string[] {
  return names.filter((name) => objectOf(manifest?.scripts)[name]);
}

export function isOn(setting: unknown): boolean {
  return setting === true || setting === 'true';
}

/** An entry of an allow-list: a name, or a name with versions. A URL or a path in their place holds for any version. */
export function namesPackage(entry: string, { name, version }: InstalledPackage): boolean {
  const { name: listed, rest } = splitDescriptor(entry);
  return listed === name && (rest === null || validRange(rest) === null || satisfies(version, rest));
}

/** Reads a manager's record. A damaged one gives null. */
export function fromRecord<T>(read: () => T | null): T | null {
  try {
    return read();
  } catch {
    return null;
  }
}
