import { FAILSAFE_SCHEMA, YAMLException, loadAll } from 'js-yaml';
import type { TextFile } from '../../../host/files.ts';
import { type JsonObject, isObject, malformed, refuseConflictMarkers } from '../../../host/json.ts';

/** Parses YAML as Yarn does: every scalar is text, and of two equal keys the last holds. */
export function parseYamlObject(file: TextFile): JsonObject {
  try {
    const document = loadAll(file.text, { schema: FAILSAFE_SCHEMA, json: true })[0] || {};
    if (isObject(document)) return document;
  } catch (error) {
    if (!(error instanceof YAMLException)) throw error;
    refuseConflictMarkers(file);
    throw malformed(file.path, `it is not valid YAML (line ${(error.mark?.line ?? 0) + 1})`);
  }
  throw malformed(file.path, 'it must hold a YAML mapping');
}
