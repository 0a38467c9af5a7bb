import type { Element } from '../../inspect/protocol.schema.ts';
import { dependencyId, workspaceId } from '../../inspect/snapshot/element-ids.ts';
import { PLAN_COST } from '../screens/diff.ts';
import { pageOf } from '../screens/page.ts';
import {
  TOP,
  forgotten,
  isRunning,
  started,
  withCursor,
  withOverlay,
  withPlace,
  withView,
  withoutOverlay,
} from '../state/changes.ts';
import { capturing, inspecting, previewing, withInspector } from '../state/inspecting.ts';
import { type PreviewRequest, isMeasured } from '../state/inspector-state.ts';
import type { State } from '../state/state.ts';
import { type TreeRow, rowId, treeRows } from '../state/tree-rows.ts';
import type { Command } from './binding.ts';
import { whyNoPlan } from './plan.ts';
import { onRow } from './select.ts';

const NOT_MEASURED = 'The snapshot has not been measured yet.';

function inspectingDependency(state: State, workspace: string | undefined, name: string): State {
  if (workspace === undefined) return inspecting(state, null);
  const parent = workspaceId(workspace);
  return inspecting(state, { parent, id: rowId(parent, dependencyId(workspace, name)) });
}

export const inspectRow: Command = (state, key) =>
  pageOf(state).current
    ? onRow((next, row) => inspectingDependency(next, row.declarations[0]?.workspace, row.name))(state, key)
    : inspecting(state, null);

/** On the cost, the whole difference. Anywhere else, the tree at the target under the cursor, or at the first. */
export const inspectPlan: Command = (state) => {
  const { plan, cost } = state.review;
  if (!plan) return whyNoPlan(state);
  const { current } = pageOf(state);
  if (current?.id === PLAN_COST && cost)
    return withOverlay(withInspector(state, { diff: { title: 'The plan', request: { plan }, report: cost } }), 'diff');
  const target = plan.targets.find(({ name }) => name === current?.words) ?? plan.targets[0];
  return inspectingDependency(state, target?.workspaces[0], target?.name ?? '');
};

export function currentTreeRow(state: State): TreeRow | undefined {
  const id = pageOf(state).current?.id;
  return treeRows(state.inspector).find((row) => row.id === id);
}

function onTreeRow(command: (state: State, row: TreeRow) => State | string): Command {
  return (state) => {
    const row = currentTreeRow(state);
    return row ? command(withPlace(state, { cursor: row.id }), row) : 'There is no row under the cursor.';
  };
}

/** A filter would hide what opens, so it is dropped. */
function toggled(state: State, { id, isOpen, element }: TreeRow): State | string {
  if (!element.hasChildren) return `There is nothing under ${element.label}.`;
  const open = new Set(state.inspector.open);
  if (isOpen) open.delete(id);
  else open.add(id);
  return withPlace(withInspector(state, { open }), { filter: '', reading: false });
}

export const toggleBranch = onTreeRow(toggled);

export const stepInOrOut: Command = (state, key) =>
  onTreeRow((next, row) => {
    if (key.name === 'left') return row.isOpen ? toggled(next, row) : withCursor(next, row.parent ?? row.id);
    if (!row.isOpen) return toggled(next, row);
    return withCursor(next, treeRows(next.inspector).find(({ parent }) => parent === row.id)?.id ?? row.id);
  })(state, key);

export const toggleFlat: Command = (state) => withPlace(withInspector(state, { isFlat: !state.inspector.isFlat }), TOP);

export const toggleOrder: Command = (state) => withInspector(state, { bySize: !state.inspector.bySize });

export const weigh = onTreeRow((state, { element: { id } }) => {
  const { report } = state.inspector;
  if (!report || !isMeasured(report)) return NOT_MEASURED;
  return started(state, { name: 'weigh', snapshotId: report.snapshotId, id }, 'Counting tokens');
});

export const askToPrepare: Command = (state) => {
  const { report } = state.inspector;
  if (!report || !isMeasured(report)) return NOT_MEASURED;
  if (isRunning(state, 'prepare')) return 'It is being prepared.';
  if (report.preparation.downloads.length === 0) return 'There is nothing to download.';
  const asking = withOverlay(withInspector(state, { downloads: null }), 'downloads');
  return started(asking, { name: 'prepare', snapshotId: report.snapshotId, download: false }, 'Looking up the sizes');
};

export const prepareNow: Command = (state) => {
  const { report, downloads } = state.inspector;
  if (!report || !downloads) return 'The list of downloads is not ready.';
  return started(
    withoutOverlay(state),
    { name: 'prepare', snapshotId: report.snapshotId, download: true },
    'Downloading',
  );
};

export const askForContext: Command = (state) => {
  const context = state.inspector.report?.context;
  if (!context) return NOT_MEASURED;
  const text = [context.os, context.cpu, ...context.conditions].join(' ');
  return withView(state, { prompt: { purpose: 'context', text, offered: false } });
};

export function withContext(state: State, text: string): State {
  const [os, cpu, ...conditions] = text.split(/[\s,/]+/).filter(Boolean);
  return capturing(withInspector(state, { context: cpu === undefined ? { os } : { os, cpu, conditions } }));
}

function whatIf(state: State, title: string, request: PreviewRequest): State | string {
  if (state.inspector.isWhatIf) return 'This tree is already a preview. esc goes back to it.';
  return previewing(state, { title, request: { ...request, context: state.inspector.context } });
}

/** A preview of a change to the dependency under the cursor, which is named as in a selection. */
function onDependency(change: (selection: string, element: Element) => [string, PreviewRequest]): Command {
  return onTreeRow((state, { element }) => {
    const dependency = state.inspector.report?.dependencies.find(({ id }) => id === element.id);
    if (!dependency) return "This works on a workspace's own dependency.";
    return whatIf(state, ...change(`${dependency.workspace}:${dependency.name}`, element));
  });
}

export const previewRemoval = onDependency((selection, { label }) => [`Remove ${label}`, { remove: [selection] }]);

export const previewUpgrade = onDependency((selection, { label }) => [
  `Upgrade ${label} to its latest`,
  { selections: [`${selection}@latest`] },
]);

export const previewOtherLane = onDependency((_, { label: name, lane: today }) => {
  const lane = today === 'static' ? 'dynamic' : 'static';
  return [`Make ${name} ${lane}`, { place: [{ name, lane }] }];
});

export const askForAddition: Command = (state) =>
  withView(state, { prompt: { purpose: 'addition', text: '', offered: false } });

export function withAddition(state: State, text: string): State | string {
  const add = text.split(' ').filter(Boolean);
  return add.length > 0 ? whatIf(state, `Add ${add.join(', ')}`, { add }) : state;
}

export const prepareDiff: Command = (state) => {
  const { diff } = state.inspector;
  if (!diff?.report?.preparation.downloads.length) return 'There is nothing to download.';
  return previewing(state, { title: diff.title, request: { ...diff.request, prepare: true } });
};

export const openTreeAfter: Command = (state) => {
  const snapshotId = state.inspector.diff?.report?.after.snapshotId;
  if (snapshotId === undefined) return 'The preview is not ready.';
  const overlays = [...state.view.overlays, 'tree' as const];
  const shown = withInspector(withView(forgotten(state, 'capture', 'prepare'), { overlays }), {
    isWhatIf: true,
    report: null,
    branches: new Map(),
  });
  return started(shown, { name: 'reopen', snapshotId }, 'Reading the snapshot');
};
