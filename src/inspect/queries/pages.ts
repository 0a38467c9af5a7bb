import { sortedBy } from '../../host/collections.ts';
import { stableId } from '../../host/digest.ts';
import { ApmError } from '../../host/errors.ts';
import type { Task } from '../../host/task.ts';
import { forEachInSlices } from '../../host/time-slices.ts';
import type { SnapshotView } from '../costs/view.ts';
import type { Element, RequestOf, ResultOf } from '../protocol.schema.ts';
import { bytesOf, elementOf, labelOfSubject, laneOf } from './elements.ts';
import type { SourceReader } from './source.ts';
import {
  type QuerySubject,
  childrenOf,
  dependencySubject,
  fileSubject,
  packageSubject,
  subjectOf,
  workspaceSubject,
} from './subjects.ts';

const DEFAULT_LIMIT = 200;

export async function treePage(
  view: SnapshotView,
  reader: SourceReader,
  request: RequestOf<'tree'>,
  task: Task,
): Promise<ResultOf<'tree'>> {
  const parent = request.element === undefined ? null : await subjectOf(view, reader, request.element, task);
  const subjects = parent ? await childrenOf(view, reader, parent, task) : view.workspaces.map(workspaceSubject);
  return pageOf(view, subjects, ['tree', request.element ?? null], request, task);
}

export function listPage(view: SnapshotView, request: RequestOf<'list'>, task: Task): Promise<ResultOf<'list'>> {
  const { kind = 'package', lane = null, name = '', sort = 'name' } = request;
  if (lane !== null) view.refuseIfOutline('filter by');
  const matching = subjectsOfKind(view, kind).filter(
    (subject) =>
      labelOfSubject(subject).toLowerCase().includes(name.toLowerCase()) &&
      (lane === null || laneOf(view, subject) === lane),
  );
  // The largest first, and those without a figure last.
  const keyed = matching.map((subject) => ({
    subject,
    key: sort === 'name' ? labelOfSubject(subject) : -(bytesOf(view, subject)[sort].value ?? -1),
  }));
  const subjects = sortedBy(keyed, ({ key }) => key).map(({ subject }) => subject);
  return pageOf(view, subjects, ['list', kind, lane, name, sort], request, task);
}

function subjectsOfKind(view: SnapshotView, kind: RequestOf<'list'>['kind']): QuerySubject[] {
  if (kind === 'dependency')
    return view.workspaces.flatMap((workspace) => view.dependenciesOf(workspace)).map(dependencySubject);
  const packages = view.snapshot.packages.filter(({ id }) => view.snapshot.scope === null || view.inScope.has(id));
  if (kind === 'package') return packages.map(packageSubject);
  return packages.flatMap((instance) => view.filesOf(instance).map((entry) => fileSubject(instance, entry)));
}

/** A page handle is an offset plus a digest of the snapshot and the filter, so it can't be used with another query. */
async function pageOf(
  view: SnapshotView,
  subjects: QuerySubject[],
  filter: (string | null)[],
  { page, limit = DEFAULT_LIMIT }: { page?: string; limit?: number },
  task: Task,
): Promise<ResultOf<'tree'>> {
  const { snapshotId } = view.snapshot;
  const binding = stableId(snapshotId, ...filter);
  const [, bound, offset] = /^(\w+)\.(\d+)$/.exec(page ?? `${binding}.0`) ?? [];
  if (bound !== binding) {
    throw new ApmError('stale', 'That page handle belongs to another snapshot or another filter.', {
      hint: 'Ask again without `page`.',
    });
  }
  const end = Number(offset) + limit;
  const elements: Element[] = [];
  await forEachInSlices(subjects.slice(Number(offset), end), task, (subject) =>
    elements.push(elementOf(view, subject)),
  );
  return { snapshotId, elements, total: subjects.length, nextPage: end < subjects.length ? `${binding}.${end}` : null };
}
