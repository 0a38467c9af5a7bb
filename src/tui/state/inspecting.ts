import type { Plan } from '../../plan-file/plan.schema.ts';
import { forgotten, isRunning, started, withCursor, withOverlay, withReview } from './changes.ts';
import { type Diff, type InspectorResult, type InspectorState, WORKSPACES } from './inspector-state.ts';
import type { State } from './state.ts';
import { type TreeRow, topBranch, treeRows } from './tree-rows.ts';

export function withInspector(state: State, change: Partial<InspectorState>): State {
  return { ...state, inspector: { ...state.inspector, ...change } };
}

export function capturing(state: State): State {
  const today = withInspector(forgotten(state, 'reopen', 'prepare'), { isWhatIf: false });
  return started(today, { name: 'capture', context: state.inspector.context }, 'Reading the lock');
}

/** Once a preview's tree has closed, the tree under it shows the real project again. */
export function withoutWhatIf(state: State): State {
  const { overlays } = state.view;
  if (!state.inspector.isWhatIf || overlays.at(-1) !== 'diff') return state;
  const emptied = withInspector(state, { isWhatIf: false, report: null, branches: new Map() });
  return overlays.includes('tree') ? capturing(emptied) : emptied;
}

export function previewing(state: State, { title, request }: Omit<Diff, 'report'>): State {
  const waiting = withInspector(state, { diff: { title, request, report: null } });
  const shown = state.view.overlays.at(-1) === 'diff' ? waiting : withOverlay(waiting, 'diff');
  return started(shown, { name: 'preview', request }, 'Resolving in staging');
}

/** Works out a ready plan's change in cost, while the user reads the plan. */
export function costingPlan(state: State, plan: Plan): State {
  const hasCost = plan.status === 'ready' && plan.targets.length > 0;
  return hasCost ? started(state, { name: 'plan-cost', request: { plan } }, 'Working out the cost') : state;
}

export function withInspectorResult(state: State, result: InspectorResult): State {
  const { details, diff, branches } = state.inspector;
  switch (result.type) {
    case 'snapshot':
      return withInspector(state, { report: result.report });
    case 'branch': {
      const { id, snapshotId, elements } = result;
      const loaded = withInspector(state, { branches: new Map(branches).set(id, { snapshotId, elements }) });
      const [first] = elements;
      const isFirstSight = id === WORKSPACES && state.inspector.open.size === 0 && !branches.get(id)?.elements.length;
      return isFirstSight && first ? withInspector(loaded, { open: new Set([first.id]) }) : loaded;
    }
    case 'details': {
      const { snapshotId, id, costs } = result.details;
      if (details?.id !== id || details.snapshotId !== snapshotId) return state;
      return withInspector(state, {
        details: { ...details, ...result.details, costs: { ...details.costs, ...costs } },
      });
    }
    case 'downloads':
      return withInspector(state, { downloads: result.downloads });
    case 'previewed': {
      const { request, report } = result;
      const costed = request.plan ? withReview(state, { cost: report }) : state;
      return diff?.request === request ? withInspector(costed, { diff: { ...diff, report } }) : costed;
    }
  }
}

/** Asks for what the tree lacks of its snapshot: the next open branch, and the details of the row under the cursor. */
export function withTreeLoading(state: State, current: TreeRow | undefined): State {
  const { inspector } = state;
  const snapshotId = inspector.report?.snapshotId;
  if (snapshotId === undefined) return state;
  const open = treeRows(inspector).filter(({ isOpen }) => isOpen);
  const due = [topBranch(inspector), ...open.map(({ element }) => element.id)].find(
    (id) => inspector.branches.get(id)?.snapshotId !== snapshotId,
  );
  if (due !== undefined && !isRunning(state, 'branch')) {
    // It counts as asked for from now on, so that a failure is shown and not tried again for ever.
    const branches = new Map(inspector.branches).set(due, {
      snapshotId,
      elements: inspector.branches.get(due)?.elements ?? [],
    });
    return started(withInspector(state, { branches }), { name: 'branch', snapshotId, id: due }, 'Opening');
  }
  const id = current?.element.id;
  if (id === undefined || (inspector.details?.id === id && inspector.details.snapshotId === snapshotId)) return state;
  const details = { snapshotId, id, explanation: null, source: null, costs: {} };
  return started(withInspector(forgotten(state, 'weigh'), { details }), { name: 'details', snapshotId, id }, 'Reading');
}

/** Opens the tree of the project as it is, at a row where one is given. */
export function inspecting(state: State, at: { parent: string; id: string } | null): State {
  const fresh = withInspector(withOverlay(state, 'tree'), {
    report: null,
    branches: new Map(),
    open: new Set(at ? [at.parent] : []),
    isFlat: false,
    details: null,
  });
  return capturing(at ? withCursor(fresh, at.id) : fresh);
}
