import { exists, type TextFile } from '../../host/files.ts';
import { type JsonObject, malformed, objectOf, stringOf } from '../../host/json.ts';
import type { LockGraph } from '../lock-graph.ts';
import type { Lock, ManagedRoot } from '../manager.ts';
import { outOfStep } from '../out-of-step.ts';
import { parseYamlDocuments } from '../yaml.ts';
import { valueOf } from './config.ts';
import { mismatchesIn } from './frozen-check.ts';
import { graphOf } from './graph.ts';
import { inFormat9 } from './lock-6.ts';
import { withPeerRules } from './peer-rules.ts';
import { configOf, hasLockPerMember } from './settings.ts';

export const LOCKFILE = 'pnpm-lock.yaml';

/** The project's lock is the last document. One before it locks pnpm itself and the config dependencies. */
export function parseLock(file: TextFile): JsonObject {
  const data = parseYamlDocuments(file).at(-1);
  if (!data) throw malformed(file.path, 'it is empty');
  if (typeof data.lockfileVersion !== 'string') throw malformed(file.path, 'it has no "lockfileVersion"');
  return data;
}

/** The lock's graph, or null where its format is unknown. */
export function graphIn(data: JsonObject, root: ManagedRoot): LockGraph | null {
  const version = stringOf(data.lockfileVersion) ?? '';
  if (/^6(?:\.[01])?$/.test(version)) return graphOf(inFormat9(data), root.manifests);
  return isFormat9(version) ? graphOf(data, root.manifests) : null;
}

export function readPnpmLock(file: TextFile, root: ManagedRoot): Lock {
  const data = parseLock(file);
  const version = String(data.lockfileVersion);
  const config = configOf(root);
  if (hasLockPerMember(root, config)) return { version, graph: null, unsupported: null, diagnostics: [] };

  const read = graphIn(data, root);
  const graph = read && withPeerRules(read, objectOf(valueOf(config, 'peerDependencyRules')));
  const cause = isFormat9(version) ? unreadMember(data, root) : formatCause(version);
  if (cause) {
    return {
      version,
      graph,
      unsupported: { code: 'unsupported-lock', message: `${file.path} ${cause}` },
      diagnostics: [],
    };
  }
  return { version, graph, unsupported: null, diagnostics: outOfStep('pnpm', file.path, mismatchesIn(data, root)) };
}

function isFormat9(version: string): boolean {
  return version === '9.0' || version === '9';
}

/** pnpm 9 converts format 6 and keeps its versions. Later ones discard it, and resolve everything again. */
function formatCause(version: string): string {
  const upgrade = (major: number): string => `npx pnpm@${major} install --lockfile-only`;
  const format = `is in lock format ${version}, which`;
  if (version.startsWith('6')) return `${format} apm lists and does not plan. Upgrade it with: ${upgrade(9)}`;
  if (version.startsWith('5')) return `${format} apm can't read. Upgrade it with: ${upgrade(8)} && ${upgrade(9)}`;
  return `${format} this release of apm can't read.`;
}

/** Such a member would not be staged, and pnpm would silently drop it from the lock. */
function unreadMember(data: JsonObject, { directory, manifests }: ManagedRoot): string | null {
  const file = Object.keys(objectOf(data.importers))
    .filter((path) => !manifests.has(path))
    .flatMap((path) => [`${path}/package.yaml`, `${path}/package.json5`])
    .find((path) => exists(directory, path));
  return file ? `locks the member of ${file}, and apm plans only members with a package.json.` : null;
}
