import { sortedUnique } from '../host/collections.ts';
import { listed } from '../host/plain-text.ts';
import type { Blocker } from './resolution.schema.ts';

const MOST_CULPRITS = 3;

/**
 * Finds the packages on which the resolver fails, by resolving subsets. The manager's message only decides where to
 * look first, because it often names a deep dependency. A package is blamed only once the rest has resolved without it.
 */
export async function withCulprits(
  failure: Blocker,
  chosen: string[],
  fails: (names: string[]) => Promise<boolean>,
): Promise<Blocker> {
  let rest = sortedUnique(chosen);
  if (failure.code !== 'resolver-failed' || failure.package !== null || rest.length < 2) return failure;
  const blaming = (names: string[]): Blocker => {
    const without = sortedUnique(names);
    const message = `${failure.message}\nThe other packages resolve without ${listed(without)}.`;
    return { ...failure, message, package: without[0] ?? null, without };
  };
  const words = new Set(failure.message.match(/@?[\w.-]+(?:\/[\w.-]+)?/g));
  const [named, alsoNamed] = rest.filter((name) => words.has(name));
  if (named && !alsoNamed && !(await fails(rest.filter((name) => name !== named)))) return blaming([named]);
  if (await fails([])) return failure;

  const culprits: string[] = [];
  while (culprits.length < MOST_CULPRITS && rest.length > 1) {
    // The shortest run of names that fails ends with a culprit.
    let [passing, failing] = [0, rest.length];
    while (failing - passing > 1) {
      const length = (passing + failing) >> 1;
      if (await fails(rest.slice(0, length))) failing = length;
      else passing = length;
    }
    culprits.push(...rest.slice(passing, failing));
    rest = rest.toSpliced(passing, 1);
    if (rest.length === passing || !(await fails(rest))) return blaming(culprits);
  }
  return failure;
}
