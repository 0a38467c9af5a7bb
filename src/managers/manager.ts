import type { Diagnostic } from '../host/diagnostic.schema.ts';
import type { TextFile } from '../host/files.ts';
import type { LockGraph } from './lock-graph.ts';
import type { Manifest } from './manifest.ts';
import type { Resolver } from './resolver.ts';

export type ManagerName = 'npm' | 'pnpm' | 'yarn' | 'bun';

/**
 * What apm needs to know about a package manager. Nothing outside `managers/` branches on which one it is.
 * Every path is relative to the install root. Input that can't be read throws an ApmError that names the file.
 */
export interface Manager {
  /** The folders of the workspace members, without the root, as this manager finds them. */
  findMembers(directory: string, manifest: Manifest): Promise<string[]>;
  readSettings(root: RootFolder): Promise<ManagerSettings>;
  readLock(file: TextFile, root: ManagedRoot): Promise<Lock>;
  /** Compares what is on disk with the lock, reading both as data. */
  readInstalled(root: ManagedRoot, lock: Lock): Promise<InstalledState>;
  /** Loaded apart, since only planning and applying need it. */
  loadResolver(): Promise<Resolver>;
}

export interface RootFolder {
  /** Absolute. */
  directory: string;
  /** Each workspace's manifest by the workspace's path. The root's own is under `.`. */
  manifests: Map<string, Manifest>;
  /** The lock's file name, where there is a lock. */
  lockfile: string | null;
  /** The version in `packageManager`, without its hash. */
  pinnedVersion: string | null;
}

export interface ManagedRoot extends RootFolder {
  settings: ManagerSettings;
}

/** Where a specifier is written: a JSON or YAML file, and the keys that lead to it. */
export interface SpecifierSite {
  file: string;
  keys: string[];
}

export interface CatalogEntry {
  catalog: string;
  name: string;
  range: string;
  site: SpecifierSite;
}

/** An entry of `overrides` or `resolutions`. */
export interface Override {
  name: string;
  /** It holds only for some parents or some versions. */
  scoped: boolean;
  /** Whether it also decides what a workspace's own declaration resolves to. */
  reachesDirect: boolean;
  range: string;
  site: SpecifierSite;
}

export interface Patch {
  name: string;
  /** The versions that it applies to, or null for all. */
  range: string | null;
  file: string;
}

export interface ReleaseAgeLimit {
  milliseconds: number;
  /** Names, name globs, or `name@range`. */
  exempt: string[];
  /** Other limits for some scopes, such as `@acme`. */
  scopes?: Record<string, number>;
  /** How messages name the setting. */
  setting: string;
}

export type NpmConfig = Record<string, unknown>;

export interface ManagerSettings {
  catalogs: CatalogEntry[];
  overrides: Override[];
  patches: Patch[];
  /** The files, besides manifests and the lock, whose content decides a resolution. They need not exist. */
  configFiles: string[];
  /** Whether a declaration with a plain range links to a member of that name whose version fits. */
  linksMembersByRange: boolean;
  /** It locks a version for each range, so other packages keep the old copy of one that a workspace moves. */
  locksByRange?: true;
  /** It gives a new package a locked copy only where Node would find that copy from the package's folder. */
  locksByFolder?: true;
  /** Whether a workspace can load a package that it does not declare. Asked only where the lock records no folders. */
  hoists?: boolean;
  /** What this manager would use, in npmrc's keys (`registry`, `@scope:registry`, `//host/:_authToken`, `cafile`…). */
  registryConfig(npmrc: NpmConfig): NpmConfig;
  /** How a user names the registry of a scope, or the default one, where that is not done in .npmrc. */
  registrySetting?(scope: string | null, url: string): string;
  /** The checksum that the lock would have for this tarball, in the same format as `like`. */
  checksumOf?(tarball: string, name: string, like: string): Promise<string>;
  releaseAge(npmrc: NpmConfig): ReleaseAgeLimit | null;
  /** Why apm can read this root and not plan it, such as a linker that it doesn't know. */
  unsupported: Diagnostic | null;
}

export interface Lock {
  /** The format's version, as the file gives it. */
  version: string | null;
  /** Null where the format can't be read. */
  graph: LockGraph | null;
  /** Why it can't be planned. The message gives the command that upgrades it, where there is one. */
  unsupported: Diagnostic | null;
  diagnostics: Diagnostic[];
  /** The manifests whose locked versions the manager installs as they are, inside their ranges or not. */
  takenOnTrust?: string[];
}

export interface InstalledState {
  state: 'matches' | 'differs' | 'absent' | 'unknown';
  /** What differs, or why it is unknown. */
  diagnostics: Diagnostic[];
}
