import { isTypeScriptFile } from '../../usage/analyzers.ts';
import type { Workspace } from '../workspace.ts';

/**
 * Limits the TypeScript files that only import a package indirectly. The compiler checks them all, and interpreting
 * them seldom finds more.
 */
const MOST_INDIRECT_TYPED_FILES = 100;

/** The files of the project whose code is followed. */
export function entriesOf(workspace: Workspace): string[] {
  const { imports, job } = workspace;
  const withUses = new Set(job.uses.map(({ file }) => workspace.pathOf(file)));
  const isIndirectAndTyped = (path: string): boolean =>
    isTypeScriptFile(path) &&
    !withUses.has(path) &&
    !imports.packages.get(path)?.some((name) => workspace.moverOf(name));
  const affected = [...imports.affected].flatMap(([path, { relation, isOnlyWayIn }]) =>
    relation !== 'above' || isOnlyWayIn ? path : [],
  );
  // They are in order of distance.
  const farthest = new Set(affected.filter(isIndirectAndTyped).slice(MOST_INDIRECT_TYPED_FILES));
  return affected.filter((path) => !farthest.has(path)).sort();
}
