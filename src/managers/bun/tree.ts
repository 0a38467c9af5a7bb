import { type JsonObject, isObject, objectOf, stringOf, stringsOf } from '../../host/json.ts';
import { type Requirement, requirementsOf } from '../manifest.ts';

/**
 * A value of the lock's `packages`: `name@resolution` first, then by kind a tarball's address, a table with the
 * dependencies, and a hash. Its key is its place in a hoisted node_modules, such as `a/@b/c`, whichever linker is used.
 */
export type BunEntry = [label: string, ...rest: unknown[]];
export type Tree = Map<string, BunEntry>;

/** The root's key, both in `workspaces` and as the starting point of lookups. */
export const ROOT = '';

export function treeOf(lock: JsonObject): Tree {
  const isEntry = (pair: [string, unknown]): pair is [string, BunEntry] =>
    Array.isArray(pair[1]) && typeof pair[1][0] === 'string';
  return new Map(Object.entries(objectOf(lock.packages)).filter(isEntry));
}

export function detailsOf(entry: BunEntry): JsonObject {
  return entry.find(isObject) ?? {};
}

/** The folder of the member that an entry stands for, or null for any other package. */
export function memberPathOf([label]: BunEntry): string | null {
  return /^.[^@]*@workspace:(.*)$/.exec(label)?.[1] ?? null;
}

/** The key from which a workspace looks for its dependencies: a member stands in the tree under its name. */
export function workspaceKey(lock: JsonObject, path: string): string | null {
  return path === '.' ? ROOT : stringOf(workspaceDetails(lock, path).name);
}

/** The lock's copy of a workspace's manifest. */
export function workspaceDetails(lock: JsonObject, path: string): JsonObject {
  return objectOf(objectOf(lock.workspaces)[path === '.' ? ROOT : path]);
}

/** What a package or a workspace in the lock asks for. */
export function requirementsIn(details: JsonObject): Requirement[] {
  const optional = stringsOf(details.optionalPeers).map((name) => [name, { optional: true }]);
  return requirementsOf({ ...details, peerDependenciesMeta: Object.fromEntries(optional) });
}

export function namesIn(key: string): string[] {
  return key.match(/(?:@[^/]+\/)?[^/]+/g) ?? [];
}

export function childKey(key: string, name: string): string {
  return key === ROOT ? name : `${key}/${name}`;
}

/** The key of the copy of `name` that is nearest to `from`. */
export function nearestKey(tree: ReadonlyMap<string, unknown>, from: string, name: string): string | null {
  const names = namesIn(from);
  for (let length = names.length; length >= 0; length--) {
    const key = [...names.slice(0, length), name].join('/');
    if (tree.has(key)) return key;
  }
  return null;
}
