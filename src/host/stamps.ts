import { statSync } from 'node:fs';
import { resolve } from 'node:path';
import { sortedUnique } from './collections.ts';
import { attempt } from './errors.ts';

/** The stamp of each file, by its path. */
export type Stamps = Map<string, string>;

/** A text that changes whenever the file is written or replaced, found without reading it. Empty for a missing file. */
export function stampOf(path: string): string {
  const stats = attempt(() => statSync(path, { throwIfNoEntry: false, bigint: true }));
  return stats ? `${stats.ino} ${stats.size} ${stats.mtimeNs} ${stats.ctimeNs}` : '';
}

export function stampsOf(directory: string, paths: string[]): Stamps {
  return new Map(paths.map((path) => [path, stampOf(resolve(directory, path))]));
}

/** The files that were written, added or removed. */
export function changedBetween(then: Stamps, now: Stamps): string[] {
  return sortedUnique([...then.keys(), ...now.keys()].filter((path) => then.get(path) !== now.get(path)));
}
