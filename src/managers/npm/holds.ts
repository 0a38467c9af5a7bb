import satisfies from 'semver/functions/satisfies.js';
import { isObject, objectOf, parseJsonObject } from '../../host/json.ts';
import { type Edge, type Instance, importerEdge, isPeer, targetOf } from '../lock-graph.ts';
import { DEPENDENCY_FIELDS } from '../manifest.ts';
import type { DirectMove, Stage, TransitiveMove } from '../resolver.ts';
import { nameInFolder } from './lock.ts';

/** Runs `work`, then gives the staged manifests back the text that they had before it. */
export async function withManifestsRestored<T>(stage: Stage, work: () => Promise<T>): Promise<T> {
  const saved = [...stage.root.manifests.values()].map(({ path }) => [path, stage.read(path) ?? ''] as const);
  const result = await work();
  for (const [path, text] of saved) stage.write(path, text);
  return result;
}

/**
 * Pins the declarations of these names that must not move, and returns how many. npm would otherwise move them with the
 * copy that they share.
 */
export async function pinDeclarations(stage: Stage, names: string[], moving: DirectMove[] = []): Promise<number> {
  let pinned = 0;
  const { graph, root } = stage;
  for (const [workspace, { path, data }] of root.manifests) {
    for (const name of new Set(names)) {
      const locked = graph && targetOf(graph, importerEdge(graph, workspace, name));
      const moves = moving.some(
        (move) => move.name === name && (move.role === 'override' || move.workspaces.includes(workspace)),
      );
      if (moves || locked?.source !== 'registry') continue;
      for (const field of DEPENDENCY_FIELDS.filter(
        (each) => each !== 'peerDependencies' && name in objectOf(data[each]),
      )) {
        await stage.setSpecifier({ file: path, keys: [field, name] }, specifierOf(name, locked, locked.version));
        pinned++;
      }
    }
  }
  return pinned;
}

/** `npm update NAME` moves every copy of the name. So each parent gets an override, to the target or to where it is now. */
export function overrideParents(stage: Stage, moves: TransitiveMove[]): void {
  const { graph } = stage;
  const moved = moves.flatMap(({ parents, version }) => parents.map((edge) => ({ ...edge, version })));
  const text = stage.read('package.json') ?? '';
  const manifest = parseJsonObject({ path: 'package.json', text });
  const overrides = objectOf(manifest.overrides);
  const instances = [...(graph?.instances.values() ?? [])];

  // A peer must move with its provider, or it would get a second copy.
  const follows = (move: (typeof moved)[number], parent: Instance, edge: Edge, locked: Instance): boolean =>
    move.name === edge.name &&
    (isPeer(edge)
      ? move.from === locked.version && satisfies(move.version, edge.range ?? '')
      : move.parent.id === parent.id);

  for (const parent of instances) {
    for (const edge of parent.edges.filter(({ name }) => moved.some((move) => move.name === name))) {
      const locked = graph && targetOf(graph, edge);
      if (locked?.source !== 'registry') continue;
      const version = moved.find((move) => follows(move, parent, edge, locked))?.version ?? locked.version;
      // npm matches the name that a package is installed under, which for an alias is not its own.
      const installedAs = nameInFolder(parent.id);
      const hasSiblings = instances.some(
        (other) => nameInFolder(other.id) === installedAs && other.version !== parent.version,
      );
      const key = hasSiblings ? `${installedAs}@${parent.version}` : installedAs;
      const existing = overrides[key];
      // Without `*`, the version in the key would also override the parent itself.
      overrides[key] = {
        ...(isObject(existing) ? existing : { '.': existing ?? '*' }),
        [edge.name]: specifierOf(edge.name, locked, version),
      };
    }
  }
  // npm indents the lock as the manifest is indented.
  stage.write('package.json', `${JSON.stringify({ ...manifest, overrides }, null, /^[ \t]+/m.exec(text)?.[0] ?? 2)}\n`);
}

function specifierOf(key: string, { name }: Instance, version: string): string {
  return name === key ? version : `npm:${name}@${version}`;
}
