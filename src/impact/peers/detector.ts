import { posix } from 'node:path';
import { type JsonObject, objectOf } from '../../host/json.ts';
import { packageNameOf } from '../../modules/specifiers.ts';
import { siteOf } from '../build/builds.ts';
import { declarationOf } from '../build/option-errors.ts';
import type { Detection, Symptom } from '../detection.ts';
import type { Site } from '../findings.schema.ts';
import type { MountedPackage } from '../mount/layout.ts';
import type { Mount } from '../mount/mount.ts';
import type { Workspace } from '../workspace.ts';
import { type EagerLoad, entriesInUse, loadedAtOnce } from './eager-loads.ts';
import { lostToPlugins } from './plugins.ts';

/**
 * Finds the packages that a target now needs and that the planned lock lacks. The lock lists everything that the
 * manager installs.
 */
export function detectMissingDependencies(workspace: Workspace): Partial<Detection> {
  const { movers, workspaces } = workspace.job;
  const names = Object.keys(movers).filter((name) => movers[name]?.relation === 'itself');
  const peers = workspaces.flatMap((path) =>
    names.flatMap((name) => [...missingPeers(workspace, path, name), ...lostToPlugins(workspace, path, name)]),
  );
  return { symptoms: [...peers, ...lostToScripts(workspace)] };
}

function missingPeers(workspace: Workspace, path: string, name: string): Symptom[] {
  const { before, after } = workspace.mounts;
  const folder = posix.resolve(workspace.pathOf(path));
  const [was, now] = [before, after].map((mount) => mount.packageSeenFrom(folder, name));
  const target = workspace.moverOf(name)?.target;
  if (!was || !now || was.version === now.version || !target) return [];
  const [old, fresh] = [manifestOf(before, was), manifestOf(after, now)];
  const has = (mount: Mount, owner: MountedPackage, peer: string): boolean =>
    Object.hasOwn(owner.links, peer) ||
    mount.packageSeenFrom(folder, peer) !== undefined ||
    mount.kindOf(`${mount.folderOf(owner)}/node_modules/${peer}`) !== null;

  let loaded: EagerLoad[] | undefined;
  return Object.entries(objectOf(fresh.peerDependencies)).flatMap(([peer, range]): Symptom[] => {
    if (has(after, now, peer)) return [];
    const [had, needed, needs] = [has(before, was, peer), needOf(old, peer), needOf(fresh, peer)];
    if (!had && (needed === 'required' || needed === needs)) return [];
    const declared = declarationOf(workspace, folder, name);
    if (!declared) return [];
    loaded ??= loadedAtOnce(workspace, entriesInUse(workspace, folder, name));
    const loader = loaded.find(({ specifier }) => packageNameOf(specifier) === peer)?.file;
    const naming = configsNaming(workspace, name, peer);
    const wasBrought = had && (needed !== undefined || Object.hasOwn(was.links, peer));
    // The compiler shows whether the project needs a package of types.
    const mayBeNeeded = wasBrought && !peer.startsWith('@types/');
    if (needs === 'optional' && !loader && !mayBeNeeded && naming.length === 0) return [];

    // Yarn installs no peer by itself, so an estimate lacks nothing there.
    const isEstimated = after.layout.isEstimated && after.kindOf(`${after.layout.root}/yarn.lock`) === null;
    const proof = [
      `It now takes ${peer} ${range} as ${needs === 'optional' ? 'an optional' : 'a'} peer,`,
      isEstimated ? 'and the manager could not say whether it installs that.' : 'and the planned lock has none.',
      loader ? `${after.withoutLocations(loader)} loads it first thing.` : [],
    ];
    return [
      {
        target,
        level: loader && !isEstimated ? 'breaking' : 'possible',
        basis: 'data',
        change: { kind: 'dependency-missing', name: peer, was: wasBrought ? 'bundled' : 'unneeded' },
        proof: proof.flat().join(' '),
        sites: !loader && naming.length > 0 ? naming : [declared],
      },
    ];
  });
}

/** A script uses a package that only a target brought. Another package may have taken over its command. */
function lostToScripts(workspace: Workspace): Symptom[] {
  const { before, after } = workspace.mounts;
  return workspace.job.tooling.flatMap((use): Symptom[] => {
    const { name, target, by, preload } = use;
    const folder = posix.resolve(workspace.pathOf(use.workspace));
    if (by !== 'script' || !before.packageSeenFrom(folder, name) || after.packageSeenFrom(folder, name)) return [];
    const level = preload && !after.layout.isEstimated ? 'breaking' : 'possible';
    const proof = `This uses ${name}, which comes with ${target} today. The planned lock has none.`;
    const change = { kind: 'dependency-missing', name, was: 'bundled' } as const;
    return [{ target, level, basis: 'data', change, proof, sites: [siteOf(use)] }];
  });
}

function manifestOf(mount: Mount, mounted: MountedPackage): JsonObject {
  return mount.manifestIn(mount.folderOf(mounted)) ?? {};
}

function needOf(
  { peerDependencies, peerDependenciesMeta }: JsonObject,
  peer: string,
): 'required' | 'optional' | undefined {
  if (!Object.hasOwn(objectOf(peerDependencies), peer)) return undefined;
  return objectOf(objectOf(peerDependenciesMeta)[peer]).optional === true ? 'optional' : 'required';
}

/** Where a package's own config has a value that is the peer's name. */
function configsNaming(workspace: Workspace, name: string, peer: string): Site[] {
  const own = workspace.job.tooling.filter((use) => use.name === name && use.by === 'config' && use.isOwn);
  return own.flatMap(({ file }) => {
    const path = workspace.pathOf(file);
    const values = (workspace.mounts.after.read(path) ?? '').matchAll(/(?<=:\s*['"])[^'"\n]+/g);
    return [...values].flatMap((value): Site[] =>
      value[0] === peer ? [{ ...workspace.siteAt(path, value.index), via: 'config' }] : [],
    );
  });
}
