import { posix } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { type JsonObject, isObject, parseJsonObject } from '../../host/json.ts';
import { manifestInFolder } from '../../managers/installed.ts';
import type { Change } from './journal.schema.ts';

/** Whether a manifest on disk says what one of the journal's texts says, in another form. */
export function isOnlyTidied(directory: string, { path, before, after }: Change): boolean {
  const onDisk = posix.basename(path) === 'package.json' && manifestInFolder(directory, posix.dirname(path));
  if (!onDisk) return false;
  return [before, after].some(
    (text) => text !== null && isDeepStrictEqual(meaningOf(onDisk), meaningOf(parseJsonObject({ path, text }))),
  );
}

/** Besides indenting and sorting, Yarn drops the fields that say nothing, and shortens a `bin` of the package's name. */
function meaningOf(manifest: JsonObject): JsonObject {
  const saysNothing = (value: unknown): boolean =>
    value === false || ((isObject(value) || Array.isArray(value)) && Object.keys(value).length === 0);
  const command = posix.basename(String(manifest.name));
  const fields = typeof manifest.bin === 'string' ? { ...manifest, bin: { [command]: manifest.bin } } : manifest;
  return Object.fromEntries(Object.entries(fields).filter(([, value]) => !saysNothing(value)));
}
