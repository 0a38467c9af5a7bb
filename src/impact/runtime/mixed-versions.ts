import { posix } from 'node:path';
import { packageNameOf } from '../../modules/specifiers.ts';
import { isCompatible } from '../configs/versions.ts';
import type { Symptom } from '../detection.ts';
import type { MountedPackage } from '../mount/layout.ts';
import type { Mount } from '../mount/mount.ts';
import { type Executions, siteOf } from './executions.ts';
import { stringsBehind } from './passed-changes.ts';

/**
 * Finds objects of a new major that the project hands to a package which keeps its own copy of the old one. Today both
 * have the same major. No peer conflict warns of this, because that package has a plain dependency.
 */
export function mixedVersions(runs: Executions): Symptom[] {
  const { before, after } = runs.workspace.mounts;
  return [...runs.machines.after.observer.handed.values()].flatMap((handed) => {
    const { target, source, recipient } = handed;
    if (!runs.crossesMajor(target)) return [];
    const folder = posix.dirname(source.path);
    const own = (mount: Mount): string | undefined => mount.packageSeenFrom(folder, target)?.version;
    const names = [...stringsBehind(recipient, source.program)].flatMap((one) => packageNameOf(one) ?? []);
    return [...new Set(names)].flatMap((name): Symptom | [] => {
      const [was, now] = [before, after].map((mount) => copyUnder(mount, mount.packageSeenFrom(folder, name), target));
      if (name === target || !now || !agree(was, own(before)) || agree(now, own(after))) return [];
      return {
        target,
        level: 'possible',
        basis: 'data',
        change: { kind: 'versions-mixed', name },
        proof: `${name} works with ${target} ${now}, and this hands it an object of ${own(after)}.`,
        sites: [siteOf(runs, handed)],
      };
    });
  });
}

function agree(one: string | undefined, other: string | undefined): boolean {
  return isCompatible(one, other) || isCompatible(other, one);
}

/** The version of a package that another one depends on, itself or through one of its dependencies. */
function copyUnder(mount: Mount, owner: MountedPackage | undefined, name: string): string | undefined {
  const direct = owner ? mount.linkedBy(owner) : [];
  return [...direct, ...direct.flatMap((one) => mount.linkedBy(one))].find((one) => one.name === name)?.version;
}
