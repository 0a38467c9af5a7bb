import { isBuiltin } from 'node:module';
import { sortedBy, sortedUnique } from '../../host/collections.ts';
import { counted } from '../../host/plain-text.ts';
import type { Task } from '../../host/task.ts';
import { forEachInSlices } from '../../host/time-slices.ts';
import { packageNameOf } from '../../modules/specifiers.ts';
import type { Project } from '../../project/project.ts';
import { analyseFiles } from '../../usage/analyse-files.ts';
import { type ProjectSource, ProjectSources } from '../../usage/project-sources.ts';
import { analyseWithCache } from '../../usage/source-cache.ts';
import type { UsageWarning } from '../../usage/usage-index.ts';
import { type SnapshotDraft, withStage } from '../snapshot/draft.ts';
import { workspaceId } from '../snapshot/element-ids.ts';
import type { ProjectImport, TraceGap } from '../snapshot/snapshot.schema.ts';
import { compiledImports } from './compiled-imports.ts';
import { importLinesOf } from './import-lines.ts';
import { type FileLoads, deferredFiles } from './deferred-files.ts';

/** Adds the project's imports of packages. One in a file that only `import()` leads to is dynamic, however it is written. */
export async function withProjectImports(
  draft: SnapshotDraft,
  project: Project,
  task: Task & { sourceCache: boolean },
): Promise<SnapshotDraft> {
  const all = new ProjectSources(project, { staysInside: true });
  const { tree, modules } = all;
  const declared = new Map(draft.workspaces.map(({ path, dependencies }) => [path, dependencies]));
  const read: ProjectSource[] = [];
  await all.read(
    (workspace) => declared.has(workspace?.path ?? ''),
    task,
    (source) => source.place !== 'foreign' && read.push(source),
  );
  const problems: UsageWarning[] = read.flatMap(({ problem, place }) => (place === 'listed' && problem) || []);
  const sources = sortedBy(read, ({ path }) => path).flatMap(({ path, text, problem }) =>
    problem ? [] : { path, text },
  );
  const analysed = await (task.sourceCache ? analyseWithCache(project, sources, task) : analyseFiles(sources, task));

  const loads: FileLoads = new Map();
  const imports: ProjectImport[] = [];
  const gaps: TraceGap[] = [];
  await forEachInSlices(sources, task, (file) => {
    const found = analysed.get(file.path);
    if (!found) return;
    const { computed, failure } = found;
    const workspace = tree.ownerOf(file.path)?.path ?? '.';
    const isDeclared = (name: string): boolean => declared.get(workspace)?.some((edge) => edge.name === name) ?? false;
    const references = compiledImports(file.path, found, modules.configsAround(tree.absolute(file.path)), isDeclared);
    if (failure !== null)
      problems.push({ code: 'parse-error', message: `Can't parse ${file.path}: ${failure}.`, file: file.path });
    if (computed.length > 0) gaps.push({ at: workspaceId(workspace), cause: 'computed' });
    const own = importLinesOf(file, references).flatMap((line) => {
      const { files, requests } = modules.graph.leadOf(tree.absolute(file.path), line.specifier);
      // A workspace stays a package where an alias leads to its source.
      const isWorkspace = tree.workspaceNamed(packageNameOf(line.specifier), file.path) !== undefined;
      for (const specifier of isWorkspace ? [line.specifier] : requests.map((one) => one.specifier)) {
        const name = packageNameOf(specifier);
        if (name !== null && (isDeclared(name) || isWorkspace || (files.length === 0 && !isBuiltin(specifier))))
          imports.push({ workspace, ...line, specifier });
      }
      const isStatic = line.loading === 'static';
      return line.loading === 'types' ? [] : files.map((to) => ({ to: tree.relative(to), isStatic }));
    });
    loads.set(file.path, own);
  });

  const deferred = deferredFiles(loads);
  const isDeferred = ({ loading, site }: ProjectImport): boolean =>
    loading === 'static' && deferred.has(site?.file ?? '');
  const unread = sortedBy(problems, ({ file }) => file);
  for (const { file } of unread) gaps.push({ at: workspaceId(tree.ownerOf(file)?.path ?? '.'), cause: 'unparsed' });
  const next: SnapshotDraft = {
    ...draft,
    imports: imports.map((each) => (isDeferred(each) ? { ...each, loading: 'dynamic' } : each)),
    gaps,
    diagnostics: [
      ...draft.diagnostics,
      ...unread.map(({ code, message }) => ({ code, message })),
      ...sortedUnique(modules.tsconfigs.faults).map((message) => ({ code: 'unread-tsconfig', message })),
    ],
  };
  return withStage(
    next,
    'source',
    `${counted(imports.length, 'import')} of packages in ${counted(read.length, 'file')}`,
  );
}
