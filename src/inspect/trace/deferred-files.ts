import { sortedBy } from '../../host/collections.ts';

/** For each of the project's files, the files that it loads. */
export type FileLoads = Map<string, { to: string; isStatic: boolean }[]>;

/** The files that can't be reached statically from an entry file, such as a lazy route and its modules. */
export function deferredFiles(loads: FileLoads): Set<string> {
  const edges = [...loads.values()].flat();
  const loaded = new Set(edges.map(({ to }) => to));
  const loadedLate = new Set(edges.filter(({ isStatic }) => !isStatic).map(({ to }) => to));
  const reached = new Set<string>();
  const atStart = new Set<string>();
  const spread = (into: Set<string>, start: string, staticOnly: boolean): void => {
    const pending = [start];
    for (const file of pending) {
      if (into.has(file)) continue;
      into.add(file);
      for (const { to, isStatic } of loads.get(file) ?? []) if (isStatic || !staticOnly) pending.push(to);
    }
  };

  // An entry file inside an import cycle looks like any other file. The best guess is one that has dynamic imports.
  const likeliestFirst = sortedBy(
    loads.keys(),
    (file) => Number(loaded.has(file)),
    (file) => Number(loadedLate.has(file)),
    (file) => Number(loads.get(file)?.every(({ isStatic }) => isStatic)),
  );
  for (const file of likeliestFirst) {
    if (reached.has(file)) continue;
    spread(reached, file, false);
    spread(atStart, file, true);
  }
  return new Set([...reached].filter((file) => !atStart.has(file)));
}
