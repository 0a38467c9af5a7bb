import { sortedUnique } from '../../host/collections.ts';
import type { Inventory } from '../../inventory/inventory.ts';
import { DEFAULT_MANAGER } from '../../managers/known-managers.ts';
import { fingerprintOf } from '../../plan-file/fingerprint.ts';
import type { Plan } from '../../plan-file/plan.schema.ts';
import { inputDigests } from '../../plan/staging/inputs.ts';
import type { FileOnDisk } from './on-disk.ts';

/** One clause for each way in which the root differs from the one that was planned. */
export function changesSincePlanning(plan: Plan, { root, lockFile }: Inventory, files: FileOnDisk[]): string[] {
  const inputs = inputDigests(root, lockFile);
  const [planned, current] = [plan.inputs, inputs].map((all) => new Map(all.map(({ path, digest }) => [path, digest])));
  const changes: string[] = [];
  for (const path of [...plan.inputs, ...inputs].map((input) => input.path)) {
    const [then, now] = [planned?.get(path), current?.get(path)];
    if (then !== now) changes.push(howChanged(path, then !== undefined, now !== undefined));
  }

  const manager = root.managerName ?? DEFAULT_MANAGER;
  const clauses = [
    ...sortedUnique([...changes, ...describeChangedFiles(files)]),
    ...(root.conflict ? [root.conflict.message.replace(/\.$/, '')] : []),
    ...(manager === plan.executor.manager
      ? []
      : [`it was made with ${plan.executor.manager ?? 'no manager'}, and the project uses ${manager}`]),
  ];
  const isSameFingerprint = fingerprintOf({ ...plan, inputs }) === plan.fingerprint;
  return clauses.length > 0 || isSameFingerprint
    ? clauses
    : ['its fingerprint is not that of its targets and executor'];
}

export function describeChangedFiles(files: FileOnDisk[]): string[] {
  return files.flatMap(({ path, state, before, text }) =>
    state === 'before' ? [] : howChanged(path, before !== null, text !== null),
  );
}

function howChanged(path: string, wasThere: boolean, isThere: boolean): string {
  return `${path} ${wasThere && isThere ? 'has changed' : isThere ? 'is new' : 'is gone'}`;
}
