import satisfies from 'semver/functions/satisfies.js';
import type { Diagnostic } from '../host/diagnostic.schema.ts';
import { ApmError } from '../host/errors.ts';
import { type TextFile, readTextFile } from '../host/files.ts';
import { refuseConflictMarkers } from '../host/json.ts';
import { LIMITS } from '../host/limits.ts';
import { inCleanForm } from '../host/text-form.ts';
import { installedVersion } from '../managers/installed.ts';
import { isBinaryLock } from '../managers/known-managers.ts';
import { type Instance, type LockGraph, type SourceKind, importerEdge, targetOf } from '../managers/lock-graph.ts';
import type { Lock } from '../managers/manager.ts';
import type { Declaration } from '../project/declarations.ts';
import { type InstallRoot, type Workspace, projectPath } from '../project/install-root.ts';
import { lockFaults } from './lock-faults.ts';

/** A declaration, with the version that it resolves to today. Peer declarations are not among these. */
export interface DirectDependency {
  declaration: Declaration;
  source: SourceKind;
  instance: Instance | null;
  /** Null where neither the lock nor node_modules has one. */
  version: string | null;
  versionSource: 'lock' | 'installed' | null;
}

export interface Inventory {
  root: InstallRoot;
  /** The lock exactly as it is on disk. */
  lockFile: TextFile | null;
  lock: Lock | null;
  support: 'full' | 'inspection-only' | 'conflicting';
  /** Why this root can't be planned as it stands. */
  obstacle: Diagnostic | null;
  direct: DirectDependency[];
  diagnostics: Diagnostic[];
}

export async function readInventory(root: InstallRoot): Promise<Inventory> {
  const { lockFile, lock } = await readLock(root).catch((error: unknown) => {
    // A broken lock in a nested package, such as a test fixture, must not stop the whole project.
    if (root.path === '.' || !(error instanceof ApmError)) throw error;
    return { lockFile: null, lock: unreadable({ code: error.code, message: `In ${root.path}: ${error.message}` }) };
  });
  return inventoryOf(root, lockFile, lock);
}

/** The inventory that a root would have with this text as its lock. */
export async function inventoryWithLock(root: InstallRoot, lockFile: TextFile): Promise<Inventory> {
  const locked = { ...root, lockfile: lockFile.path };
  return inventoryOf(locked, lockFile, await parseLock(locked, lockFile));
}

export function inventoryOf(root: InstallRoot, lockFile: TextFile | null, lock: Lock | null): Inventory {
  const graph = lock?.graph ?? null;
  const direct = root.workspaces.flatMap((workspace) =>
    workspace.declarations
      .filter(({ field }) => field !== 'peerDependencies')
      .map((declaration) => resolveDeclaration(root, workspace, declaration, graph)),
  );

  const unsupported = lock?.unsupported ?? root.settings.unsupported;
  const faults = [...(graph ? lockFaults(root, direct, lock?.takenOnTrust) : []), ...(lock?.diagnostics ?? [])];
  const noLock = {
    code: 'no-lock',
    message: `${projectPath(root, 'package.json')} has no lock. Each version is the installed one, or else the newest in its range.`,
  };
  return {
    root,
    lockFile,
    lock,
    support: root.conflict ? 'conflicting' : unsupported ? 'inspection-only' : 'full',
    obstacle:
      root.conflict ??
      unsupported ??
      faults.find(({ code }) => code === 'lock-out-of-step' || code === 'missing-catalog-entry') ??
      null,
    direct,
    diagnostics: [root.conflict ?? (lock ? null : noLock), unsupported, ...root.diagnostics, ...faults].filter(
      (entry) => entry !== null,
    ),
  };
}

async function readLock(root: InstallRoot): Promise<Pick<Inventory, 'lockFile' | 'lock'>> {
  if (root.lockfile === null) return { lockFile: null, lock: null };
  if (isBinaryLock(root.lockfile)) {
    const lock = await root.manager.readLock({ path: root.lockfile, text: '' }, root);
    return { lockFile: null, lock };
  }
  const lockFile = readTextFile(root.directory, root.lockfile, LIMITS.lockBytes);
  return { lockFile, lock: lockFile && (await parseLock(root, lockFile)) };
}

function parseLock(root: InstallRoot, file: TextFile): Promise<Lock> {
  refuseConflictMarkers(file);
  return root.manager.readLock({ ...file, text: inCleanForm(file.text) }, root);
}

function unreadable(unsupported: Diagnostic): Lock {
  return { version: null, graph: null, unsupported, diagnostics: [] };
}

function resolveDeclaration(
  root: InstallRoot,
  workspace: Workspace,
  declaration: Declaration,
  graph: LockGraph | null,
): DirectDependency {
  const { name, specifier } = declaration;
  const declared = specifier.kind === 'catalog' ? 'unknown' : specifier.kind;
  const instance = (graph && targetOf(graph, importerEdge(graph, workspace.pathInRoot, name))) ?? null;
  if (instance) {
    const source = declared === 'registry' ? instance.source : declared;
    return { declaration, source, instance, version: instance.version, versionSource: 'lock' };
  }
  const source = linksToMember(root, declaration) ? 'workspace' : declared;
  const version = graph ? null : installedVersion(root.directory, workspace.pathInRoot, name);
  return { declaration, source, instance, version, versionSource: version === null ? null : 'installed' };
}

function linksToMember({ settings, workspaces }: InstallRoot, { name, specifier }: Declaration): boolean {
  if (!settings.linksMembersByRange || specifier.kind !== 'registry' || specifier.packageName !== name) return false;
  const member = workspaces.find((workspace) => workspace.name === name && workspace.pathInRoot !== '.');
  return (
    member !== undefined && (specifier.range === '*' || satisfies(member.manifest.version ?? '0.0.0', specifier.range))
  );
}
