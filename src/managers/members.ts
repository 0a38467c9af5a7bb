import { posix } from 'node:path';
import { sortedUnique } from '../host/collections.ts';
import { isObject, malformed, stringsOf } from '../host/json.ts';
import type { Manifest } from './manifest.ts';

/** The globs in a manifest's `workspaces`, which is a list or an object with `packages`. */
export function workspacePatterns({ path, data }: Manifest): string[] {
  const patterns = (isObject(data.workspaces) ? data.workspaces.packages : data.workspaces) ?? [];
  if (!Array.isArray(patterns)) throw malformed(path, '"workspaces" must be a list of folders');
  return stringsOf(patterns);
}

/** The folders with a manifest that match `include` and not `exclude`. Each manager has its own rules for `!`. */
export async function globMembers(directory: string, include: string[], exclude: string[] = []): Promise<string[]> {
  if (include.length === 0) return [];
  const { glob } = await import('tinyglobby');
  const manifestsOf = (patterns: string[]): string[] => patterns.map((pattern) => posix.join(pattern, 'package.json'));
  const manifests = await glob(manifestsOf(include), {
    cwd: directory,
    ignore: [...manifestsOf(exclude), '**/node_modules/**'],
    expandDirectories: false,
  });
  return sortedUnique(manifests.map((file) => posix.dirname(file))).filter((folder) => folder !== '.');
}
