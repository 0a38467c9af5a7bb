import { groupBy } from '../../host/collections.ts';
import type { Diagnostic } from '../../host/diagnostic.schema.ts';
import { counted } from '../../host/plain-text.ts';
import type { Task } from '../../host/task.ts';
import { forEachInSlices } from '../../host/time-slices.ts';
import { labelOf } from '../../managers/lock-graph.ts';
import { costsOf, payloadCosts, sizeOf, unresolvedIn } from '../costs/costs.ts';
import { LANES } from '../costs/import-reach.ts';
import { UNAVAILABLE, estimatedIf, sumOf } from '../costs/measures.ts';
import { byteScale } from '../costs/scale.ts';
import type { SnapshotView } from '../costs/view.ts';
import type { InspectReport, Lane, Measure } from '../report.schema.ts';
import { ownerId, pathIn, workspaceId } from '../snapshot/element-ids.ts';
import type { TraceGap } from '../snapshot/snapshot.schema.ts';
import { copiesIn, hasSupposedLanes, reachedIn } from './lane-parts.ts';
import { otherContexts } from './other-contexts.ts';
import { preparationOf, statusOf } from './preparation.ts';

const GAP_WORDS: Record<TraceGap['cause'], string> = {
  computed: 'A module name is worked out at run time',
  unparsed: 'Source is too large or does not parse',
  unresolved: 'An import leads to no file in this context',
  'no-content': 'An imported package has no content here, and is taken to load all its dependencies,',
};

const OUTLINE: Diagnostic = {
  code: 'outline',
  message: 'Only the locks have been read, so no size or lane is known yet.',
};

export async function inspectReportOf(view: SnapshotView, task: Task): Promise<InspectReport> {
  const { snapshotId, context, stages, diagnostics } = view.snapshot;
  const scale = byteScale(view);
  const dependencies: InspectReport['dependencies'] = [];
  const declared = view.workspaces.flatMap((workspace) => view.dependenciesOf(workspace));
  await forEachInSlices(declared, task, (dependency) => {
    const { id, workspace, name, instance } = dependency;
    const lane = view.laneOfDependency(dependency);
    dependencies.push({
      id,
      workspace,
      name,
      version: instance?.version ?? null,
      lane,
      bytes: costsOf(view, scale, id),
    });
  });

  const [copies, files] = [copiesIn(view), reachedIn(view)];
  const isSupposed = hasSupposedLanes(view);
  const hasGaps = isSupposed || view.workspaces.some(({ path }) => view.gaps.has(workspaceId(path)));
  const reached = (...lanes: Lane[]): Measure =>
    view.isTraced
      ? estimatedIf(hasGaps, sumOf(files.filter(({ lane }) => lanes.includes(lane)).map(({ size }) => size)))
      : UNAVAILABLE;
  return {
    schemaVersion: 1,
    snapshotId,
    status: statusOf(view, view.inScope),
    context,
    totals: {
      instances: copies.length,
      bytes: sizeOf(view, scale, view.inScope),
      ...payloadCosts(view, scale, view.inScope),
      reached: reached('static', 'dynamic'),
    },
    lanes: LANES.map((lane) => {
      const own = copies.filter((copy) => copy.lane === lane);
      return {
        lane,
        instances: own.length,
        bytes: view.isTraced ? estimatedIf(isSupposed, sumOf(own.map(({ size }) => size))) : UNAVAILABLE,
        reached: reached(lane),
      };
    }),
    dependencies,
    otherContexts: otherContexts(view),
    preparation: preparationOf(view.installed(view.inScope)),
    stages,
    diagnostics: [
      ...diagnostics,
      ...unresolvedDiagnostics(view),
      ...(view.isTraced ? gapDiagnostics(view) : [OUTLINE]),
    ],
  };
}

function unresolvedDiagnostics(view: SnapshotView): Diagnostic[] {
  const unresolved = unresolvedIn(view);
  if (!unresolved[0]) return [];
  const message = `Nothing is locked or installed for ${counted(unresolved.length, 'dependency', 'dependencies')}, such as ${unresolved[0].name}. Install the project, or where it has no lock, prepare it.`;
  return [{ code: 'unresolved-dependencies', message }];
}

function gapDiagnostics(view: SnapshotView): Diagnostic[] {
  const met = view.snapshot.gaps.filter(
    ({ at }) => view.inScope.has(ownerId(at) ?? at) && view.reach.get(at)?.lane !== 'conditional',
  );
  return [...groupBy(met, ({ cause }) => cause)].map(([cause, gaps]) => {
    const { at } = gaps[0];
    const owner = view.packages.get(ownerId(at) ?? '');
    const example = owner ? [labelOf(owner), pathIn(at) ?? []].flat().join('/') : at.replace(':', ' ');
    return {
      code: `imports-${cause}`,
      message: `${GAP_WORDS[cause]} in ${counted(gaps.length, 'place')}, such as ${example}. Imports may reach more or less than is shown.`,
    };
  });
}
