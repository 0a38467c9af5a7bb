import { isBuiltin } from 'node:module';
import { posix } from 'node:path';
import { typesPackageOf } from '../candidates/flags.ts';
import { groupBy, sortedUnique, uniqueBy } from '../host/collections.ts';
import { stableId } from '../host/digest.ts';
import type { Answer } from '../impact/analysis.ts';
import { bySite, lineOf } from '../impact/detection.ts';
import type { Finding, Site } from '../impact/findings.schema.ts';
import { type LockGraph, importerEdge, targetOf } from '../managers/lock-graph.ts';
import type { Target } from '../plan/resolution.schema.ts';
import { declarationIn } from '../project/declaration-site.ts';
import type { InstallRoot } from '../project/install-root.ts';
import type { PackageImport, ToolingUse } from '../usage/usage-index.ts';
import type { BranchUpgrade } from './upgrades.ts';

/** Why a place that still depends on a removed package fails, or may. */
const CAUSES = {
  gone: ['breaking', 'this still uses it', 'The lock no longer installs it where this could find it.'],
  hoisted: ['possible', 'this still uses it', 'Only another package brings it now, and that may move or drop it.'],
  optional: ['possible', 'this still asks for it', 'The code may do without it, or something else may stand in.'],
  peer: ['possible', 'this package takes it as a peer', 'The lock no longer gives it that peer.'],
} as const;

interface Need extends Site {
  cause: keyof typeof CAUSES;
  workspace: string;
}

/**
 * The findings for a removed package: each place that still depends on it, and any other error that its absence causes.
 */
export function removalFindings(target: Target, upgrade: BranchUpgrade, answer: Answer): Finding[] {
  const { name } = target;
  const detected = answer.findings.filter((finding) => finding.package === name);
  const needs = [...needsOf(target, upgrade, answer, detected), ...lostPeers(target, upgrade)];
  const explained = new Set(needs.filter(({ cause }) => cause !== 'hoisted').map(({ file }) => file));
  const further = detected.flatMap((finding) => {
    const sites = finding.sites.filter(({ file, via }) => via === 'import' && !explained.has(file));
    return sites.length > 0 ? { ...finding, sites, summary: `${name} is removed: ${finding.brief}` } : [];
  });
  const own = [...groupBy(needs, ({ cause }) => cause)].map(([cause, group]): Finding => {
    const [level, effect, proof] = CAUSES[cause];
    return {
      id: stableId(name, 'removed', cause),
      kind: 'dependency-missing',
      package: name,
      workspaces: sortedUnique(group.map(({ workspace }) => workspace)),
      level,
      failsBuild: level === 'breaking' && detected.some(({ failsBuild }) => failsBuild),
      summary: `${name} is removed, and ${effect}`,
      brief: `is removed, and ${effect}`,
      proof,
      impacted: true,
      sites: uniqueBy(bySite(group), lineOf).map(({ file, line, column, via }) => ({ file, line, column, via })),
      symbol: name,
      declaration: null,
      note: null,
    };
  });
  return [...own, ...further];
}

function needsOf({ name, workspaces }: Target, upgrade: BranchUpgrade, { usage }: Answer, detected: Finding[]): Need[] {
  const { root, after, targets } = upgrade;
  const declares = (workspace: string, one: string): boolean =>
    [posix.relative(root.path, workspace) || '.', '.'].some((path) => targetOf(after, importerEdge(after, path, one)));
  const isLeft = (use: { name: string; workspace: string }): boolean =>
    use.name === name &&
    !declares(use.workspace, name) &&
    [use.workspace, root.path].some((one) => workspaces.includes(one));
  const lost = isHoisted(root, after, name) ? 'hoisted' : 'gone';
  const guarded = new Set(
    detected.flatMap(({ kind, level, sites }) =>
      kind === 'module-unloadable' && level === 'possible' ? sites.map(lineOf) : [],
    ),
  );

  const ofImport = (one: PackageImport): Need['cause'] | undefined => {
    if ((one.loading === 'types' || one.onlyAsTypes) && declares(one.workspace, typesPackageOf(name))) return undefined;
    return isBuiltin(one.specifier) || guarded.has(lineOf(one)) ? 'optional' : lost;
  };
  const ofTooling = ({ isOwn, command, preload, load, by }: ToolingUse): Need['cause'] | undefined => {
    // A config that is left behind harms nobody.
    if (isOwn) return undefined;
    const all = [...after.instances.values()];
    if (command && all.some((one) => one.name !== name && one.commands.includes(command.program))) return undefined;
    // A successor may have the same command, and a tool may find a plugin beside itself.
    const mayBeMet = command
      ? command.others.length > 0 || command.isByName || targets.some(({ fate }) => fate === 'added')
      : !(preload || load || by === 'style') || all.some((one) => one.name === name);
    return lost === 'gone' && mayBeMet ? 'optional' : lost;
  };
  return [
    ...usage.imports.filter(isLeft).map((one) => ({ ...one, via: 'import' as const, cause: ofImport(one) })),
    ...usage.tooling.filter(isLeft).map((use) => ({ ...use, via: use.by, cause: ofTooling(use) })),
  ].flatMap(({ cause, ...place }) => (cause ? { ...place, cause } : []));
}

function isHoisted({ settings }: InstallRoot, { instances }: LockGraph, name: string): boolean {
  return [...instances.values()].some(
    (one) => one.name === name && (one.location === null ? settings.hoists : one.location === `node_modules/${name}`),
  );
}

/** The declarations of the packages that have the removed one as a peer. */
function lostPeers({ name, workspaces }: Target, { root, after }: BranchUpgrade): Need[] {
  return root.workspaces
    .filter(({ path }) => workspaces.includes(path))
    .flatMap(({ path, pathInRoot, manifest }) =>
      (after.importers.get(pathInRoot) ?? []).flatMap((edge): Need[] => {
        const peer = targetOf(after, edge)?.edges.find((one) => one.name === name && one.kind === 'peer');
        const place = peer?.to === null && declarationIn(manifest.text, edge.name);
        return place
          ? [{ ...place, file: posix.join(path, 'package.json'), via: 'manifest', cause: 'peer', workspace: path }]
          : [];
      }),
    );
}
