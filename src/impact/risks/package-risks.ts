import type { Vulnerability } from '../../advisories/advisories.schema.ts';
import { advisoryChanges } from '../../advisories/changes.ts';
import { describeVulnerability } from '../../advisories/wording.ts';
import { projectNode } from '../../candidates/node-fit.ts';
import { compareVersions } from '../../candidates/ranking.ts';
import { groupBy, sortedBy, sortedUnique } from '../../host/collections.ts';
import type { Diagnostic } from '../../host/diagnostic.schema.ts';
import { firstFew } from '../../host/plain-text.ts';
import { type Instance, copiesOf, labelOf } from '../../managers/lock-graph.ts';
import type { Target } from '../../plan/resolution.schema.ts';
import type { Upgrade } from '../../plan/upgrade.ts';
import type { Registry } from '../../registry/registry.ts';
import { someOf } from '../map/wording.ts';
import { dependenciesOf } from '../movers.ts';
import { isPermissive } from './licences.ts';
import { moduleHookRisks } from './module-hooks.ts';
import { licenceIn, readTraits } from './package-traits.ts';
import { type Risk, type Succession, risksOf } from './rules.ts';

/** Something that a new version asks of the project, whatever its code does. */
export interface PackageRisk extends Omit<Risk, 'detail'> {
  /** The targets that bring it. */
  targets: string[];
}

type Arrival = Pick<Succession, 'after' | 'before' | 'isTarget'>;

/** The risks and the advisories of every version that an upgrade brings in, transitive ones included. */
export async function packageRisks(registry: Registry, upgrade: Upgrade): Promise<PackageRisk[]> {
  const { root, targets } = upgrade;
  const below = new Map(
    targets.map((target) => [
      target,
      new Set(dependenciesOf(upgrade.after, target.packageName, target.to).map(labelOf)),
    ]),
  );
  const bringersOf = (arrived: Pick<Instance, 'name' | 'version'>): Target[] => {
    const reaching = targets.filter((target) => below.get(target)?.has(labelOf(arrived)));
    return reaching.length > 0 ? reaching : targets;
  };
  const namesOf = (some: Target[]): string[] => sortedUnique(some.map(({ name }) => name));

  const [read, { brought, unknown }] = await Promise.all([
    Promise.all(arrivalsOf(upgrade).map((arrival) => withTraits(registry, arrival))),
    advisoryChanges(registry, upgrade.before, upgrade.after, { changedOnly: true }),
  ]);
  const replaced = new Map(read.map(({ after, traits }) => [labelOf(after), traits?.earlier]));
  const ownLicence = licenceIn(root.manifests.get('.')?.data ?? {});
  const unloadable = await Promise.all(
    read.map(({ after, traits }) =>
      traits?.now.hasSyncEntry && !traits.earlier?.hasSyncEntry ? moduleHookRisks(registry, upgrade, after) : [],
    ),
  );
  const found = read.flatMap(({ traits, ...arrival }, index) => {
    if (!traits) return [];
    const bringers = bringersOf(arrival.after);
    const workspaces = bringers.flatMap((target) => target.workspaces);
    const today = bringers.map(({ packageName, to }) => replaced.get(`${packageName}@${to}`));
    const nodesToday = today.map((one) => one?.node ?? undefined);
    const acceptedLicences = [
      // `UNLICENSED` and `SEE LICENSE` only reserve the project's own rights, so they don't show that any licence is
      // accepted.
      /^(?:UNLICENSED|SEE )/i.test(ownLicence ?? '') ? null : ownLicence,
      ...today.map((one) => one?.licence),
    ].flatMap((licence) => licence ?? []);
    const node = projectNode(root, workspaces)?.range ?? null;
    const risks = risksOf({ ...arrival, ...traits, upgrade, acceptedLicences, nodesToday, projectNode: node });
    return [...risks, ...(unloadable[index] ?? [])].map((risk) => ({
      ...risk,
      label: labelOf(arrival.after),
      targets: namesOf(bringers),
    }));
  });

  const alike = groupBy(found, ({ code, detail, targets: names }) => JSON.stringify([code, detail, names]));
  const unread = read.filter(({ traits }) => !traits).map(({ after }) => after);
  return [
    ...brought.map((one) => ({ ...advisoryRisk(one), targets: namesOf(bringersOf(one)) })),
    ...unknown.filter(isOutage).map((gap) => ({ ...outageRisk(gap), targets: namesOf(targets) })),
    ...[...alike.values()].map(([{ detail: _detail, label: _label, ...first }, ...others]) => {
      const labels = others.map(({ label }) => label);
      const more = labels.length > 0 ? ` The same goes for ${firstFew(labels, 3)}.` : '';
      return { ...first, description: first.description + more };
    }),
    ...(unread.length > 0 ? [{ ...unreadRisk(unread), targets: namesOf(unread.flatMap(bringersOf)) }] : []),
  ];
}

/**
 * The versions that the upgrade brings in, the targets first. One that the lock already has only counts if the project
 * now depends on it directly.
 */
function arrivalsOf({ targets, changes, before, after }: Upgrade): Arrival[] {
  const chosen = new Set(targets.map(({ packageName, to }) => `${packageName}@${to}`));
  const moves = [
    ...targets.map(({ packageName: name, from, to }) => ({ name, from, to, isTarget: true })),
    ...changes.flatMap(({ name, from, to }) =>
      to
        .filter((version) => !from.includes(version) && !chosen.has(`${name}@${version}`))
        .map((version) => ({ name, from: predecessorOf(version, from, to), to: version, isTarget: false })),
    ),
  ];
  return moves.flatMap(({ name, from, to, isTarget }) => {
    const instance = copiesOf(after, { name, version: to }).at(-1);
    return instance
      ? [{ after: instance, before: copiesOf(before, { name, version: from ?? '' }).at(-1), isTarget }]
      : [];
  });
}

/**
 * The locked version that a new one replaces. It is the nearest lower one, and one that leaves the lock is preferred.
 */
function predecessorOf(version: string, from: string[], to: string[]): string | undefined {
  const lower = from.filter((other) => compareVersions(other, version) < 0);
  return sortedBy(lower, (other) => Number(!to.includes(other))).at(-1) ?? from[0];
}

/** `traits` is null where either version could not be read. */
async function withTraits(
  registry: Registry,
  arrival: Arrival,
): Promise<Arrival & { traits: Pick<Succession, 'now' | 'earlier'> | null }> {
  const { after, before, isTarget } = arrival;
  const now = await readTraits(registry, after, isTarget ? 'always' : 'if-in-doubt');
  if (!now.ok) return { ...arrival, traits: null };
  const mayAskMore = now.value.hasInstallScript || (now.value.licence !== null && !isPermissive(now.value.licence));
  const opens = isTarget ? 'always' : mayAskMore ? 'if-in-doubt' : 'never';
  const earlier = before && (await readTraits(registry, before, opens, { mayBeWithdrawn: true }));
  return { ...arrival, traits: earlier?.ok === false ? null : { now: now.value, earlier: earlier?.value } };
}

function advisoryRisk(one: Vulnerability): Risk {
  return {
    code: 'new-advisory',
    reason: 'new-advisory',
    severity: one.severity === 'critical' || one.severity === 'high' ? 'high' : 'medium',
    description: `It brings an advisory on ${describeVulnerability(one)}.`,
    mitigation: 'Select a version that does without it, or confirm that the flaw does not reach the project.',
  };
}

/** Only an outage hides an answer. Working offline, or using a registry without advisories, is the project's choice. */
function isOutage({ code }: Diagnostic): boolean {
  return code === 'registry-error' || code === 'unreachable';
}

function outageRisk({ message }: Diagnostic): Risk {
  return {
    code: 'unread-advisories',
    reason: 'unread-advisories',
    severity: 'medium',
    description: message,
    mitigation: 'Check again when the registry answers.',
  };
}

function unreadRisk(unread: Instance[]): Risk {
  return {
    code: 'unread-package',
    reason: 'unread-package',
    severity: 'medium',
    description: `The install scripts, licence, publisher and Node floor are unknown for ${someOf(unread.map(({ name }) => name))}.`,
    mitigation: 'Check again when the registry can be reached.',
  };
}
