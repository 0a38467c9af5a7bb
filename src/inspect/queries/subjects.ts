import { ApmError } from '../../host/errors.ts';
import { formatBytes } from '../../host/limits.ts';
import type { Task } from '../../host/task.ts';
import { labelOf } from '../../managers/lock-graph.ts';
import type { Dependency, SnapshotView } from '../costs/view.ts';
import { lacksContent } from '../snapshot/draft.ts';
import { fileId, ownerId, pathIn, workspaceId } from '../snapshot/element-ids.ts';
import type { FileEntry, Package, SnapshotWorkspace } from '../snapshot/snapshot.schema.ts';
import type { FileExport } from './export-syntax.ts';
import type { ReadableFile, SourceReader } from './source.ts';

/** What an element's id stands for. */
export type QuerySubject = { id: string } & (
  | { kind: 'workspace'; workspace: SnapshotWorkspace }
  | { kind: 'dependency'; dependency: Dependency }
  | { kind: 'package'; instance: Package }
  | ({ kind: 'file' } & ReadableFile)
  | ({ kind: 'export'; exported: FileExport } & ReadableFile)
);

export function workspaceSubject(workspace: SnapshotWorkspace): QuerySubject {
  return { id: workspaceId(workspace.path), kind: 'workspace', workspace };
}

export function dependencySubject(dependency: Dependency): QuerySubject {
  return { id: dependency.id, kind: 'dependency', dependency };
}

export function packageSubject(instance: Package): QuerySubject {
  return { id: instance.id, kind: 'package', instance };
}

export function fileSubject(instance: Package, entry: FileEntry): QuerySubject {
  return { id: fileId(instance.id, entry[0]), kind: 'file', instance, entry };
}

export async function subjectOf(
  view: SnapshotView,
  reader: SourceReader,
  id: string,
  task: Task,
): Promise<QuerySubject> {
  const workspace = view.snapshot.workspaces.find(({ path }) => workspaceId(path) === id);
  const [dependency, instance, file] = [view.dependencies.get(id), view.packages.get(id), view.fileAt(id)];
  if (workspace) return workspaceSubject(workspace);
  if (dependency) return dependencySubject(dependency);
  if (instance) return packageSubject(instance);
  if (file && id.startsWith('file:')) return fileSubject(file.instance, file.entry);
  const exported = file && (await reader.exportsOf(file, task)).find((each) => each.id === id);
  if (file && exported) return { id, kind: 'export', exported, ...file };

  const owner = pathIn(id) === null ? undefined : view.packages.get(ownerId(id) ?? '');
  if (owner && lacksContent(owner)) {
    const size = owner.unpackedSize === null ? '' : ` (about ${formatBytes(owner.unpackedSize)})`;
    throw new ApmError('needs-preparation', `The snapshot lacks the content of ${labelOf(owner)}${size}.`, {
      hint: 'Prepare the snapshot first.',
    });
  }
  throw new ApmError('unknown-element', `The snapshot has no element "${id}".`, {
    hint: '`tree` and `list` give the ids.',
  });
}

/** The packages that a package depends on. A link to a workspace has that workspace's. */
export function dependenciesOfPackage(view: SnapshotView, { workspace, edges }: Package): Package[] {
  const linked = view.snapshot.workspaces.find(({ path }) => path === workspace)?.dependencies ?? [];
  const all = [...edges, ...linked.filter(({ kind }) => kind !== 'dev')];
  return [...new Set(all.flatMap(({ to }) => view.packages.get(to ?? '') ?? []))];
}

export async function childrenOf(
  view: SnapshotView,
  reader: SourceReader,
  parent: QuerySubject,
  task: Task,
): Promise<QuerySubject[]> {
  switch (parent.kind) {
    case 'workspace':
      return view.dependenciesOf(parent.workspace).map(dependencySubject);
    case 'dependency':
      return parent.dependency.instance ? [packageSubject(parent.dependency.instance)] : [];
    case 'package':
      return [
        ...dependenciesOfPackage(view, parent.instance).map(packageSubject),
        ...view.filesOf(parent.instance).map((entry) => fileSubject(parent.instance, entry)),
      ];
    case 'file':
      return (await reader.exportsOf(parent, task)).map((exported) => ({
        ...parent,
        id: exported.id,
        kind: 'export',
        exported,
      }));
    case 'export':
      return [];
  }
}
