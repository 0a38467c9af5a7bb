import { posix } from 'node:path';
import { isObject, stringsOf } from '../../../host/json.ts';
import type { Workspace } from '../../../project/install-root.ts';
import { conditionsIn, mappedPaths } from '../../../usage/export-maps.ts';

const ENTRY_FIELDS = ['source', 'module', 'main', 'types', 'typings'];

/** The paths, from the workspace's folder, that its manifest offers to other packages. One may hold a `*`. */
export function declaredEntries({ manifest: { data } }: Workspace): string[] {
  return data.exports ? leavesOf(data.exports) : ENTRY_FIELDS.flatMap((field) => stringsOf(data[field]));
}

/** What a subpath (`.`, `./x`) or a `#` import of the workspace leads to, under any condition. */
export function entriesFor(workspace: Workspace, subpath: string): string[] {
  const { data } = workspace.manifest;
  const map = subpath.startsWith('#') ? data.imports : data.exports;
  if (!map) return subpath === '.' ? [...declaredEntries(workspace), 'index'] : [subpath];
  const conditions = conditionsIn(map);
  const choices = [conditions, ...conditions.map((condition) => [condition])];
  return choices.flatMap((chosen) => mappedPaths(data, workspace.name ?? '', subpath, chosen));
}

/** The entry itself, then where its source would be if it is built: `dist/esm/a.js` may come from `src/a.ts`. */
export function sourceCandidates({ path }: Workspace, entry: string): string[] {
  const segments = posix.normalize(entry).split('/');
  const tails = segments.map((_, start) => segments.slice(start).join('/'));
  const candidates = [entry, ...tails.map((tail) => `src/${tail}`), ...tails.slice(1)];
  return candidates.map((candidate) => posix.join(path, candidate));
}

function leavesOf(map: unknown): string[] {
  return isObject(map) || Array.isArray(map) ? Object.values(map).flatMap(leavesOf) : stringsOf(map);
}
