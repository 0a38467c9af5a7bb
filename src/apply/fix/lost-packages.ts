import { posix } from 'node:path';
import major from 'semver/functions/major.js';
import maxSatisfying from 'semver/ranges/max-satisfying.js';
import subset from 'semver/ranges/subset.js';
import { Offer } from '../../candidates/targets.ts';
import { sortedBy, sortedUnique, uniqueBy } from '../../host/collections.ts';
import { stableId } from '../../host/digest.ts';
import { jsonOrNull, objectOf } from '../../host/json.ts';
import type { Answer } from '../../impact/analysis.ts';
import type { Finding } from '../../impact/findings.schema.ts';
import { dependenciesOf } from '../../impact/movers.ts';
import { isPeer, labelOf } from '../../managers/lock-graph.ts';
import { homeOf } from '../../managers/manifest.ts';
import type { Target } from '../../plan/resolution.schema.ts';
import type { Upgrade } from '../../plan/upgrade.ts';
import { readPackageFiles } from '../../registry/package-store.ts';
import type { Registry } from '../../registry/registry.ts';
import type { Repair } from './repair.schema.ts';

/** Repairs that edit nothing. Each adds a package that a target needs and no longer brings. They are not checked here. */
export async function lostPackages({ findings, changes, upgrade }: Answer, registry: Registry): Promise<Repair[]> {
  const repairs = findings.flatMap((finding) => {
    const change = changes.get(finding.id);
    if (change?.kind !== 'dependency-missing') return [];
    const files = sortedUnique(finding.sites.map(({ file }) => file));
    // A workspace's manifest and its config may both show that it lacks the package.
    return uniqueBy(files, (file) => posix.dirname(file)).map(async (file): Promise<Repair | []> => {
      const target = targetAt(file, finding.package, upgrade);
      const source = target && (await sourceOf(change.name, finding, target, upgrade, registry));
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
    });
  });
  return (await Promise.all(repairs)).flat();
}

/** Workspaces can start from different versions, so the nearest one that declares the package decides. */
function targetAt(file: string, name: string, { targets }: Upgrade): Target | undefined {
  const depthIn = ({ workspaces }: Target): number =>
    Math.max(...workspaces.map((path) => (path === '.' ? 0 : file.startsWith(`${path}/`) ? path.length : -1)));
  return sortedBy(
    targets.filter((target) => target.name === name),
    (target) => -depthIn(target),
  )[0];
}

/** The range starts at today's version where the target allows that, unless the two are released in step. */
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
  const [today] = brought;
  const isInStep =
    !peer && today && (await areInStep(registry, { name: packageName, version: from }, { name, version: today }));
  const wanted = peer?.range ?? (isInStep ? `^${major(to)}` : today && `^${today}`);
  if (!now || !wanted) return null;
  const version = maxSatisfying(brought, wanted) ?? (await installedFor(registry, name, wanted));
  if (!version) return null;
  const step = isInStep ? ' The two are released together.' : '';
  const evidence = peer
    ? `${labelOf(now)} takes ${name} ${wanted} as a peer.`
    : `${packageName}@${from} brings ${name}@${today}, and ${labelOf(now)} does not.${step}`;
  const isNeeded = level === 'breaking' || peer?.kind === 'peer';
  return {
    range: [`^${version}`, `~${version}`].find((range) => subset(range, wanted, { loose: true })) ?? version,
    evidence,
    doubt: isNeeded ? null : 'It is not proved that the project needs it.',
  };
}

/** Whether two releases have the same major and come from one repository. */
async function areInStep(registry: Registry, ...releases: { name: string; version: string }[]): Promise<boolean> {
  const marks = await Promise.all(
    releases.map(async (release) => {
      const files = await readPackageFiles(registry, release, ['package.json']);
      const home = files.ok && homeOf(objectOf(jsonOrNull(files.value['package.json'] ?? '')));
      return home && major(release.version) > 0 ? `${home} ${major(release.version)}` : null;
    }),
  );
  return marks.every((mark) => mark !== null && mark === marks[0]);
}

/** The version that an install of the range would take, given the age limit. */
async function installedFor(registry: Registry, name: string, range: string): Promise<string | null> {
  const index = await registry.releases(name);
  return index.ok ? new Offer(name, index.value, null, registry.releaseAge).wanted([{ range, isTag: false }]) : null;
}

/** Whether a repair only adds a package. */
export function editsNothing({ splices, moves, imports }: Repair): boolean {
  return splices.length + moves.length + imports.length === 0;
}
