import valid from 'semver/functions/valid.js';
import { dependencyRows } from '../candidates/dependency-rows.ts';
import type { ReleaseNotes } from '../evidence/evidence.schema.ts';
import { ApmError } from '../host/errors.ts';
import { type ProjectOptions, mainRoot, openContext } from './context.ts';

export interface ReleaseNotesOptions extends ProjectOptions {
  /** The key in the manifest, for an alias too. */
  name: string;
  from: string;
  to: string;
}

/** The maintainers' notes on the releases between two versions, newest first, and the releases that have none. */
export async function releaseNotes({ name, from, to, ...options }: ReleaseNotesOptions): Promise<ReleaseNotes> {
  const wrong = [from, to].find((version) => valid(version) !== version);
  if (wrong !== undefined) throw new ApmError('invalid-option', `"${wrong}" is not an exact version.`);
  const context = await openContext(options);
  const inventories = await Promise.all(context.roots.map(context.inventoryOf));
  const row = inventories.flatMap((each) => dependencyRows(each, context.workspace)).find((each) => each.name === name);
  const registry = await context.registryOf(row?.inventory.root ?? mainRoot(context));

  const { compareReleases, gatherEvidence } = await import('../evidence/evidence.ts');
  const target = { name, packageName: row?.packageName ?? name, from, to };
  const { records, breakingNotes, gaps } = await gatherEvidence(registry, [target], context.task);
  const newestFirst = <T extends { version: string | null }>(items: T[]): T[] =>
    items.toSorted((a, b) => compareReleases(b.version, a.version));
  return {
    schemaVersion: 1,
    name,
    from,
    to,
    records: newestFirst(records.filter(({ kind }) => kind !== 'deprecated-tag')),
    breakingNotes: newestFirst(breakingNotes),
    gaps,
  };
}
