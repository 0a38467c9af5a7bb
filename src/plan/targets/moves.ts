import { groupBy, sortedBy, sortedUnique } from '../../host/collections.ts';
import type { Diagnostic } from '../../host/diagnostic.schema.ts';
import { pathsTo } from '../../inventory/chains.ts';
import { acceptsPeer } from '../../inventory/peers.ts';
import type { DirectMove, Moves } from '../../managers/resolver.ts';
import { parseSpecifier } from '../../managers/specifier.ts';
import { siteKey } from '../../project/edited-root.ts';
import { type Hold, type Holds, describeHold, describeRunOut, holdsOf } from '../../project/holds/holds.ts';
import { wildcard } from '../../project/holds/patterns.ts';
import { projectPath } from '../../project/install-root.ts';
import type { Baseline } from '../baseline.ts';
import type { Target } from '../resolution.schema.ts';
import { type Choice, companionOf } from './choice.ts';
import { specifierFor } from './specifier-rule.ts';
import { offerOf } from './versions.ts';

/** Choices, spelled out for the resolver and for the user. */
export interface PlannedWork {
  moves: Moves;
  targets: Target[];
  warnings: Diagnostic[];
}

export async function workFor(baseline: Baseline, choices: Choice[], keepOperator: boolean): Promise<PlannedWork> {
  const ordered = sortedBy(
    choices,
    ({ name }) => name,
    ({ from }) => from,
    ({ to }) => to,
  );
  const planned = await Promise.all(
    ordered.map(async (choice) => ({ choice, direct: await directMoves(baseline, choice, keepOperator) })),
  );
  const holds = await holdsOf(baseline.root);
  const bySite = groupBy(
    planned.flatMap(({ direct }) => direct),
    ({ site }) => siteKey(site),
  );
  const transitive = groupBy(
    ordered.filter(({ parents }) => parents.length > 0),
    ({ packageName, to }) => `${packageName}@${to}`,
  );
  return {
    moves: {
      direct: [...bySite.values()].map((same) => ({
        ...same[0],
        workspaces: sortedUnique(same.flatMap(({ workspaces }) => workspaces)),
      })),
      transitive: [...transitive.values()].map((same) => ({
        packageName: same[0].packageName,
        version: same[0].to,
        parents: same.flatMap(({ parents }) => parents),
      })),
    },
    targets: planned.map(({ choice, direct }) => targetOf(baseline, choice, direct)),
    warnings: [
      ...ordered.filter(({ parents }) => parents.length === 0).flatMap((choice) => ownPeerWarnings(baseline, choice)),
      ...ordered.flatMap((choice) => holdWarnings(holds, choice)),
    ],
  };
}

/** Only an explicit selection overrides an active hold. */
function holdWarnings({ own, on }: Holds, choice: Choice): Diagnostic[] {
  const { name, from, to } = choice;
  const refuses = ({ allows }: Hold): boolean => from !== to && !allows(to);
  const overridden = on(choice).filter(refuses);
  const runOut = own.filter((hold) => hold.hasRunOut && wildcard(hold.name)(name) && refuses(hold));
  return [
    ...overridden.map((hold) => ({
      code: 'hold-overridden',
      message: `${name} is ${describeHold(hold)}. Selecting it by name overrides the hold, so it moves to ${to}.`,
    })),
    ...runOut.map((hold) => ({ code: 'hold-expired', message: `${name} moves to ${to}: ${describeRunOut(hold)}.` })),
  ];
}

async function directMoves({ root, registry }: Baseline, choice: Choice, keepOperator: boolean): Promise<DirectMove[]> {
  const { name, packageName, to: version, range } = choice;
  const offer = choice.declarations.some(({ specifier }) => specifier.isTag) ? await offerOf(registry, choice) : null;
  const pathsInRoot = new Map(root.workspaces.map(({ path, pathInRoot }) => [path, pathInRoot]));
  const declared = [...groupBy(choice.declarations, ({ site }) => siteKey(site)).values()].map(
    (sharing): DirectMove => {
      const { site, catalog, specifier, range: before } = sharing[0];
      const after = specifierFor(before, specifier, version, {
        range,
        keepOperator,
        tagAllows: offer?.index.tags[specifier.range] === version || offer?.wanted([specifier]) === version,
      });
      const workspaces = sharing.map(({ workspace }) => pathsInRoot.get(workspace) ?? workspace);
      const role = catalog === null ? 'declaration' : 'catalog';
      return { name, packageName, version, site, role, workspaces, before, pinned: specifier.prefix + version, after };
    },
  );

  // An override outranks the declaration, so it must follow. One that repeats the declaration goes on repeating it.
  const overrides = root.settings.overrides.flatMap(
    ({ name: overridden, scoped, reachesDirect, range: before, site }): DirectMove[] => {
      const specifier = parseSpecifier(name, before);
      if (overridden !== name || scoped || !reachesDirect || specifier.kind !== 'registry' || declared.length === 0)
        return [];
      const after =
        declared.find((move) => move.before === before)?.after ??
        specifierFor(before, specifier, version, { range: null, keepOperator, tagAllows: false });
      const workspaces = declared.flatMap((move) => move.workspaces);
      return [
        {
          name,
          packageName,
          version,
          site,
          role: 'override',
          workspaces,
          before,
          pinned: specifier.prefix + version,
          after,
        },
      ];
    },
  );
  return [...declared, ...overrides];
}

function targetOf({ root, graph }: Baseline, choice: Choice, direct: DirectMove[]): Target {
  const { name, packageName, from, to, origin, requestedBy, reason, declarations, parents } = choice;
  const pathsOf = parents.length > 0 ? pathsTo(graph) : () => [];
  const reaching = parents
    .flatMap(({ parent }) => pathsOf(parent))
    .map(({ workspace }) => projectPath(root, workspace));
  const edits = direct
    .filter(({ before, after }) => before !== after)
    .map(({ site, before, after }) => ({ file: projectPath(root, site.file), keys: site.keys, before, after }));
  const workspaces = sortedUnique([...declarations.map(({ workspace }) => workspace), ...reaching]);
  // A package that is also declared counts as direct, since the project may use it itself.
  const transitive = parents.length > 0 && declarations.length === 0;
  return {
    name,
    packageName,
    from,
    to,
    workspaces,
    transitive,
    origin,
    requestedBy,
    reason,
    ...((origin === 'companion' || origin === 'required') && { crossesMajor: companionOf(choice).crossesMajor }),
    edits: sortedBy(edits, ({ file }) => file),
  };
}

/** A workspace's own peer range is a promise to its users, so it stays. */
function ownPeerWarnings({ root }: Baseline, { name, to, declarations }: Choice): Diagnostic[] {
  return root.workspaces
    .filter(({ declarations: own }) =>
      own.every(
        (each) =>
          each.name !== name || each.field === 'peerDependencies' || declarations.some((moved) => moved === each),
      ),
    )
    .flatMap((workspace) => workspace.declarations)
    .filter((peer) => peer.field === 'peerDependencies' && peer.name === name && !acceptsPeer(peer.range, to))
    .filter((peer) => !declarations.some(({ site }) => siteKey(site) === siteKey(peer.site)))
    .map(({ range, site }) => ({
      code: 'outside-own-peer-range',
      message: `${name}@${to} is outside the peer range ${range} in ${projectPath(root, site.file)}, which stays as it is.`,
    }));
}
