import major from 'semver/functions/major.js';
import maxSatisfying from 'semver/ranges/max-satisfying.js';
import { sortedUnique } from '../../host/collections.ts';
import { stableId } from '../../host/digest.ts';
import type { Answer } from '../../impact/analysis.ts';
import type { Finding } from '../../impact/findings.schema.ts';
import { dependenciesOf } from '../../impact/movers.ts';
import { isPeer, labelOf } from '../../managers/lock-graph.ts';
import type { Target } from '../../plan/resolution.schema.ts';
import type { Upgrade } from '../../plan/upgrade.ts';
import type { Registry } from '../../registry/registry.ts';
import type { Repair } from './repair.schema.ts';

/** Repairs that edit nothing. Each adds a package that a target needs and no longer brings. They are not checked here. */
export async function lostPackages({ findings, changes, upgrade }: Answer, registry: Registry): Promise<Repair[]> {
  const repairs = findings.flatMap((finding) => {
    const change = changes.get(finding.id);
    const target = upgrade.targets.find(({ name }) => name === finding.package);
    return change?.kind === 'dependency-missing' && target
      ? sortedUnique(finding.sites.map(({ file }) => file)).map(async (file): Promise<Repair | []> => {
          const source = await sourceOf(change.name, finding, target, upgrade, registry);
          if (!source) return [];
          const { range, evidence, doubt } = source;
          return {
            id: stableId(file, change.name, range),
            file,
            standing: doubt === null ? 'proved' : 'suggested',
            findings: [finding.id],
            lines: finding.sites.flatMap((site) => (site.file === file ? site.line : [])),
            splices: [],
            moves: [],
            imports: [],
            packages: [{ name: change.name, range }],
            evidence: [evidence],
            doubt,
          };
        })
      : [];
  });
  return (await Promise.all(repairs)).flat();
}

/** Today's version is kept where the target allows it, unless the two are released in step. */
async function sourceOf(
  name: string,
  { level }: Finding,
  { packageName, from, to }: Target,
  { before, after }: Upgrade,
  registry: Registry,
): Promise<{ range: string; evidence: string; doubt: string | null } | null> {
  const [now] = dependenciesOf(after, packageName, to);
  const peer = now?.edges.find((edge) => edge.name === name && isPeer(edge));
  const brought = dependenciesOf(before, packageName, from).flatMap((one) => (one.name === name ? one.version : []));
  const isInStep = major(from) > 0 && brought.some((version) => major(version) === major(from));
  const wanted = peer?.range ?? (isInStep ? `^${major(to)}` : brought[0]);
  if (!now || !wanted) return null;
  const index = await registry.releases(name);
  const published = index.ok ? index.value.releases.map(({ version }) => version) : [];
  const version = maxSatisfying(brought, wanted) ?? maxSatisfying(published, wanted);
  if (!version) return null;
  const evidence = peer
    ? `${labelOf(now)} takes ${name} ${wanted} as a peer.`
    : `${packageName}@${from} brings ${name}@${brought[0]}, and ${labelOf(now)} does not.`;
  const isNeeded = level === 'breaking' || peer?.kind === 'peer';
  return { range: `^${version}`, evidence, doubt: isNeeded ? null : 'It is not proved that the project needs it.' };
}

/** Whether a repair only adds a package. */
export function editsNothing({ splices, moves, imports }: Repair): boolean {
  return splices.length + moves.length + imports.length === 0;
}
