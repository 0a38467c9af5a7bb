import { lstatSync } from 'node:fs';
import { resolve } from 'node:path';
import { sortedUnique } from '../../host/collections.ts';

/** For each file, a text that changes whenever the file is written. No file is read for it. */
export function stampsOf(directory: string, paths: string[]): Map<string, string> {
  return new Map(
    paths.flatMap((path) => {
      const stats = lstatSync(resolve(directory, path), { throwIfNoEntry: false, bigint: true });
      return stats ? [[path, `${stats.ino} ${stats.size} ${stats.mtimeNs} ${stats.ctimeNs}`] as const] : [];
    }),
  );
}

/** The files that were written, added or removed. */
export function changedBetween(then: Map<string, string>, now: Map<string, string>): string[] {
  return sortedUnique([...then.keys(), ...now.keys()]).filter((path) => then.get(path) !== now.get(path));
}
