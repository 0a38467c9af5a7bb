import { posix } from 'node:path';
import { remembered } from '../../../host/collections.ts';
import { isObject, stringsOf } from '../../../host/json.ts';
import { filesAt } from '../../../modules/resolve.ts';
import { ANY_TOOL } from '../../../modules/rules.ts';
import type { Workspace } from '../../../project/install-root.ts';
import type { ProjectSource, ProjectSources } from '../../../usage/project-sources.ts';

interface Offered {
  files: string[];
  /** What the paths behind each `*` pattern begin with. */
  prefixes: string[];
}

/** Tells whether a workspace's manifest offers a file to other packages. An app's `main` that exports nothing is not one. */
export function offeredFileFilter(sources: ProjectSources): (file: ProjectSource) => boolean {
  const known = new Map<Workspace, Offered>();
  return ({ path, text, workspace }) => {
    if (!workspace) return false;
    const { files, prefixes } = remembered(known, workspace, () => offeredBy(workspace, sources));
    return (files.includes(path) || prefixes.some((prefix) => path.startsWith(prefix))) && /\bexports?\b/.test(text);
  };
}

function offeredBy(workspace: Workspace, { tree, files }: ProjectSources): Offered {
  const { data } = workspace.manifest;
  const entries = leavesOf(data.exports ?? ANY_TOOL.mainFields.map((field) => data[field]));
  // The pattern itself, then where its source would be if it is built: `dist/esm/*` may come from `src/*`.
  const prefixOf = (pattern: string): string | undefined => {
    const tails = pattern.split('/').map((_, start, segments) => segments.slice(start).join('/'));
    return [pattern, ...tails.map((tail) => `src/${tail}`), ...tails.slice(1)]
      .map((candidate) => posix.join(workspace.path, candidate).replace(/\*.*/, ''))
      .find((prefix) => files.some((file) => file.startsWith(prefix)));
  };
  return {
    files: entries
      .flatMap((entry) => filesAt(tree, posix.join(tree.linkTo(workspace), entry), ANY_TOOL))
      .map((file) => tree.relative(tree.realpath(file))),
    prefixes: entries.filter((entry) => entry.includes('*')).flatMap((pattern) => prefixOf(pattern) ?? []),
  };
}

function leavesOf(map: unknown): string[] {
  return isObject(map) || Array.isArray(map) ? Object.values(map).flatMap(leavesOf) : stringsOf(map);
}
