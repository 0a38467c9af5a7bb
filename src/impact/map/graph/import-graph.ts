import { posix } from 'node:path';
import { sortedBy, sortedUnique } from '../../../host/collections.ts';
import type { TextFile } from '../../../host/files.ts';
import type { Task } from '../../../host/task.ts';
import { forEachInSlices } from '../../../host/time-slices.ts';
import { type Project, ownerFinder } from '../../../project/project.ts';
import { analyseFiles } from '../../../usage/analyse-files.ts';
import { isSourceFile } from '../../../usage/analyzers.ts';
import { quotedSpecifiers, readSources } from '../../../usage/read-sources.ts';
import { offeredFileFilter } from './offered-files.ts';
import { ModuleResolver } from './module-resolver.ts';
import { type Edges, addEdge, reach } from './reach.ts';
import { Tsconfigs } from './tsconfigs.ts';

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

/** Only the files that may lead to `targets` are parsed. */
export async function importGraphTo(project: Project, targets: string[], task: Task): Promise<ImportGraph> {
  const tsconfigs = new Tsconfigs(project);
  const resolver = new ModuleResolver(project, tsconfigs);
  const resolve = resolveTowards(project, targets, resolver);
  const { sources, gaps } = await possibleDependents(project, targets, resolve, task);
  const importers: Edges = new Map();
  const loads: Edges = new Map();
  const analysed = sortedBy(await analyseFiles(sources, task), ([file]) => file);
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
  const entries = new Set(sources.filter(offeredFileFilter(project, resolver)).map(({ path }) => path));
  return { importers, loads, entries, gaps: sortedUnique([...gaps, ...tsconfigs.failures]) };
}

/** The files that may lead to `targets`, found without parsing. */
export async function filesLeadingTo(project: Project, targets: string[], task: Task): Promise<string[]> {
  if (targets.length === 0) return [];
  const resolve = resolveTowards(project, targets, new ModuleResolver(project, new Tsconfigs(project)));
  return (await possibleDependents(project, targets, resolve, task)).sources.map(({ path }) => path);
}

function resolveTowards(project: Project, targets: string[], resolver: ModuleResolver): Resolve {
  const ownerOf = ownerFinder(project);
  const homes = new Set(targets.map(ownerOf));
  return (importer, specifier) => {
    const files = resolver.resolve(importer, specifier);
    if (files.length > 0) return files;
    if (resolver.mayBeAlias(specifier)) return homes.has(ownerOf(importer)) ? null : files;
    const workspace = resolver.workspaceNamedBy(importer, specifier);
    if (!workspace || !homes.has(workspace) || workspace === ownerOf(importer)) return files;
    const isScript = specifier === workspace.name || !posix.extname(specifier) || isSourceFile(specifier);
    return isScript ? null : files;
  };
}

/** Follows quoted strings instead of imports, which needs no parser and can only find too much. */
async function possibleDependents(
  { directory, files }: Project,
  targets: string[],
  resolve: Resolve,
  task: Task,
): Promise<{ sources: TextFile[]; gaps: string[] }> {
  const texts = new Map<string, string>();
  const mentions: Edges = new Map();
  const starts = [...targets];
  const unread = await readSources(directory, files.filter(isSourceFile), task, ({ path, text }) => {
    texts.set(path, text);
    for (const specifier of new Set(quotedSpecifiers(text))) {
      const mentioned = resolve(path, specifier);
      if (mentioned === null) starts.push(path);
      else for (const file of mentioned) addEdge(mentions, file, path);
    }
  });
  const sources = [...reach(mentions, starts).keys()].map((path) => ({ path, text: texts.get(path) ?? '' }));
  return { sources, gaps: unread.map(({ message }) => message) };
}
