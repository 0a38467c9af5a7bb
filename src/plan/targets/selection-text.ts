import { groupBy, sortedUnique } from '../../host/collections.ts';
import type { Baseline } from '../baseline.ts';
import type { Choice } from './choice.ts';

/** Selections that make exactly these choices. They name workspaces only where the bare name would move more. */
export function selectionsOf({ rows, root }: Baseline, choices: Choice[]): string[] {
  const selections = [...groupBy(choices, ({ name, to, range }) => `${name}@${range ?? to}`)].flatMap(
    ([selection, same]) => {
      const { name, to } = same[0];
      const moved = new Set(same.flatMap(({ declarations }) => declarations));
      const left = rows
        .filter((row) => row.name === name && row.current !== to)
        .flatMap(({ declarations }) => declarations)
        .filter((each) => !moved.has(each));
      const isWholeRoot = left.length === 0 && root.path === '.';
      return isWholeRoot || moved.size === 0
        ? [selection]
        : [...moved].map(({ workspace }) => `${workspace}:${selection}`);
    },
  );
  return sortedUnique(selections);
}
