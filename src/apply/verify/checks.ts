import { sortedBy } from '../../host/collections.ts';
import type { Inventory } from '../../inventory/inventory.ts';
import { type PeerConflict, acceptsPeer, peerConflicts } from '../../inventory/peers.ts';
import type { Instance } from '../../managers/lock-graph.ts';
import type { Plan } from '../../plan-file/plan.schema.ts';
import { describeConflict } from '../../plan/peers/conflicts.ts';
import { withPeers } from '../../plan/peers/published-peers.ts';
import type { FileOnDisk } from '../admission/on-disk.ts';
import type { Checkout } from '../checkout.ts';
import { targetsNotLocked } from '../locked-targets.ts';
import type { Check, VerifyReport } from './verify.schema.ts';

/** A fault outweighs missing evidence, and either outweighs a pass. */
export function checkOf(name: Check['name'], faults: string[], gaps: string[] = [], notes: string[] = []): Check {
  const status = faults.length > 0 ? 'failed' : gaps.length > 0 ? 'unknown' : 'passed';
  return {
    name,
    status,
    details: [faults, gaps, notes].flatMap((texts) => sortedBy(new Set(texts), withPaddedNumbers)),
  };
}

export function verifyStatusOf(checks: Check[]): VerifyReport['status'] {
  const has = (status: Check['status']): boolean => checks.some((check) => check.status === status);
  return has('failed') ? 'failed' : has('unknown') ? 'incomplete' : 'verified';
}

/** Puts line 78 before line 123. */
function withPaddedNumbers(text: string): string {
  return text.replace(/\d+/g, (digits) => digits.padStart(10, '0'));
}

/**
 * A source file that still has its old text is a fault. One that was edited further is not, and the `impact` check
 * judges it.
 */
export function digestsCheck({ files, sources }: { files: FileOnDisk[]; sources: FileOnDisk[] }): Check {
  const faultOf = ({ path, state, text }: FileOnDisk): string => {
    if (text === null) return `${path} is missing`;
    return state === 'before' ? `${path} still has its old content` : `${path} differs from the plan`;
  };
  return checkOf(
    'digests',
    [...files.filter(({ state }) => state !== 'after'), ...sources.filter(({ state }) => state === 'before')].map(
      faultOf,
    ),
    [],
    sources.filter(({ state }) => state === 'changed').map(({ path }) => `${path} was edited further`),
  );
}

export function lockedCheck({ targets }: Plan, inventory: Inventory): Check {
  const { obstacle } = inventory;
  // A package that a branch removes goes to no version.
  const kept = targets.filter(({ to }) => to !== '');
  return checkOf('locked', [...targetsNotLocked(inventory, kept), ...(obstacle ? [obstacle.message] : [])]);
}

export async function installedCheck({ root, lock }: Inventory): Promise<Check> {
  if (!lock) return checkOf('installed', [], ['there is no lock to compare with']);
  const { state, diagnostics } = await root.manager.readInstalled(root, lock);
  const messages = diagnostics.map(({ message }) => message);
  const said = (otherwise: string): string[] => (messages.length > 0 ? messages : [otherwise]);
  if (state === 'matches') return checkOf('installed', []);
  if (state === 'differs') return checkOf('installed', said('what is installed differs from the lock'));
  return checkOf('installed', [], said(state === 'absent' ? 'nothing is installed' : "the install can't be read"));
}

export async function peersCheck(plan: Plan, { inventory, registry }: Checkout): Promise<Check> {
  const locked = inventory.lock?.graph;
  if (!locked) return checkOf('peers', [], ['there is no lock to read them from']);
  const { graph, unknown } = await withPeers(locked, registry);
  const conflicts = peerConflicts(graph);
  return checkOf(
    'peers',
    conflicts.filter((conflict) => isBroughtBy(plan, conflict)).map(describeConflict),
    unknown.map(({ name, message }) => `${name}: ${message}`),
    conflicts
      .filter((conflict) => !isBroughtBy(plan, conflict))
      .map((conflict) => `${describeConflict(conflict)}, as before the plan`),
  );
}

/** A conflict is the plan's fault if the dependent is new, or if every earlier version of the peer was accepted. */
function isBroughtBy({ changes }: Plan, { dependent, provider, range }: PeerConflict): boolean {
  const versionsBefore = ({ name, version }: Instance): string[] =>
    changes.find((change) => change.name === name)?.from ?? [version];
  return (
    !versionsBefore(dependent).includes(dependent.version) ||
    versionsBefore(provider).every((version) => acceptsPeer(range, version))
  );
}
