import major from 'semver/functions/major.js';
import minor from 'semver/functions/minor.js';
import { groupBy } from '../host/collections.ts';

/**
 * Finds the highest clean version in few checks. `versions` must be ascending.
 *
 * It assumes that what one release breaks stays broken, and that most breaks come with a new major. So it first bisects
 * the last release of each major. It then bisects the major after the last clean one, starting with its first release.
 * The result has always been checked.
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
