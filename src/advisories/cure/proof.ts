import { ApmError } from '../../host/errors.ts';
import { reachedBy } from '../../inventory/chains.ts';
import { type LockGraph, labelOf, labelsIn } from '../../managers/lock-graph.ts';
import { requirementsOf } from '../../managers/manifest.ts';
import type { Upgrade } from '../../plan/upgrade.ts';
import type { Registry } from '../../registry/registry.ts';
import type { Vulnerability } from '../advisories.schema.ts';
import { forerunnerFinder } from '../chains.ts';
import { advisoryChanges } from '../changes.ts';
import type { CureStep } from './steps.ts';

/** The new versions, as `name@version`, that bring an advisory or still have the flaw of a goal. */
export async function offendersIn(
  registry: Registry,
  upgrade: Upgrade,
  goals: Vulnerability[],
  steps: CureStep[],
): Promise<string[]> {
  const { before, after } = upgrade;
  const changes = await advisoryChanges(registry, before, after, { changedOnly: true, insists: true });
  const [gap] = changes.unknown;
  if (gap) throw new ApmError(gap.code, gap.message);
  // A step's release is already known to lack the flaws of the copy that it replaces. The goals of other copies don't
  // count against it.
  const excused = new Set([...labelsIn(before), ...steps.map(({ from, to }) => `${from.name}@${to}`)]);
  const goalsBehind = forerunnerFinder(before, after, goals);
  const uncured = changes.remaining.filter((one) => !excused.has(labelOf(one)) && goalsBehind(one).length > 0);
  return [...changes.brought, ...uncured].map(labelOf);
}

/** If a step's release brings in an offender, returns that release and every other one with the same requirements. */
export async function releasesLeadingTo(
  registry: Registry,
  offenders: string[],
  { from: { name }, to }: CureStep,
  graph: LockGraph,
): Promise<string[]> {
  const moved = [...graph.instances.values()].find((one) => one.name === name && one.version === to);
  const guilty = (moved?.edges ?? []).filter((edge) =>
    [...reachedBy(graph, [edge])].some((one) => offenders.includes(labelOf(one))),
  );
  if (guilty.length === 0) return [];
  const manifests = await registry.manifests(name);
  const published = manifests.ok ? manifests.value : {};
  const asksOf = (version: string): string =>
    JSON.stringify(
      requirementsOf(published[version] ?? {}).filter((one) => guilty.some((edge) => edge.name === one.name)),
    );
  const asked = asksOf(to);
  return [to, ...Object.keys(published).filter((version) => asksOf(version) === asked)];
}
