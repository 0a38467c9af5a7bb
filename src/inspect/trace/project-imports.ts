import { isBuiltin } from 'node:module';
import { posix } from 'node:path';
import { sortedBy, sortedUnique } from '../../host/collections.ts';
import type { TextFile } from '../../host/files.ts';
import { counted } from '../../host/plain-text.ts';
import type { Task } from '../../host/task.ts';
import { forEachInSlices } from '../../host/time-slices.ts';
import { ModuleResolver } from '../../impact/map/graph/module-resolver.ts';
import { Tsconfigs } from '../../impact/map/graph/tsconfigs.ts';
import { type Project, ownerFinder } from '../../project/project.ts';
import { analyseFiles } from '../../usage/analyse-files.ts';
import { isSourceFile } from '../../usage/analyzers.ts';
import { packageNameOf } from '../../usage/module-references.ts';
import { readSources } from '../../usage/read-sources.ts';
import { analyseWithCache } from '../../usage/source-cache.ts';
import { type Draft, withStage } from '../snapshot/draft.ts';
import { workspaceId } from '../snapshot/element-ids.ts';
import type { Gap, ProjectImport } from '../snapshot/snapshot.schema.ts';
import { compiledImports } from './compiled-imports.ts';
import { importLinesOf } from './import-lines.ts';
import { type FileLoads, deferredFiles } from './deferred-files.ts';

/** Adds the project's imports of packages. One in a file that only `import()` leads to is dynamic, however it is written. */
export async function withProjectImports(
  draft: Draft,
  project: Project,
  task: Task & { sourceCache: boolean },
): Promise<Draft> {
  const ownerOf = ownerFinder(project);
  const declared = new Map(draft.workspaces.map(({ path, dependencies }) => [path, dependencies]));
  const paths = project.files.filter((file) => isSourceFile(file) && declared.has(ownerOf(file)?.path ?? ''));
  const sources: TextFile[] = [];
  const problems = await readSources(project.directory, paths, task, (file) => sources.push(file));
  const analysed = await (task.sourceCache ? analyseWithCache(project, sources, task) : analyseFiles(sources, task));

  const tsconfigs = new Tsconfigs(project, { staysInside: true });
  const resolver = new ModuleResolver(project, tsconfigs);
  const loads: FileLoads = new Map();
  const imports: ProjectImport[] = [];
  const gaps: Gap[] = [];
  await forEachInSlices(sources, task, (file) => {
    const found = analysed.get(file.path);
    if (!found) return;
    const { computed, failure } = found;
    const workspace = ownerOf(file.path)?.path ?? '.';
    const isDeclared = (name: string): boolean => declared.get(workspace)?.some((edge) => edge.name === name) ?? false;
    const references = compiledImports(file.path, found, tsconfigs.nearest(posix.dirname(file.path)), isDeclared);
    if (failure !== null)
      problems.push({ code: 'parse-error', message: `Can't parse ${file.path}: ${failure}.`, file: file.path });
    if (computed.length > 0) gaps.push({ at: workspaceId(workspace), cause: 'computed' });
    const own = importLinesOf(file, references).flatMap((line) => {
      const files = resolver.resolve(file.path, line.specifier);
      const name = packageNameOf(line.specifier);
      const isOwnFile = files.length > 0 && !resolver.workspaceNamedBy(file.path, line.specifier);
      if (name !== null && !isOwnFile && (isDeclared(name) || !isBuiltin(line.specifier)))
        imports.push({ workspace, ...line });
      return line.loading === 'types' ? [] : files.map((to) => ({ to, isStatic: line.loading === 'static' }));
    });
    loads.set(file.path, own);
  });

  const deferred = deferredFiles(loads);
  const isDeferred = ({ loading, site }: ProjectImport): boolean =>
    loading === 'static' && deferred.has(site?.file ?? '');
  const unread = sortedBy(problems, ({ file }) => file);
  for (const { file } of unread) gaps.push({ at: workspaceId(ownerOf(file)?.path ?? '.'), cause: 'unparsed' });
  const next: Draft = {
    ...draft,
    imports: imports.map((each) => (isDeferred(each) ? { ...each, loading: 'dynamic' } : each)),
    gaps,
    diagnostics: [
      ...draft.diagnostics,
      ...unread.map(({ code, message }) => ({ code, message })),
      ...sortedUnique(tsconfigs.failures).map((message) => ({ code: 'unread-tsconfig', message })),
    ],
  };
  return withStage(
    next,
    'source',
    `${counted(imports.length, 'import')} of packages in ${counted(paths.length, 'file')}`,
  );
}
