import valid from 'semver/functions/valid.js';
import type { Diagnostic } from '../host/diagnostic.schema.ts';
import { isPrerelease } from '../registry/packument.ts';
import type { Registry } from '../registry/registry.ts';
import type { DependencyRow } from './dependency-rows.ts';
import { Offer, newestInRange } from './targets.ts';

/** The row's offer, or why there is none. Without a lock or an install, it starts from the newest version in range. */
export async function offerFor(
  row: DependencyRow,
  registry: Registry,
): Promise<{ offer: Offer; current: string } | Diagnostic> {
  const { packageName, declarations, inventory } = row;
  if (row.current === null && inventory.lock?.graph)
    return { code: 'not-locked', message: `${inventory.root.lockfile} lacks it` };
  if (row.current !== null && !valid(row.current))
    return { code: 'not-semver', message: `its version, ${row.current}, is not semver` };
  const index = await registry.releases(packageName, {
    prereleases: row.current === null || isPrerelease(row.current),
  });
  if (!index.ok) return { code: index.code, message: index.message };
  const { specifier } = declarations[0];
  const current = row.current ?? newestInRange(packageName, index.value, specifier, registry.releaseAge);
  if (current === null)
    return { code: 'no-version-in-range', message: `no published version is inside ${specifier.range}` };
  if (index.value.releases.length === 0) return { code: 'not-found', message: 'the registry has no version of it' };
  return { offer: new Offer(packageName, index.value, current, registry.releaseAge), current };
}
