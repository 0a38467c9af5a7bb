import { sortedUnique } from '../host/collections.ts';
import type { Blocker, Target } from '../plan/resolution.schema.ts';
import { parseSelection } from '../plan/targets/selection.ts';
import { type Upgrade, isEstimated } from '../plan/upgrade.ts';
import type { Verdict } from './verdict.schema.ts';

/**
 * The blockers that mean that the selection can't be installed. The others only say why apm could not ask the manager.
 */
const REFUSALS: Blocker['code'][] = [
  'peer-conflict',
  'unresolved-target',
  'owner-conflict',
  'no-convergence',
  'resolver-failed',
];

/** Whether a target can be installed as it is selected, and what must move with it where it can't. */
export function installabilityOf({ name }: Target, upgrade: Upgrade): Pick<Verdict, 'installs' | 'needs'> {
  const { blockers, targets, resolution } = upgrade;
  const refusals = blockers.filter(
    ({ code, package: blocked }) =>
      REFUSALS.includes(code) &&
      !(code === 'resolver-failed' && resolution === 'offline') &&
      (blocked === name || !targets.some((target) => target.name === blocked)),
  );
  if (refusals.length === 0) return { installs: isEstimated(upgrade) ? null : true, needs: [] };
  // If a blocker has no remedy, the package that causes it is still the one that has to move.
  const needs = refusals.flatMap(({ remedy, chain }) => (remedy.length > 0 ? remedy : chain.slice(1, 2)));
  return {
    installs: false,
    needs: sortedUnique(needs.map((text) => parseSelection(text).name)).filter((one) => one !== name),
  };
}
