import { posix } from 'node:path';
import { groupBy, sortedBy, sortedUnique } from '../../../host/collections.ts';
import type { Task } from '../../../host/task.ts';
import { forEachInSlices } from '../../../host/time-slices.ts';
import { packageNameOf } from '../../../modules/specifiers.ts';
import type { Project } from '../../../project/project.ts';
import { analyseFiles } from '../../../usage/analyse-files.ts';
import { isSourceFile } from '../../../usage/analyzers.ts';
import { type ProjectSource, ProjectSources } from '../../../usage/project-sources.ts';
import { offeredFileFilter } from './offered-files.ts';
import { type Edges, addEdge, reach } from './reach.ts';

/** The part of the project's import graph that leads to some files. */
export interface ImportGraph {
  /** For each file, the files that import it. */
  importers: Edges;
  /** For each file, the files that it loads when it runs. */
  loads: Edges;
  /** The files in it that their workspace's manifest offers to other packages, and that export something. */
  entries: Set<string>;
  /** Why the graph may lack an edge. */
  gaps: string[];
}

/** The files behind a specifier, or null where it may lead into a target's workspace and can't be followed. */
type Resolve = (importer: string, specifier: string) => string[] | null;

/** No package's name begins so, and what follows the first slash is a path below some folder. */
const ALIAS = /^(?:[$~#][^/]*|@)\/(.+)/;
const SCRIPT_EXTENSION = /(?:\.d)?\.[cm]?[jt]sx?$/;

/** Only the files that may lead to `targets` are parsed. */
export async function importGraphTo(project: Project, targets: string[], task: Task): Promise<ImportGraph> {
  const all = new ProjectSources(project);
  const resolve = resolveTowards(all, targets);
  const { sources, gaps } = await possibleDependents(all, targets, resolve, task);
  const importers: Edges = new Map();
  const loads: Edges = new Map();
  const texts = sources.map(({ path, text }) => ({ path, text }));
  const analysed = sortedBy(await analyseFiles(texts, task), ([file]) => file);
  await forEachInSlices(analysed, task, ([file, { references, failure }]) => {
    if (failure !== null) gaps.push(`Can't parse ${file}: ${failure}.`);
    for (const { specifier, loading } of references) {
      const files = resolve(file, specifier);
      if (files === null) gaps.push(`No source file was found for ${specifier}.`);
      for (const imported of files ?? []) {
        addEdge(importers, imported, file);
        if (loading !== 'types') addEdge(loads, file, imported);
      }
    }
  });
  const entries = new Set(sources.filter(offeredFileFilter(all)).map(({ path }) => path));
  return { importers, loads, entries, gaps: sortedUnique([...gaps, ...all.modules.tsconfigs.faults]) };
}

/** The files that may lead to `targets`, found without parsing. */
export async function filesLeadingTo(project: Project, targets: string[], task: Task): Promise<ProjectSource[]> {
  if (targets.length === 0) return [];
  const all = new ProjectSources(project);
  return (await possibleDependents(all, targets, resolveTowards(all, targets), task)).sources;
}

function resolveTowards({ tree, modules, files: all }: ProjectSources, targets: string[]): Resolve {
  const homes = new Set(targets.map(tree.ownerOf));
  const stems = groupBy(
    all.filter(isSourceFile).map((file) => `/${file.replace(SCRIPT_EXTENSION, '')}`),
    (stem) => posix.basename(stem),
  );
  const endsSomeStem = (end: string): boolean =>
    stems.get(posix.basename(end))?.some((stem) => stem.endsWith(`/${end}`)) ?? false;
  return (importer, specifier) => {
    const files = modules.graph.leadOf(tree.absolute(importer), specifier).files.map((file) => tree.relative(file));
    if (files.length > 0) return files;
    // It looks like a bundler's alias for one of the project's files. Only the bundler's config could say which.
    const tail = ALIAS.exec(specifier)?.[1]?.replace(SCRIPT_EXTENSION, '');
    if (tail && [tail, `${tail}/index`].some(endsSomeStem)) return homes.has(tree.ownerOf(importer)) ? null : files;
    const workspace = tree.workspaceNamed(packageNameOf(specifier), importer);
    if (!workspace || !homes.has(workspace) || workspace === tree.ownerOf(importer)) return files;
    const isScript = specifier === workspace.name || !posix.extname(specifier) || isSourceFile(specifier);
    return isScript ? null : files;
  };
}

/** Follows quoted strings instead of imports, which needs no parser and can only find too much. */
async function possibleDependents(
  all: ProjectSources,
  targets: string[],
  resolve: Resolve,
  task: Task,
): Promise<{ sources: ProjectSource[]; gaps: string[] }> {
  const byPath = new Map<string, ProjectSource>();
  const mentions: Edges = new Map();
  const starts = [...targets];
  const gaps: string[] = [];
  const take = (source: ProjectSource): void => {
    const { path, leads, problem, place } = source;
    if (problem && place === 'listed') gaps.push(problem.message);
    if (problem) return;
    byPath.set(path, source);
    for (const specifier of leads.keys()) {
      const mentioned = resolve(path, specifier);
      if (mentioned === null) starts.push(path);
      else for (const file of mentioned) addEdge(mentions, file, path);
    }
  };
  await all.read(() => true, task, take);
  return { sources: [...reach(mentions, starts).keys()].flatMap((path) => byPath.get(path) ?? []), gaps };
}
