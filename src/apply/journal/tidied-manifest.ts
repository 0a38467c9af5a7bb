import { posix } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { type JsonObject, isObject, parseJsonObject } from '../../host/json.ts';
import { manifestInFolder } from '../../managers/installed.ts';
import type { FileChange } from '../../plan-file/repairs.schema.ts';

/** Whether the manifest on disk differs from one of the journal's texts only in its layout. */
export function isOnlyTidied(directory: string, { path, before, after }: FileChange): boolean {
  const onDisk = posix.basename(path) === 'package.json' && manifestInFolder(directory, posix.dirname(path));
  if (!onDisk) return false;
  return [before, after].some(
    (text) => text !== null && isDeepStrictEqual(meaningOf(onDisk), meaningOf(parseJsonObject({ path, text }))),
  );
}

/**
 * Yarn not only indents and sorts a manifest. It also drops empty fields, and shortens a `bin` that has the package's
 * name.
 */
function meaningOf(manifest: JsonObject): JsonObject {
  const saysNothing = (value: unknown): boolean =>
    value === false || ((isObject(value) || Array.isArray(value)) && Object.keys(value).length === 0);
  const command = posix.basename(String(manifest.name));
  const fields = typeof manifest.bin === 'string' ? { ...manifest, bin: { [command]: manifest.bin } } : manifest;
  return Object.fromEntries(Object.entries(fields).filter(([, value]) => !saysNothing(value)));
}
