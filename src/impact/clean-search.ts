import major from 'semver/functions/major.js';
import minor from 'semver/functions/minor.js';
import { groupBy } from '../host/collections.ts';

/**
 * The highest of `versions` (ascending) that is clean, in few checks. It takes it that what one release breaks stays
 * broken, and that breaks mostly come with a new major: it bisects the last release of each major, and then the major
 * after the last clean one, starting with its first release. Whatever it gives has been checked.
 */
export async function searchClean(
  versions: string[],
  isClean: (version: string) => Promise<boolean>,
): Promise<string | null> {
  const lines = [...groupBy(versions, (version) => major(version) || `0.${minor(version)}`).values()];
  const ends = lines.flatMap((line) => line.slice(-1));
  const cleanEnds = await countClean(ends, isClean);
  const [first, ...later] = lines[cleanEnds]?.slice(0, -1) ?? [];
  if (first === undefined || !(await isClean(first))) return ends[cleanEnds - 1] ?? null;
  return later[(await countClean(later, isClean)) - 1] ?? first;
}

async function countClean(versions: string[], isClean: (version: string) => Promise<boolean>): Promise<number> {
  let [low, high] = [0, versions.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if (await isClean(versions[middle] ?? '')) low = middle + 1;
    else high = middle;
  }
  return low;
}
