import { posix } from 'node:path';
import { readTextFile } from '../../host/files.ts';
import { type JsonObject, malformed, objectOf, stringsOf } from '../../host/json.ts';
import type { SpecifierSite } from '../manager.ts';
import { parseYamlObject } from '../yaml.ts';

export const WORKSPACE_FILE = 'pnpm-workspace.yaml';

/** Settings in one place: a file, and the keys that lead to them there. */
export interface Layer extends SpecifierSite {
  data: JsonObject;
}

/** The workspace file, then each file of the project that it hands settings to with `include`. */
export function readWorkspaceLayers(directory: string): Layer[] {
  const file = readTextFile(directory, WORKSPACE_FILE);
  const data = file ? parseYamlObject(file) : {};
  const included = Object.entries(objectOf(data.include))
    .filter(([source]) => isLocalSource(source))
    .map(([source]): Layer => {
      const found = readTextFile(directory, posix.normalize(source));
      if (!found) throw malformed(WORKSPACE_FILE, `it includes ${source}, which is not there`);
      return { file: found.path, keys: [], data: parseYamlObject(found) };
    });
  return [{ file: WORKSPACE_FILE, keys: [], data }, ...included];
}

/** Any other source of `include` is outside the root, or in a config dependency. */
export function isLocalSource(source: string): boolean {
  return source.startsWith('./');
}

export function memberPatterns(directory: string): string[] {
  const layer = readWorkspaceLayers(directory).find(({ data }) => data.packages);
  if (!layer) return [];
  if (!Array.isArray(layer.data.packages)) throw malformed(layer.file, '"packages" must be a list of folders');
  return stringsOf(layer.data.packages);
}
