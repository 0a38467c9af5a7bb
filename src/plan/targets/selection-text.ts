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
      const direct = isWholeRoot ? [selection] : [...moved].map(({ workspace }) => `${workspace}:${selection}`);
      const isShared =
        rows.some((row) => row.name === name) || choices.some((each) => each.name === name && each.to !== to);
      const nested = same
        .flatMap(({ parents }) => parents)
        .map(({ parent }) => (isShared ? `${parent.name}>${selection}` : selection));
      return [...(moved.size > 0 ? direct : []), ...nested];
    },
  );
  return sortedUnique(selections);
}
