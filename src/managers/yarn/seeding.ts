import satisfies from 'semver/functions/satisfies.js';
import { groupBy, sortedUnique } from '../../host/collections.ts';
import type { JsonObject } from '../../host/json.ts';
import { withExtraDependencies } from '../extra-dependencies.ts';
import type { Moves, Stage } from '../resolver.ts';
import { parseSpecifier, splitDescriptor } from '../specifier.ts';
import { LOCKFILE } from './generation.ts';

/*
 * Yarn keys its lock by the text of a range, and gives a range that it hasn't seen the newest version. So a pin that
 * is relaxed afterwards is lost, and the one way to choose a version is to have its entry in the lock under that key.
 *
 *   1. Yarn writes the entries of the targets, which a throwaway manifest asks for under aliases.
 *   2. Those entries, and nothing else from that run, go into the original lock under the keys that must lead to them.
 *   3. Yarn resolves the final manifests. It adds what the targets need, prunes the rest, and writes the lock.
 *
 * Everyone who asks for the same range shares its key, and so moves with it.
 */

/** How one generation of Yarn keeps its lock. */
export interface LockDialect {
  /** With one key for each range. */
  parse(text: string): JsonObject;
  print(lock: JsonObject): string;
  keyOf(name: string, range: string): string;
  /** The lock entry of a registry version, in a form that can be stored under any key. */
  entryOf(lock: JsonObject, packageName: string, version: string): JsonObject | undefined;
}

/** A version that a range must resolve to. */
interface Seed {
  name: string;
  range: string;
  packageName: string;
  version: string;
}

/** Steps 1 and 2. `install` runs Yarn on the stage as it is. */
export async function seedLock(
  stage: Stage,
  moves: Moves,
  dialect: LockDialect,
  install: () => Promise<unknown>,
): Promise<void> {
  const seeds = seedsOf(stage, moves);
  if (seeds.length === 0) return;
  const readLock = (): JsonObject => dialect.parse(stage.read(LOCKFILE) ?? '');
  const original = readLock();
  const unlocked = seeds.filter(({ packageName, version }) => !dialect.entryOf(original, packageName, version));
  const pins = sortedUnique(unlocked.map(({ packageName, version }) => `npm:${packageName}@${version}`));
  if (pins.length > 0) await withExtraDependencies(stage, 'package.json', pins, install);

  const probed = unlocked.length > 0 ? readLock() : original;
  const lock = Object.keys(original).length > 0 ? { ...original } : { ...probed };
  const newKeys = Object.keys(probed).filter((key) => !(key in original));
  for (const { name, range, packageName, version } of [...followersOf(seeds, newKeys), ...seeds]) {
    const entry = dialect.entryOf(original, packageName, version) ?? dialect.entryOf(probed, packageName, version);
    if (entry) lock[dialect.keyOf(name, range)] = entry;
  }
  stage.write(LOCKFILE, dialect.print(lock));
}

function seedsOf({ root }: Stage, { direct, transitive }: Moves): Seed[] {
  const asked = [
    ...direct.map((move) => ({ ...move, range: move.after })),
    ...transitive.flatMap((move) => move.parents.map(({ name, range }) => ({ ...move, name, range }))),
  ];
  // A resolution puts its own range in place of the one that was asked for.
  const redirected = asked.flatMap((seed) =>
    root.settings.overrides
      .filter(({ name, range }) => name === seed.name && allows(range, seed))
      .filter(({ reachesDirect }) => reachesDirect || 'parents' in seed)
      .map(({ range }) => ({ ...seed, range })),
  );
  return [...redirected, ...asked];
}

/**
 * If one target newly depends on another, its range resolves to the chosen version where that fits, to avoid a second
 * copy.
 */
function followersOf(seeds: Seed[], newKeys: string[]): Seed[] {
  const asked = groupBy(newKeys.map(splitDescriptor), ({ name }) => name);
  return seeds.flatMap((seed) =>
    (asked.get(seed.name) ?? []).flatMap(({ rest: range }) =>
      range !== null && allows(range, seed) ? [{ ...seed, range }] : [],
    ),
  );
}

function allows(range: string, { name, packageName, version }: Seed): boolean {
  const specifier = parseSpecifier(name, range);
  return specifier.kind === 'registry' && specifier.packageName === packageName && satisfies(version, specifier.range);
}
