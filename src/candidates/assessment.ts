import satisfies from 'semver/functions/satisfies.js';
import type { Diagnostic } from '../host/diagnostic.schema.ts';
import { MEBIBYTE } from '../host/limits.ts';
import { type Holds, describeRunOut, holdsOf } from '../project/holds/holds.ts';
import { wildcard } from '../project/holds/patterns.ts';
import type { Registry } from '../registry/registry.ts';
import type { DependencyRow } from './dependency-rows.ts';
import { flagsOf } from './flags.ts';
import { limitsOn, suited, within, workspacesOf } from './limits.ts';
import type { Candidate, Flag } from './list.schema.ts';
import { type ProjectNode, isNoWorse, projectNode, unfitVersions } from './node-fit.ts';
import { offerFor } from './row-offer.ts';
import { sourceChange } from './source-change.ts';
import { type Bound, type Level, type Offer, majorsBehind, newestUpTo } from './targets.ts';

const SMALL_TARBALL_BYTES = MEBIBYTE / 8;

/** What the registry says about a row. */
export type Assessment = Pick<
  Candidate,
  | 'current'
  | 'currentSource'
  | 'wanted'
  | 'newestPatch'
  | 'newestMinor'
  | 'latest'
  | 'upTo'
  | 'held'
  | 'majorsBehind'
  | 'availability'
  | 'cause'
  | 'flags'
  | 'highestForNode'
>;

export function unknownAssessment(row: DependencyRow, cause: Diagnostic): Assessment {
  return {
    current: row.current,
    currentSource: row.currentSource ?? 'unknown',
    wanted: null,
    newestPatch: null,
    newestMinor: null,
    latest: null,
    upTo: null,
    held: null,
    majorsBehind: null,
    availability: 'unknown',
    cause,
    flags: [],
    highestForNode: null,
  };
}

export function canMove({ availability, current, wanted, latest }: Assessment): boolean {
  return availability === 'known' && (wanted !== current || latest !== current);
}

/** A change of source that metadata or a small download shows. A check or a plan also compares large packages. */
export async function evidentSourceChange(
  { inventory, instance }: DependencyRow,
  registry: Registry,
  { download }: { download: boolean },
): Promise<Diagnostic | null> {
  const change = instance && (await sourceChange(inventory, registry, instance, download ? SMALL_TARBALL_BYTES : 0));
  return change?.ok ? change.value : null;
}

export async function assess(row: DependencyRow, registry: Registry): Promise<Assessment> {
  const result = await offerFor(row, registry);
  if ('code' in result) return unknownAssessment(row, result);
  const { root } = row.inventory;
  const { current } = result;
  const offer = suited(root, row, result.offer);
  const specifiers = row.declarations.map(({ specifier }) => specifier);
  const latest = offer.latest() ?? current;
  const wanted = offer.wanted(specifiers);
  const foreign = await evidentSourceChange(row, registry, { download: wanted !== current || latest !== current });
  if (foreign) return unknownAssessment(row, foreign);
  const node = projectNode(root, workspacesOf(row.declarations));
  const fit = nodeFit(offer, result.offer, specifiers, node);
  const holds = await holdsOf(root);
  const allowed = within(offer, await limitsOn({ inventory: row.inventory, registry }, row, offer));
  const upTo = (level: Level): string | null => {
    const version = newestUpTo(allowed, level, specifiers);
    return version === current ? null : version;
  };
  return {
    current,
    currentSource: row.currentSource ?? 'range',
    wanted,
    newestPatch: newestUpTo(offer, 'patch', specifiers),
    newestMinor: newestUpTo(offer, 'minor', specifiers),
    latest,
    upTo: { range: upTo('range'), patch: upTo('patch'), minor: upTo('minor'), latest: upTo('latest') },
    held: heldOf(holds, row, current, [latest, wanted]),
    majorsBehind: majorsBehind(current, latest),
    availability: 'known',
    cause: null,
    flags: [
      ...flagsOf(row.packageName, offer, specifiers),
      ...fit.flags,
      ...runOutFlags(holds, row),
      ...settingFlags(row, current),
    ],
    highestForNode: fit.highestForNode,
  };
}

/**
 * The hold to show. Another tool's rule can cover every package, so it is only shown where it blocks a version on
 * offer.
 */
function heldOf(
  { own, on }: Holds,
  row: DependencyRow,
  current: string,
  offered: (string | null)[],
): Assessment['held'] {
  const all = on({ ...row, from: current });
  const hold =
    all.find(({ allows }) => offered.some((version) => version !== null && version !== current && !allows(version))) ??
    own.find((each) => all.includes(each));
  return hold ? { range: hold.range, reason: hold.reason, source: hold.source, until: hold.until } : null;
}

function runOutFlags({ own }: Holds, row: DependencyRow): Flag[] {
  return own
    .filter(({ name, hasRunOut }) => hasRunOut && wildcard(name)(row.name))
    .map((hold) => ({ code: 'hold-expired', version: null, message: describeRunOut(hold) }));
}

/** One flag at most, for the newest version on offer that the project's Node rules out. */
function nodeFit(
  offer: Offer,
  everything: Offer,
  specifiers: Bound[],
  node: ProjectNode | null,
): Pick<Assessment, 'flags' | 'highestForNode'> {
  if (!node) return { flags: [], highestForNode: null };
  const stated = `${node.source} says ${node.range}`;
  if (offer.latest() !== everything.latest()) {
    const message = `it follows the project's Node: ${stated}, so ${everything.latest()} is not offered`;
    return { flags: [{ code: 'follows-node', version: everything.latest(), message }], highestForNode: null };
  }
  const unfit = unfitVersions(offer, node);
  const version = [offer.latest(), offer.wanted(specifiers)].find(
    (each) => each && each !== offer.current && unfit.has(each),
  );
  if (!version) return { flags: [], highestForNode: null };
  const fitting = newestUpTo(
    offer.only((each) => !unfit.has(each)),
    'latest',
    [],
  );
  const needed = offer.release(version)?.node;
  const message = `${version} needs Node ${needed ?? 'of a later version'}${isNoWorse(offer, unfit, version) ? ", no more than today's version does" : ''}, and ${stated}`;
  return {
    flags: [{ code: 'needs-newer-node', version, message, ...(needed && { node: needed }) }],
    highestForNode: fitting === null || unfit.has(fitting) ? null : fitting,
  };
}

function settingFlags({ inventory, name, packageName, declarations }: DependencyRow, current: string): Flag[] {
  const { patches, overrides } = inventory.root.settings;
  const patch = patches.find((entry) => entry.name === packageName && satisfies(current, entry.range ?? current));
  const override = overrides.find((entry) => entry.name === name && entry.reachesDirect);
  const flags: Flag[] = [];
  if (patch) flags.push({ code: 'patched', version: current, message: `${current} is patched by ${patch.file}` });
  if (override && declarations.some(({ specifier }) => !specifier.isTag && !satisfies(current, specifier.range))) {
    const setting = override.site.keys.slice(0, -1).join('.');
    flags.push({
      code: 'overridden',
      version: current,
      message: `${setting} locks it at ${current}, outside its declared range`,
    });
  }
  return flags;
}
