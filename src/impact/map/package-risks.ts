import gt from 'semver/functions/gt.js';
import { lowestNode, needsNewerNode } from '../../candidates/flags.ts';
import { objectOf, stringOf } from '../../host/json.ts';
import { type Instance, type LockGraph, labelOf } from '../../managers/lock-graph.ts';
import type { Upgrade } from '../../plan/upgrade.ts';
import { type Lookup, found } from '../../registry/lookup.ts';
import type { Registry } from '../../registry/registry.ts';
import type { RiskArea } from './impact-map.schema.ts';
import { type Traits, traitsInRegistry, traitsInTarball, traitsOf } from './package-traits.ts';
import { someOf } from './wording.ts';

/** A version that the upgrade brings in, with the one that it succeeds. */
interface Arrival {
  after: Instance;
  before: Instance | undefined;
  isTarget: boolean;
}

interface Comparison extends Arrival {
  now: Traits;
  earlier: Traits | undefined;
}

/** New install scripts, changed licences and raised Node floors. */
export async function packageRisks(registry: Registry, upgrade: Upgrade): Promise<RiskArea[]> {
  const projectNode = stringOf(objectOf(upgrade.root.workspaces[0]?.manifest.data.engines).node);
  const read = async (instance: Instance, isTarget: boolean): Promise<Lookup<Traits>> => {
    if (isTarget) return traitsInTarball(registry, instance);
    const lockSuffices = instance.hasInstallScript !== null && projectNode === null;
    const isPublished = instance.source === 'registry' && !instance.bundled;
    return lockSuffices || !isPublished ? found(traitsOf(instance, {})) : traitsInRegistry(registry, instance);
  };

  const unread: string[] = [];
  const risks = await Promise.all(
    arrivalsOf(upgrade).map(async (arrival) => {
      const { before, after, isTarget } = arrival;
      const [now, earlier] = await Promise.all([read(after, isTarget), before && read(before, isTarget)]);
      if (!now.ok || earlier?.ok === false) {
        unread.push(after.name);
        return [];
      }
      const comparison = { ...arrival, now: now.value, earlier: earlier?.value };
      return [scriptRisk(comparison), licenceRisk(comparison), nodeRisk(comparison, projectNode)];
    }),
  );
  return [...risks.flat(), unreadRisk(unread)].filter((risk) => risk !== null);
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

function scriptRisk({ after, before, now, earlier }: Comparison): RiskArea | null {
  if (!now.hasInstallScript || earlier?.hasInstallScript) return null;
  return {
    code: 'new-install-script',
    severity: 'high',
    description: `${labelOf(after)} has an install script, ${before ? `and ${before.version} had none` : 'and is new to the project'}.`,
    mitigation: 'Read the script before you let it run. `apm apply` runs none without --run-scripts.',
  };
}

function licenceRisk({ after, now, earlier }: Comparison): RiskArea | null {
  if (!earlier || earlier.licence === now.licence) return null;
  return {
    code: 'licence-changed',
    severity: 'high',
    description: `${labelOf(after)} changes its licence from ${earlier.licence ?? 'none declared'} to ${now.licence ?? 'none declared'}.`,
    mitigation: "Confirm that the project may use it on the new licence's terms.",
  };
}

/** Any rise of a target's floor, and that of another package where it passes the project's own. */
function nodeRisk({ after, now, earlier, isTarget }: Comparison, projectNode: string | null): RiskArea | null {
  const floor = lowestNode(now.node);
  if (now.node === null || floor === null || !gt(floor, lowestNode(earlier?.node) ?? '0.0.0')) return null;
  const exceeds = needsNewerNode({ version: after.version, node: now.node }, projectNode);
  if (!exceeds && !isTarget) return null;
  const was = earlier?.node ? `, up from ${earlier.node}` : '';
  const project = projectNode === null ? 'name no Node version' : `say ${projectNode}`;
  return {
    code: 'node-floor-raised',
    severity: exceeds ? 'high' : projectNode === null ? 'medium' : 'low',
    description: `${labelOf(after)} needs Node ${now.node}${was}. The project's engines ${project}.`,
    mitigation: `Confirm that development, CI and production run Node ${floor} or later.`,
  };
}

function unreadRisk(names: string[]): RiskArea | null {
  if (names.length === 0) return null;
  return {
    code: 'unread-package',
    severity: 'medium',
    description: `The install scripts, licence and Node floor are unknown for ${someOf(names)}.`,
    mitigation: 'Check again when the registry can be reached.',
  };
}
