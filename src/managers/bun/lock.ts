import type { TextFile } from '../../host/files.ts';
import { type JsonObject, isObject, malformed, parseJsonObject } from '../../host/json.ts';
import type { LockGraph } from '../lock-graph.ts';
import type { Lock, ManagedRoot } from '../manager.ts';
import { outOfStep } from '../out-of-step.ts';
import { mismatchesIn } from './frozen-check.ts';
import { graphOf } from './graph.ts';
import { bunSettingsOf } from './settings.ts';

export const LOCKFILE = 'bun.lock';

/** These formats have the same structure. Bun writes 3 if an override has a parent or a range. */
const PLANNED_FORMATS: unknown[] = [1, 2, 3];

export function parseLock(file: TextFile): JsonObject {
  return parseJsonObject(file, { comments: true });
}

export function readBunLock(file: TextFile, root: ManagedRoot): Lock {
  if (file.path !== LOCKFILE) {
    const upgrade = 'bun install --save-text-lockfile --frozen-lockfile --lockfile-only';
    return notPlanned(
      null,
      null,
      `${file.path} is a binary lock, which apm can't read. Convert it, then delete it: ${upgrade}`,
    );
  }
  const data = parseLock(file);
  const format = data.lockfileVersion;
  if (format === undefined) throw malformed(file.path, 'it has no "lockfileVersion"');
  const version = String(format);
  const inFormat = `${file.path} is in lock format ${JSON.stringify(format)}, which`;
  if (format !== 0 && !PLANNED_FORMATS.includes(format))
    return notPlanned(version, null, `${inFormat} this release of apm can't read.`);
  if (!isObject(data.workspaces)) throw malformed(file.path, 'it has no "workspaces" section');

  const graph = graphOf(data, root.manifests, isHoisted(data, root));
  if (format === 0) {
    return notPlanned(
      version,
      graph,
      `${inFormat} apm lists and does not plan. Upgrade it with: bun install --lockfile-only`,
    );
  }
  return {
    version,
    graph,
    unsupported: null,
    diagnostics: outOfStep('bun', file.path, mismatchesIn(data, graph, root)),
  };
}

function notPlanned(version: string | null, graph: LockGraph | null, message: string): Lock {
  return { version, graph, unsupported: { code: 'unsupported-lock', message }, diagnostics: [] };
}

/** Where no setting names a linker, only workspaces first locked by Bun 1.3.2 or later are isolated. */
function isHoisted({ configVersion }: JsonObject, root: ManagedRoot): boolean {
  const { linker } = bunSettingsOf(root);
  return linker === null ? !configVersion || root.manifests.size === 1 : linker === 'hoisted';
}
