import { type Package, resolve } from 'resolve.exports';
import { type JsonObject, isObject } from '../host/json.ts';
import type { Rules } from './rules.ts';

/** Every condition that a manifest's `exports` or `imports` tells apart, in the order written. */
export function conditionsIn(map: unknown): string[] {
  if (!isObject(map) && !Array.isArray(map)) return [];
  const own = isObject(map) ? Object.keys(map).filter((key) => !/^[.#]/.test(key)) : [];
  return [...new Set([...own, ...Object.values(map).flatMap(conditionsIn)])];
}

/** What `exports` gives for a subpath, or `imports` for a `#` key. */
export function mappedPaths(manifest: JsonObject, key: string, { conditions, isNode }: Rules): string[] {
  const field = key.startsWith('#') ? 'imports' : 'exports';
  const written = manifest[field];
  const map = isNode && isObject(written) ? withoutFolderKeys(written) : written;
  const sets = conditions === 'each' ? eachWayThrough(conditionsIn(map)) : conditions;
  const paths = sets.flatMap((set) => {
    try {
      return resolve({ name: '', [field]: map } as Package, key, { conditions: set, unsafe: true }) ?? [];
    } catch {
      // It throws for a key that the map does not offer.
      return [];
    }
  });
  return [...new Set(paths)];
}

function eachWayThrough(all: string[]): string[][] {
  return [all, [], ...all.flatMap((one) => [[one], [one, 'import'], [one, 'require']])];
}

function withoutFolderKeys(map: JsonObject): JsonObject {
  return Object.fromEntries(Object.entries(map).filter(([key]) => !key.endsWith('/')));
}
