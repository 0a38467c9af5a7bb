import gt from 'semver/functions/gt.js';
import { lowestNode, needsNewerNode } from '../../candidates/flags.ts';
import { type Instance, type LockGraph, labelOf } from '../../managers/lock-graph.ts';
import type { Upgrade } from '../../plan/upgrade.ts';
import { type Lookup, found } from '../../registry/lookup.ts';
import type { Registry } from '../../registry/registry.ts';
import { supportedNode } from '../jobs.ts';
import type { RiskArea } from '../map/impact-map.schema.ts';
import { someOf } from '../map/wording.ts';
import { dependenciesOf } from '../movers.ts';
import type { Reason } from '../verdict.schema.ts';
import { isStricter } from './licences.ts';
import { type Traits, manifestInTarball, traitsOf } from './package-traits.ts';

/** Something that a new version asks of the project, whatever its code does. */
export interface PackageRisk extends RiskArea {
  /** The targets that bring it. */
  targets: string[];
  /** Its code in their verdicts. Null where it asks no more than the project already gives. */
  reason: Reason['code'] | null;
}

type Risk = Omit<PackageRisk, 'targets'>;

/** A version that the upgrade brings in, with the one that it succeeds. */
interface Arrival {
  after: Instance;
  before: Instance | undefined;
  isTarget: boolean;
}

interface Succession extends Arrival {
  now: Traits;
  earlier: Traits | undefined;
}

/** New install scripts, changed licences and raised Node floors. */
export async function packageRisks(registry: Registry, upgrade: Upgrade): Promise<PackageRisk[]> {
  const { root, targets } = upgrade;
  const projectNode = (root.workspaces[0] && supportedNode(root, root.workspaces[0])?.range) ?? null;
  const read = async (instance: Instance, isTarget: boolean): Promise<Lookup<Traits>> => {
    const lockSuffices = instance.hasInstallScript !== null && projectNode === null;
    const isPublished = instance.source === 'registry' && !instance.bundled;
    if (!isTarget && (lockSuffices || !isPublished)) return found(traitsOf(instance, {}));
    // The registry's install metadata has no licence.
    const manifest = await (isTarget
      ? manifestInTarball(registry, instance)
      : registry.manifest(instance.name, instance.version));
    return manifest.ok ? found(traitsOf(instance, manifest.value)) : manifest;
  };
  const below = new Map(
    targets.map((target) => [
      target,
      new Set(dependenciesOf(upgrade.after, target.packageName, target.to).map(labelOf)),
    ]),
  );
  const bringersOf = (instance: Instance): string[] => {
    const reaching = targets.filter((target) => below.get(target)?.has(labelOf(instance)));
    return (reaching.length > 0 ? reaching : targets).map(({ name }) => name);
  };

  const unread: Instance[] = [];
  const risks = await Promise.all(
    arrivalsOf(upgrade).map(async (arrival) => {
      const { before, after, isTarget } = arrival;
      const [now, earlier] = await Promise.all([read(after, isTarget), before && read(before, isTarget)]);
      if (!now.ok || earlier?.ok === false) return void unread.push(after);
      const succession = { ...arrival, now: now.value, earlier: earlier?.value };
      return [scriptRisk(succession), licenceRisk(succession), nodeRisk(succession, projectNode)]
        .filter((risk) => risk !== null)
        .map((risk) => ({ ...risk, targets: bringersOf(after) }));
    }),
  );
  const unknown = unread.length > 0 ? [{ ...unreadRisk(unread), targets: unread.flatMap(bringersOf) }] : [];
  return [...risks.flatMap((own) => own ?? []), ...unknown];
}

function arrivalsOf({ targets, changes, before, after }: Upgrade): Arrival[] {
  const byLabel = ({ instances }: LockGraph): Map<string, Instance> =>
    new Map([...instances.values()].map((instance) => [labelOf(instance), instance]));
  const [old, fresh] = [byLabel(before), byLabel(after)];
  const chosen = new Set(targets.map(({ packageName, to }) => `${packageName}@${to}`));
  const moves = [
    ...targets.map(({ packageName: name, from, to }) => ({ name, from, to, isTarget: true })),
    ...changes.flatMap(({ name, from, to }) =>
      to
        .filter((version) => !from.includes(version) && !chosen.has(`${name}@${version}`))
        .map((version) => ({ name, from: from.at(-1), to: version, isTarget: false })),
    ),
  ];
  return moves.flatMap(({ name, from, to, isTarget }) => {
    const instance = fresh.get(`${name}@${to}`);
    return instance ? [{ after: instance, before: old.get(`${name}@${from}`), isTarget }] : [];
  });
}

function scriptRisk({ after, before, now, earlier }: Succession): Risk | null {
  if (!now.hasInstallScript || earlier?.hasInstallScript) return null;
  return {
    code: 'new-install-script',
    reason: 'new-install-script',
    severity: 'high',
    description: `${labelOf(after)} has an install script, ${before ? `and ${before.version} had none` : 'and is new to the project'}.`,
    mitigation: 'Read the script before you let it run. `apm apply` runs none without --run-scripts.',
  };
}

function licenceRisk({ after, now, earlier }: Succession): Risk | null {
  if (!earlier || earlier.licence === now.licence) return null;
  const asksMore = isStricter(earlier.licence, now.licence);
  return {
    code: 'licence-changed',
    reason: asksMore ? 'stricter-licence' : null,
    severity: asksMore ? 'high' : 'low',
    description: `${labelOf(after)} changes its licence from ${earlier.licence ?? 'none declared'} to ${now.licence ?? 'none declared'}.`,
    mitigation: "Confirm that the project may use it on the new licence's terms.",
  };
}

/** Any rise of a target's floor, and that of another package where it passes the project's own. */
function nodeRisk({ after, now, earlier, isTarget }: Succession, projectNode: string | null): Risk | null {
  const floor = lowestNode(now.node);
  if (now.node === null || floor === null || !gt(floor, lowestNode(earlier?.node) ?? '0.0.0')) return null;
  const exceeds = needsNewerNode({ version: after.version, node: now.node }, projectNode);
  if (!exceeds && !isTarget) return null;
  const was = earlier?.node ? `, up from ${earlier.node}` : '';
  const project = projectNode === null ? 'names no Node version' : `supports ${projectNode}`;
  return {
    code: 'node-floor-raised',
    reason: exceeds ? 'node-floor-raised' : null,
    severity: exceeds ? 'high' : projectNode === null ? 'medium' : 'low',
    description: `${labelOf(after)} needs Node ${now.node}${was}. The project ${project}.`,
    mitigation: `Confirm that development, CI and production run Node ${floor} or later.`,
  };
}

function unreadRisk(unread: Instance[]): Risk {
  return {
    code: 'unread-package',
    reason: 'unread-package',
    severity: 'medium',
    description: `The install scripts, licence and Node floor are unknown for ${someOf(unread.map(({ name }) => name))}.`,
    mitigation: 'Check again when the registry can be reached.',
  };
}
