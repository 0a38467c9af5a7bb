import { resolve } from 'resolve.exports';
import { type JsonObject, isObject } from '../host/json.ts';

/** Every condition that a manifest's `exports` or `imports` tells apart, in the order written. */
export function conditionsIn(map: unknown): string[] {
  if (!isObject(map) && !Array.isArray(map)) return [];
  const own = isObject(map) ? Object.keys(map).filter((key) => !/^[.#]/.test(key)) : [];
  return [...new Set([...own, ...Object.values(map).flatMap(conditionsIn)])];
}

/** What `exports` or `imports` gives for a key under just these conditions. */
export function mappedPaths(manifest: JsonObject, name: string, key: string, conditions: string[]): string[] {
  try {
    return resolve({ ...manifest, name }, key, { conditions, unsafe: true }) ?? [];
  } catch {
    // It throws for a key that the map does not offer.
    return [];
  }
}
