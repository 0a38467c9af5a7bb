import { posix } from 'node:path';
import { remembered, sortedUnique } from '../../../host/collections.ts';
import type { TextFile } from '../../../host/files.ts';
import type { Task } from '../../../host/task.ts';
import { type Project, ownerFinder } from '../../../project/project.ts';
import { analyseFiles } from '../../../usage/analyse-files.ts';
import { isSourceFile } from '../../../usage/analyzers.ts';
import { quotedSpecifiers, readSources } from '../../../usage/read-sources.ts';
import { declaredEntries, sourceCandidates } from './entry-points.ts';
import { ModuleResolver } from './module-resolver.ts';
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

/** Quoted strings first narrow the project to the files that may lead to `targets`, and only those are parsed. */
export async function importGraphTo(project: Project, targets: string[], task: Task): Promise<ImportGraph> {
  const resolver = new ModuleResolver(project);
  const ownerOf = ownerFinder(project);
  const homes = new Set(targets.map(ownerOf));
  /** An import of a target's workspace that leads to no file, as when its entry is generated. */
  const isUntraced = (file: string, specifier: string): boolean => {
    const workspace = resolver.workspaceNamedBy(file, specifier);
    const isScript = specifier === workspace?.name || !posix.extname(specifier) || isSourceFile(specifier);
    return workspace !== undefined && homes.has(workspace) && workspace !== ownerOf(file) && isScript;
  };

  const texts = new Map<string, string>();
  const mentions: Edges = new Map();
  const suspects = [...targets];
  const unread = await readSources(project.directory, project.files.filter(isSourceFile), task, ({ path, text }) => {
    texts.set(path, text);
    for (const specifier of new Set(quotedSpecifiers(text))) {
      const files = resolver.resolve(path, specifier);
      for (const file of files) addEdge(mentions, file, path);
      if (files.length === 0 && isUntraced(path, specifier)) suspects.push(path);
    }
  });
  const sources = [...reach(mentions, suspects).keys()].map((path): TextFile => ({
    path,
    text: texts.get(path) ?? '',
  }));

  const graph = { importers: new Map(), loads: new Map(), gaps: unread.map(({ message }) => message) };
  for (const [file, { references, failure }] of await analyseFiles(sources, task)) {
    if (failure !== null) graph.gaps.push(`Can't parse ${file}: ${failure}.`);
    for (const { specifier, loading } of references) {
      const files = resolver.resolve(file, specifier);
      if (files.length === 0 && isUntraced(file, specifier))
        graph.gaps.push(`No source file was found for ${specifier}.`);
      for (const imported of files) {
        addEdge(graph.importers, imported, file);
        if (loading !== 'types') addEdge(graph.loads, file, imported);
      }
    }
  }
  const isEntry = entryTest(project, resolver);
  const entries = sources
    .filter(({ path, text }) => isEntry(path) && /\bexports?\b/.test(text))
    .map(({ path }) => path);
  return { ...graph, entries: new Set(entries), gaps: sortedUnique([...graph.gaps, ...resolver.aliases.failures]) };
}

function entryTest(project: Project, resolver: ModuleResolver): (file: string) => boolean {
  const ownerOf = ownerFinder(project);
  const known = new Map<string, { files: string[]; prefixes: string[] }>();
  return (file) => {
    const workspace = ownerOf(file);
    if (!workspace) return false;
    const { files, prefixes } = remembered(known, workspace.path, () => {
      const entries = declaredEntries(workspace);
      const prefixOf = (pattern: string): string[] =>
        sourceCandidates(workspace, pattern)
          .map((candidate) => candidate.slice(0, candidate.indexOf('*')))
          .filter((prefix) => project.files.some((path) => path.startsWith(prefix)))
          .slice(0, 1);
      return {
        files: entries.flatMap((entry) => resolver.sourcesOfEntry(workspace, entry)),
        prefixes: entries.filter((entry) => entry.includes('*')).flatMap(prefixOf),
      };
    });
    return files.includes(file) || prefixes.some((prefix) => file.startsWith(prefix));
  };
}
