import { groupBy } from '../../host/collections.ts';
import type { Diagnostic } from '../../host/diagnostic.schema.ts';
import { ApmError } from '../../host/errors.ts';
import type { Inventory } from '../../inventory/inventory.ts';
import { type Instance, type LockGraph, labelOf } from '../../managers/lock-graph.ts';
import type { Plan } from '../../plan-file/plan.schema.ts';
import { baselineOf } from '../../plan/baseline.ts';
import { packageChanges, unknownSources, unselectedMoves } from '../../plan/lock-audit.ts';
import type { Checkout } from '../checkout.ts';
import { targetsNotLocked } from '../locked-targets.ts';
import { unsafePlan } from './refusals.ts';

/**
 * Checks the plan's lock, because an install fetches whatever it names and nobody reviews it. The lock must contain the
 * targets, change only the packages that the plan lists, and take each from the project's registry under its own name.
 * It throws for a fault, and returns warnings.
 */
export function auditLock(plan: Plan, { inventory, registry }: Checkout, planned: Inventory): Diagnostic[] {
  const after = planned.lock?.graph;
  if (!after || planned.obstacle)
    throw unsafePlan(`its lock can't be installed (${planned.obstacle?.message ?? 'there is none'})`);
  const [miss] = targetsNotLocked(planned, plan.targets);
  if (miss) throw unsafePlan(miss);

  const before = inventory.lock?.graph;
  const baseline = baselineOf(inventory, before ?? declaredSources(planned, after), registry);
  const [foreign] = unknownSources(baseline, withAddressesUnbundled(after));
  if (foreign) {
    throw new ApmError('unknown-source', `The plan is refused: ${foreign.message}`, {
      hint: 'Nothing was changed. If you trust that registry, name it with --registry.',
    });
  }
  const [fault] = [
    ...substitutions(baseline.graph, after),
    ...renamedDependencies(inventory, planned),
    ...(before ? unlistedChanges(plan, before, after) : []),
  ];
  if (fault) throw unsafePlan(fault);
  return before ? unselectedMoves(baseline, after, plan.targets) : [];
}

/** Without an old lock, a source outside the registry is only trusted if a manifest names it. */
function declaredSources({ direct }: Inventory, graph: LockGraph): LockGraph {
  const declared = direct.flatMap(({ declaration, instance }) =>
    instance && instance.source !== 'registry' && declaration.specifier.kind !== 'registry' ? [instance] : [],
  );
  return { ...graph, instances: new Map(declared.map((instance) => [instance.id, instance])) };
}

/** A manager may fetch an entry that has an address, whatever the lock says about its being bundled. */
function withAddressesUnbundled(graph: LockGraph): LockGraph {
  const instances = [...graph.instances].map(
    ([id, instance]) => [id, { ...instance, bundled: instance.bundled && instance.resolved === null }] as const,
  );
  return { ...graph, instances: new Map(instances) };
}

/** Finds lock entries that keep a package's name and version but point to other content. */
function substitutions(before: LockGraph, after: LockGraph): string[] {
  const known = groupBy(before.instances.values(), labelOf);
  return [...after.instances.values()].flatMap((instance) => {
    const label = labelOf(instance);
    const copies = known.get(label) ?? [];
    if (instance.source !== 'registry') return [];
    if (copies.length > 0 && copies.every(({ integrity }) => contradicts(integrity, instance.integrity)))
      return [`its lock changes the integrity of ${label}`];
    const isKnownAddress = copies.some(({ resolved }) => resolved === instance.resolved);
    return isKnownAddress || isOwnTarball(instance) ? [] : [`its lock takes ${label} from another package's tarball`];
  });
}

/** Only hashes of the same algorithm can contradict each other. */
function contradicts(left: string | null, right: string | null): boolean {
  const [old = [], now = []] = [left, right].map((integrity) => integrity?.split(/\s+/));
  const kindOf = (hash: string): string | undefined => hash.split('-')[0];
  return now.some((hash) => !old.includes(hash) && old.map(kindOf).includes(kindOf(hash)));
}

/** Most registries serve `NAME/-/FILE-VERSION.tgz`. The others have at least the name and the version in the path. */
function isOwnTarball({ name, version, resolved }: Instance): boolean {
  if (resolved === null) return true;
  const url = URL.parse(resolved, 'https://registry.example');
  if (!url?.protocol.startsWith('http')) return false;
  const path = url.pathname.replace(/%2f/gi, '/').replace(/%40/g, '@').replace(/%2b/gi, '+');
  const [, owner, file] = /\/((?:@[^/]+\/)?[^/]+)\/-\/(.+)$/.exec(path) ?? [];
  if (owner !== undefined) return owner === name && file?.includes(version) === true;
  const base = name.replace(/^@.*\//, '');
  return (path.includes(`/${name}/`) && path.includes(version)) || path.includes(`/${base}-${version}.`);
}

function renamedDependencies(current: Inventory, planned: Inventory): string[] {
  return planned.direct.flatMap(({ declaration: { name, specifier, workspace }, instance }) => {
    if (specifier.kind !== 'registry' || instance?.source !== 'registry' || instance.name === specifier.packageName)
      return [];
    const old = current.direct.find(
      ({ declaration }) => declaration.name === name && declaration.workspace === workspace,
    );
    const isOverridden = current.root.settings.overrides.some((override) => override.name === name);
    return isOverridden || old?.instance?.name === instance.name
      ? []
      : [`its lock installs ${instance.name} as ${name}`];
  });
}

function unlistedChanges({ changes }: Plan, before: LockGraph, after: LockGraph): string[] {
  const listed = new Map(changes.map(({ name, from, to }) => [name, `${from} ${to}`]));
  return packageChanges(before, after)
    .filter(({ name, from, to }) => listed.get(name) !== `${from} ${to}`)
    .map(({ name }) => `its lock changes ${name} in a way that it does not list`);
}
