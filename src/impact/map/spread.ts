import { groupBy, sortedUnique } from '../../host/collections.ts';
import { counted, workspaceInWords } from '../../host/plain-text.ts';
import type { Task } from '../../host/task.ts';
import { type Project, ownerFinder } from '../../project/project.ts';
import { isSourceFile, isTestFile } from '../../usage/analyzers.ts';
import type { ImportGraph } from './graph/import-graph.ts';
import { reach } from './graph/reach.ts';
import type { CascadingEffect } from './impact-map.schema.ts';

/** How far the broken files reach through the project's own imports. */
export interface Spread {
  effects: CascadingEffect[];
  /** Whether the breaks lie in several workspaces, reach another, or lie behind what one exports. */
  leavesWorkspace: boolean;
  /** The broken files that no test loads. */
  untested: string[];
  gaps: string[];
}

export async function spreadOf(project: Project, broken: string[], task: Task): Promise<Spread> {
  if (broken.length === 0) return { effects: [], leavesWorkspace: false, untested: [], gaps: [] };
  const { importGraphTo } = await import('./graph/import-graph.ts');
  const graph = await importGraphTo(project, broken, task);
  const ownerOf = ownerFinder(project);
  const workspaceOf = (file: string): string => ownerOf(file)?.path ?? '.';
  const nearest = reach(graph.importers, broken);
  const tested = reach(graph.loads, [...nearest.keys()].filter(isTestFile));
  const outward = workspaceEffects(graph, broken, workspaceOf);
  return {
    effects: [...fileEffects(nearest), ...outward],
    leavesWorkspace: new Set(broken.map(workspaceOf)).size > 1 || outward.length > 0,
    untested: broken.filter((file) => isSourceFile(file) && !tested.has(file)),
    gaps: graph.gaps,
  };
}

/** Each dependent is listed once, under the nearest broken file, so that the map grows no faster than the project. */
function fileEffects(nearest: Map<string, string>): CascadingEffect[] {
  const dependents = [...nearest].filter(([file, source]) => file !== source);
  return [...groupBy(dependents, ([, source]) => source)].flatMap(([source, own]) =>
    [...groupBy(own, ([file]) => (isTestFile(file) ? 'test' : 'file'))].map(([kind, pairs]) => {
      const affected = sortedUnique(pairs.map(([file]) => file));
      const description = `${source} breaks, and is imported directly or indirectly by ${counted(affected.length, kind)}.`;
      return { kind, source, affected, description };
    }),
  );
}

function workspaceEffects(
  graph: ImportGraph,
  broken: string[],
  workspaceOf: (file: string) => string,
): CascadingEffect[] {
  return [...groupBy(broken, workspaceOf)].flatMap(([source, files]): CascadingEffect[] => {
    const reached = [...reach(graph.importers, files).keys()];
    const affected = sortedUnique(reached.map(workspaceOf)).filter((workspace) => workspace !== source);
    const entries = reached.filter(
      (file) => graph.entries.has(file) && !isTestFile(file) && workspaceOf(file) === source,
    );
    const [entry] = sortedUnique(entries);
    const place = workspaceInWords(source);
    const description =
      affected.length > 0
        ? `What breaks in ${place} is imported by ${counted(affected.length, 'other workspace')}.`
        : `What breaks in ${place} lies behind its entry point ${entry}.`;
    return affected.length > 0 || entry ? [{ kind: 'workspace', source, affected, description }] : [];
  });
}
