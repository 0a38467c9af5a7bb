import satisfies from 'semver/functions/satisfies.js';
import type { Diagnostic } from '../../../host/diagnostic.schema.ts';
import type { TextFile } from '../../../host/files.ts';
import { type JsonObject, malformed, objectOf, stringOf } from '../../../host/json.ts';
import type { Lock, ManagedRoot } from '../../manager.ts';
import { outOfStep } from '../../out-of-step.ts';
import { parseYamlObject } from '../../yaml.ts';
import { wrongGeneration } from '../generation.ts';
import { descriptorsIn } from './descriptors.ts';
import { berryGraph } from './graph.ts';
import { LockIndex } from './lock-index.ts';
import type { BerryEntry } from './packages.ts';
import { readBerryRc } from './rc.ts';
import { LOCK_FORMATS, projectRelease } from './releases.ts';
import { staleParts } from './stale-parts.ts';

const OLDEST_PLANNED = 8;

export function readBerryLock(file: TextFile, root: ManagedRoot): Lock {
  const data = parseYamlObject(file);
  if (Object.keys(data).length === 0) return emptyLock(file.path, root);
  const version = stringOf(objectOf(data.__metadata).version);
  if (version === null) throw malformed(file.path, 'it has no "version" under "__metadata"');
  const isOlder = Number(version) < OLDEST_PLANNED;
  // The Yarn after Berry numbers its own format, and nests the packages under `entries`.
  if (!(isOlder || LOCK_FORMATS.has(version)) || 'entries' in data) {
    const message = `${file.path} is in lock format ${version}, which this release of apm can't read.`;
    return { version, graph: null, unsupported: { code: 'unsupported-lock', message }, diagnostics: [] };
  }

  const rc = readBerryRc(root.directory);
  const index = new LockIndex(entriesIn(file.path, data), root);
  const graph = berryGraph(index, root, rc);
  if (isOlder) {
    const message = `${file.path} is in lock format ${version}, which apm lists and does not plan. Upgrade it with: yarn set version stable && yarn install`;
    return { version, graph, unsupported: { code: 'unsupported-lock', message }, diagnostics: [] };
  }
  const release = projectRelease(root, rc);
  const mismatch = wrongGeneration('berry', release);
  const diagnostics = [
    ...outOfStep('yarn', file.path, [...mismatch, ...staleParts(index, root, rc)]),
    ...(mismatch.length > 0 ? [] : otherFormat(file.path, version, release)),
  ];
  return { version, graph, unsupported: null, diagnostics };
}

/** Yarn tells users to create an empty lock to mark a project's root. */
function emptyLock(path: string, root: ManagedRoot): Lock {
  const diagnostics = outOfStep('yarn', path, [{ file: 'package.json', cause: 'it is empty' }]);
  return { version: null, graph: berryGraph(new LockIndex([], root), root, {}), unsupported: null, diagnostics };
}

function entriesIn(path: string, data: JsonObject): BerryEntry[] {
  return Object.entries(data).flatMap(([key, value]) => {
    if (key === '__metadata') return [];
    const fields = objectOf(value);
    const locator = stringOf(fields.resolution);
    if (locator === null) throw malformed(path, `"${key}" has no resolution`);
    return [{ descriptors: descriptorsIn(key), locator, fields }];
  });
}

function otherFormat(path: string, version: string, release: string | null): Diagnostic[] {
  const writers = LOCK_FORMATS.get(version);
  if (!writers || release === null) return [];
  if (satisfies(release, `>=${writers.first}-0 <${writers.until}-0`, { includePrerelease: true })) return [];
  const message = `${path} is in lock format ${version}, which the project's Yarn ${release} would rewrite. A plan keeps the format.`;
  return [{ code: 'lock-format-differs', message }];
}
