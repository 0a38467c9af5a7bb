import { type JsonObject, objectOf, stringOf } from '../../host/json.ts';
import { namesToFollow } from '../followers.ts';
import { type Instance, type LockGraph, isPeer, labelOf, targetOf } from '../lock-graph.ts';
import type { MarkedPins } from '../marked-pins.ts';
import type { Moves } from '../resolver.ts';
import { withoutSuffixes } from './graph.ts';

/** Pins by selector. */
export type Overrides = Record<string, string>;

/** An override also replaces its parent's peer range in the lock, so that range is the pin's final text. */
export function movingOverrides({ direct, transitive }: Moves, lock: JsonObject, pins: MarkedPins): Overrides {
  const entries = transitive.flatMap(({ packageName, version, parents }) =>
    parents.flatMap(({ parent, name, range }) => {
      const { peerDependencies } = objectOf(objectOf(lock.packages)[withoutSuffixes(parent.id)]);
      const peerRange = stringOf(objectOf(peerDependencies)[name]);
      const pin = pins.mark(exactly(name, { name: packageName, version }), peerRange ?? range);
      // A parent that moves too gets the target only where its new range allows it.
      const successors = [...direct, ...transitive]
        .filter((move) => move.packageName === parent.name && peerRange === null)
        .map((move) => `${parent.name}@${move.version}>${name}@${version}`);
      return [selectorFor(parent, name), ...successors].map((selector) => [selector, pin]);
    }),
  );
  return Object.fromEntries(entries);
}

/** pnpm may move an unrelated dependency to another version in the lock. These overrides pin each such edge. */
export function holdingOverrides(before: LockGraph, after: LockGraph, moves: Moves, pins: MarkedPins): Overrides {
  const followers = namesToFollow(before, moves.direct);
  const moved = new Set(
    moves.transitive.flatMap(({ parents }) => parents.map(({ parent, name }) => selectorFor(parent, name))),
  );
  const now = dependenciesIn(after);
  const entries = [...dependenciesIn(before)].flatMap(([selector, { name, locked }]) => {
    const hasDrifted = (now.get(selector)?.locked ?? locked).version !== locked.version;
    const isHeld = hasDrifted && !moved.has(selector) && !followers.has(name);
    return isHeld ? [[selector, pins.mark(exactly(name, locked), locked.version)]] : [];
  });
  return Object.fromEntries(entries);
}

export function withoutOverrides(lock: string, overrides: Overrides): string {
  const isOurs = (line: string): boolean => Object.values(overrides).some((pin) => line.endsWith(` ${pin}\n`));
  return lock.replace(/^overrides:\n((?: .*\n)+)\n?/m, (section, body: string) => {
    const kept = body.split(/(?<=\n)/).filter((line) => !isOurs(line));
    return kept.length === 0 ? '' : section.replace(body, () => kept.join(''));
  });
}

function dependenciesIn(graph: LockGraph): Map<string, { name: string; locked: Instance }> {
  const parents = [...graph.instances.values()].filter(({ source }) => source === 'registry');
  return new Map(
    parents.flatMap((parent) =>
      parent.edges.flatMap((edge) => {
        const locked = targetOf(graph, edge);
        return locked?.source === 'registry' && !isPeer(edge)
          ? [[selectorFor(parent, edge.name), { name: edge.name, locked }] as const]
          : [];
      }),
    ),
  );
}

/** The lock has no version for a local folder. */
function selectorFor(parent: Instance, name: string): string {
  return `${parent.source === 'registry' ? labelOf(parent) : parent.name}>${name}`;
}

function exactly(key: string, target: Pick<Instance, 'name' | 'version'>): string {
  return key === target.name ? target.version : `npm:${labelOf(target)}`;
}
