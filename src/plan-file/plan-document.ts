import { posix } from 'node:path';
import { groupBy, sortedBy, uniqueBy } from '../host/collections.ts';
import { digestOf } from '../host/digest.ts';
import type { Inventory } from '../inventory/inventory.ts';
import { DEFAULT_MANAGER } from '../managers/known-managers.ts';
import type { LockGraph } from '../managers/lock-graph.ts';
import type { Baseline } from '../plan/baseline.ts';
import type { Settled } from '../plan/round.ts';
import { packageChanges } from '../plan/lock-audit.ts';
import type { Rewrite } from '../plan/staging/edits.ts';
import { inputDigests } from '../plan/staging/inputs.ts';
import type { Resolved } from '../plan/staging/staging.ts';
import { selectionsOf } from '../plan/targets/selection-text.ts';
import { projectPath } from '../project/install-root.ts';
import type { Freshness } from '../registry/freshness.schema.ts';
import { fingerprintOf } from './fingerprint.ts';
import { hunksOf } from './hunks.ts';
import type { Plan, PlannedFile, Step } from './plan.schema.ts';
import { NO_REPAIRS } from './repairs.schema.ts';
import { notChecked } from './review.ts';

export interface PlanDraft extends Settled {
  /** The root as it is on disk. */
  inventory: Inventory;
  baseline: Baseline | null;
  managerMajor: number | null;
  trustProject: boolean;
  advisories?: Plan['advisories'];
}

const NO_SHIPMENT_EVIDENCE = {
  overTheAir: 'unknown',
  reason: 'No package says whether this change can ship without a new native build.',
} as const;

export function planDocument(draft: PlanDraft, freshness: Freshness): Plan {
  const { inventory, baseline, targets, blockers } = draft;
  const { root } = inventory;
  const resolved = blockers.length === 0 ? draft.resolved : null;
  const files = resolved ? plannedFiles(inventory, resolved) : [];
  const manager = root.conflict ? null : (root.managerName ?? DEFAULT_MANAGER);
  const executor = { planFormat: 1, manager, major: draft.managerMajor } as const;
  const inputs = inputDigests(root, inventory.lockFile);
  // Required targets are left out of the request, because the planners add them again.
  const asked = draft.choices.filter(({ origin }) => origin !== 'required');
  const keptOperator = targets.some(({ to, edits }) =>
    edits.some(({ after }) => after.endsWith(`^${to}`) || after.endsWith(`~${to}`) || after.includes('||')),
  );
  return {
    schemaVersion: 1,
    status: blockers.length === 0 ? 'ready' : 'blocked',
    fingerprint: fingerprintOf({ root: root.path, inputs, targets, executor }),
    root: root.path,
    request: {
      selections: baseline ? selectionsOf(baseline, asked) : [],
      keepOperator: keptOperator,
      trustProject: draft.trustProject,
    },
    inputs,
    targets,
    blockers: sortedBy(
      blockers,
      ({ code }) => code,
      ({ message }) => message,
    ),
    warnings: sortedBy(
      uniqueBy(draft.warnings, ({ message }) => message),
      ({ code }) => code,
      ({ message }) => message,
    ),
    unknown: sortedBy(
      uniqueBy(draft.unknown, ({ name }) => name),
      ({ name }) => name,
    ),
    files,
    repairs: NO_REPAIRS,
    changes: baseline && resolved ? packageChanges(baseline.graph, resolved.graph) : [],
    advisories: draft.advisories ?? null,
    graph: resolved ? identitiesOf(resolved.graph) : [],
    steps: stepsFor(files, root.path, manager),
    executor,
    shipment: NO_SHIPMENT_EVIDENCE,
    review: notChecked(targets),
    freshness,
  };
}

export function plannedFiles(
  { root, lockFile }: Inventory,
  { rewrites, inventory }: Pick<Resolved, 'rewrites' | 'inventory'>,
): PlannedFile[] {
  const fileOf = ({ path, original, text }: Rewrite, role: PlannedFile['role']): PlannedFile => ({
    path: projectPath(root, path),
    role,
    before: original === null ? null : digestOf(original),
    after: digestOf(text),
    content: text,
    diff: role === 'lock' ? null : hunksOf(original ?? '', text),
  });
  const lock = inventory.lockFile ? [fileOf({ ...inventory.lockFile, original: lockFile?.text ?? null }, 'lock')] : [];
  const declaring = rewrites.map((rewrite) =>
    fileOf(rewrite, posix.basename(rewrite.path) === 'package.json' ? 'manifest' : 'catalog'),
  );
  return sortedBy(
    [...declaring, ...lock].filter(({ before, after }) => before !== after),
    ({ path }) => path,
  );
}

export function identitiesOf({ instances }: LockGraph): Plan['graph'] {
  const identities = [...instances.values()]
    .filter(({ source }) => source !== 'workspace')
    .map(({ name, version, source, integrity }) => ({ name, version, source, integrity }));
  return sortedBy(
    uniqueBy(identities, (identity) => JSON.stringify(identity)),
    ({ name }) => name,
    ({ version }) => version,
    ({ integrity }) => integrity ?? '',
  );
}

/** The lock follows the files that it records, and the install follows the lock. */
export function stepsFor(files: PlannedFile[], root: string, manager: string | null): Step[] {
  if (files.length === 0) return [];
  const byKind = groupBy(files, ({ role }) => role === 'lock');
  const write = ({ path }: PlannedFile, earlier: Step[]): Step => ({
    id: `write:${path}`,
    kind: 'write',
    path,
    description: `Write ${path}`,
    prerequisites: earlier.map(({ id }) => id),
  });
  const declaring = (byKind.get(false) ?? []).map((file) => write(file, []));
  const writes = [...declaring, ...(byKind.get(true) ?? []).map((file) => write(file, declaring))];
  const description = `Install with ${manager}, from the lock as it is`;
  return [
    ...writes,
    { id: 'install', kind: 'install', path: root, description, prerequisites: writes.map(({ id }) => id).sort() },
  ];
}
