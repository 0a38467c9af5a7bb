import type { RunResult } from '../host/processes.ts';
import type { BuildOptions, BuildRules } from './build-rules.ts';
import type { Instance, LockGraph } from './lock-graph.ts';
import type { Lock, ManagedRoot, NpmConfig, ReleaseAgeLimit, SpecifierSite } from './manager.ts';

/** Drives a real package manager: lock-only in staging, and frozen in the project. */
export interface Resolver {
  /** The lock to create for a project that has none. */
  defaultLockfile: string;
  /** Which releases of the manager may work on this root. */
  requirement(root: ManagedRoot, lock: Lock | null): ProgramRequirement;
  /** One sentence for each piece of the project's or a dependency's code that a valid resolution would have to run. */
  untrustedCode(root: ManagedRoot, lock: Lock | null): Promise<string[]>;
  /**
   * Moves the lock in the stage to the exact versions, and leaves no temporary setting in it. With no moves, it
   * brings the lock in step with the staged manifests. The planner reads back the lock, and nothing else.
   */
  resolve(stage: Stage, moves: Moves): Promise<void>;
  /** What the manager prints when it is offline and its cache lacks something. */
  offlineMiss: RegExp;
  frozenInstall(options: InstallOptions): ManagerCall;
  buildRules(options: BuildOptions): BuildRules | Promise<BuildRules>;
}

export interface ProgramRequirement {
  /** The executable's name on PATH. */
  command: string;
  /** The versions on PATH that will do. */
  accepts: string;
  /** The version or range to fetch where none on PATH does. */
  preferred: string;
  /** Keeps the program from switching to another version or to the project's own copy. Set on every run. */
  env: Record<string, string>;
  /** The npm package that carries the preferred version for this machine, and the file in it to run. */
  distribution: { packageName: string; entry: string; native: boolean };
}

export interface ManagerCall {
  args: string[];
  env?: Record<string, string | undefined>;
}

export interface InstallOptions {
  root: ManagedRoot;
  /** The version of the manager that will run. */
  managerVersion: string;
  runScripts: boolean;
  offline: boolean;
  /** The user's `--registry`. */
  registry: string | null;
}

/**
 * A disposable copy of an install root. It starts with the manifests, the lock, patches, local tarballs and the
 * manifests of local folders, all without byte-order marks and with LF line endings. Config files are the resolver's
 * to write, since only it knows which settings run code or send writes elsewhere.
 */
export interface Stage {
  /** The user's project: read it, never write it. */
  root: ManagedRoot;
  /** The graph before any move. */
  graph: LockGraph | null;
  /** Absolute. */
  directory: string;
  lockfile: string;
  managerVersion: string;
  trustProject: boolean;
  offline: boolean;
  /** The user's `--registry`. */
  registry: string | null;
  /** The registries, credentials and proxies that apm itself uses for this root. */
  registryConfig: NpmConfig;
  /** The limit that apm applied to the targets: the manager's own, or the user's `--min-age`. */
  releaseAge: ReleaseAgeLimit | null;

  read(path: string): string | null;
  write(path: string, text: string): void;
  /** Copies a file or a whole folder from the project, byte for byte. */
  copy(path: string): void;
  setSpecifier(site: SpecifierSite, specifier: string): Promise<void>;
  /** Runs the manager in the stage. A failure ends the resolution as `resolver-failed`, with the manager's words. */
  run(call: ManagerCall): Promise<RunResult>;
  /** The same, but a failure is returned. */
  attempt(call: ManagerCall): Promise<RunResult>;
  /** Ends the resolution, by default as `resolver-failed`, for a cause that the resolver itself has found. */
  fail(message: string, code?: 'unsupported-lock'): never;
  /**
   * Notes that the manager would refuse this lock because of its peers. That blocks the plan, unless a peer conflict
   * already explains it.
   */
  notePeerRefusal(result: RunResult): void;
}

export interface Moves {
  direct: DirectMove[];
  transitive: TransitiveMove[];
}

/** A specifier to move: a declaration, a catalog entry, or an override that must follow one. */
export interface DirectMove {
  /** The key in the manifest or the catalog. */
  name: string;
  packageName: string;
  version: string;
  site: SpecifierSite;
  role: 'declaration' | 'catalog' | 'override';
  /** The workspaces whose declarations it decides. */
  workspaces: string[];
  /**
   * Three forms of the specifier: as it is today, as an exact pin, and as it must be in the end. An alias keeps its
   * prefix.
   */
  before: string;
  pinned: string;
  after: string;
}

/** Copies of a package that no workspace declares. The planner has checked that every parent's range allows it. */
export interface TransitiveMove {
  packageName: string;
  version: string;
  /** The edges to move. `range` is always known: where the lock lacks it, it comes from the registry. */
  parents: { parent: Instance; name: string; range: string; from: string }[];
}
