import { uniqueBy } from '../../host/collections.ts';
import { counted } from '../../host/plain-text.ts';
import { forEachInSlices } from '../../host/time-slices.ts';
import { isSourceFile } from '../../usage/analyzers.ts';
import { packageNameOf } from '../../usage/module-references.ts';
import type { Surroundings } from '../snapshot/content.ts';
import { type SnapshotDraft, withStage } from '../snapshot/draft.ts';
import { ownerId, pathIn, workspaceId } from '../snapshot/element-ids.ts';
import type { Link, Package, ProjectImport, TraceGap } from '../snapshot/snapshot.schema.ts';
import { ImportResolver } from './import-resolver.ts';
import { type PackageFile, PackageImports } from './package-imports.ts';

interface Step {
  links: Link[];
  gap: TraceGap['cause'] | null;
}

/** Follows the project's imports through the packages' files, one level at a time. Nothing is run. */
export async function withLinks(
  draft: SnapshotDraft,
  { projectDirectory, task }: Surroundings,
): Promise<SnapshotDraft> {
  const resolver = new ImportResolver(draft, projectDirectory);
  const imports = new PackageImports();
  const links: Link[] = [];
  await forEachInSlices(draft.imports, task, (each) => links.push(...projectLinks(resolver, each)));
  const gaps = draft.gaps.filter(({ at }) => ownerId(at) === null);
  const seen = new Set<string>();

  for (let followed = 0; followed < links.length;) {
    const next = links.slice(followed).filter(({ to, loading }) => loading !== 'types' && !seen.has(to));
    const level = [...new Set(next.map(({ to }) => to))].flatMap((id) => {
      seen.add(id);
      const instance = resolver.byId.get(ownerId(id) ?? '');
      return instance && resolver.present.has(instance)
        ? [{ id, instance, file: scriptAt(resolver, instance, id) }]
        : [];
    });
    followed = links.length;
    task.onProgress?.({ stage: 'trace', message: `Following imports through ${counted(seen.size, 'file')}` });
    await imports.read(
      level.flatMap(({ file }) => file ?? []),
      task,
    );
    await forEachInSlices(level, task, ({ id, instance, file }) => {
      if (!file && id !== instance.id) return;
      const step = file ? fromFile(resolver, imports, instance, id, file) : fromPackage(resolver, instance);
      for (const link of step.links) links.push(link);
      if (step.gap) gaps.push({ at: id, cause: step.gap });
    });
  }
  await imports.keep();

  const files = [...seen].filter((id) => pathIn(id) !== null).length;
  const next = { ...draft, links, gaps: uniqueBy(gaps, ({ at, cause }) => `${cause} ${at}`) };
  return withStage(next, 'imports', `${counted(links.length, 'import')} followed to ${counted(files, 'file')}`);
}

function projectLinks(resolver: ImportResolver, request: ProjectImport): Link[] {
  const { workspace, specifier, loading, symbols, site } = request;
  const { via, instance } = resolver.namedIn(workspace, packageNameOf(specifier) ?? '');
  const link = { from: workspaceId(workspace), via, loading, symbols, site, condition: null };
  if (!instance) return via === null ? [] : [{ ...link, to: via }];
  // The compiler drops an import of a package that has nothing but declarations.
  const isTypes =
    loading === 'types' || (resolver.modulesOf(instance)?.hasOnlyTypes && packageNameOf(specifier) === specifier);
  if (isTypes) return [{ ...link, to: instance.id, loading: 'types' }];
  return resolver.entriesOf(instance, request).map((destination) => ({ ...link, ...destination }));
}

function scriptAt(resolver: ImportResolver, instance: Package, id: string): PackageFile | null {
  const [modules, path, { content }] = [resolver.modulesOf(instance), pathIn(id), instance];
  return modules && content !== null && path !== null && isSourceFile(path) ? { content, modules, path } : null;
}

function fromFile(
  resolver: ImportResolver,
  imports: PackageImports,
  instance: Package,
  from: string,
  file: PackageFile,
): Step {
  const { lines, gap } = imports.of(file);
  const links = lines.flatMap(({ loading, symbols, site, ...request }) =>
    resolver
      .destinationsOf(instance, file.path, request)
      .map((destination): Link => ({ from, via: null, loading, symbols, site, ...destination })),
  );
  return { links, gap };
}

/** A package whose files are unknown is taken to load all that it requires, types aside. */
function fromPackage(resolver: ImportResolver, instance: Package): Step {
  if (instance.workspace !== null) return { links: [], gap: null };
  if (resolver.modulesOf(instance)) return { links: [], gap: 'unresolved' };
  const links = instance.edges.flatMap(({ name, kind, to }) => {
    const isLoaded = (kind === 'dependency' || kind === 'peer') && !name.startsWith('@types/');
    const other = isLoaded ? resolver.byId.get(to ?? '') : undefined;
    const entries = other ? resolver.entriesOf(other, { specifier: name, syntax: 'import' }) : [];
    return entries.map((entry): Link => ({
      from: instance.id,
      via: null,
      loading: 'static',
      symbols: [],
      site: null,
      ...entry,
    }));
  });
  return { links, gap: 'no-content' };
}
