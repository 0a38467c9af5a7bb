import { posix } from 'node:path';
import { isCompatible } from '../configs/versions.ts';
import { type Detection, type Unchecked, lineOf, placeOf } from '../detection.ts';
import type { Site } from '../findings.schema.ts';
import type { Job } from '../job.ts';
import type { Workspace } from '../workspace.ts';

/** A use of the package `name` in markup or styles. */
export interface OuterUse extends Site {
  name: string;
  target: string;
  /** The package compiles the file. */
  isOwn?: boolean;
}

export function outerUses({ tooling, markup }: Pick<Job, 'tooling' | 'markup'>): OuterUse[] {
  const others = tooling.flatMap(({ file, line, column, name, target, by, isOwn }): OuterUse | [] =>
    by === 'style' || by === 'template' ? { file, line, column, name, target, isOwn, via: by } : [],
  );
  return [...markup.map((use) => ({ ...use, name: use.target })), ...others];
}

/** Gives a reason for each use in markup or styles that no detector checked. */
export function unsettledUses(workspace: Workspace, { checked, unchecked }: Detection): Unchecked[] {
  const held = new Set(checked.map((one) => `${one.target} ${placeOf(one)}`));
  const named = new Set(unchecked.map((one) => `${one.target} ${lineOf(one)}`));
  return outerUses(workspace.job).flatMap((use) => {
    const { target, name, isOwn } = use;
    if (held.has(`${target} ${placeOf(use)}`)) return [];
    // A line can only have one gap, and that of the file's compiler wins.
    if (isOwn) return unjudged(workspace, use, `${name} compiles this file, and only its new version could judge it.`);
    if (named.has(`${target} ${lineOf(use)}`)) return [];
    return unjudged(workspace, use, `This use of ${name} could not be held against types of its new version.`);
  });
}

/**
 * The gap for a use that could only be judged by running the package. It is milder within one major, where the package
 * promises not to break.
 */
export function unjudged(workspace: Workspace, use: OuterUse, message: string): Unchecked {
  const { file, line, column, via, target } = use;
  const unread = via === 'style' ? 'unread-style' : 'unread-template';
  return { file, line, column, via, target, message, reason: staysInMajor(workspace, use) ? 'unconfirmed' : unread };
}

export function staysInMajor(workspace: Workspace, { file, name, target }: OuterUse): boolean {
  const folder = posix.dirname(workspace.pathOf(file));
  const [from, to] = [workspace.mounts.before, workspace.mounts.after].map(
    (mount) => (mount.packageSeenFrom(folder, name) ?? mount.packageSeenFrom(folder, target))?.version,
  );
  return isCompatible(from, to);
}
