import { homedir } from 'node:os';
import { dirname } from 'node:path';
import { RecordCache } from '../../host/cache.ts';
import { sortedUnique } from '../../host/collections.ts';
import { digestOf, digestOfValue } from '../../host/digest.ts';
import { foldersUpFrom } from '../../host/files.ts';
import { MINUTE } from '../../host/limits.ts';
import { buildIdentity } from '../../host/own-version.ts';
import { withoutCredentials } from '../../host/plain-text.ts';
import type { Inventory } from '../../inventory/inventory.ts';
import { REGISTRY_FILES } from '../../managers/known-managers.ts';
import { type LockGraph, labelsIn } from '../../managers/lock-graph.ts';
import type { Moves } from '../../managers/resolver.ts';
import { secretsIn } from '../../registry/npmrc.ts';
import type { Registry } from '../../registry/registry.ts';
import { estimate } from '../estimate.ts';
import { inputDigests, settingsDigest } from './inputs.ts';
import type { ManagerProgram } from './manager-program.ts';

/** What a run of the manager gave. */
export interface StoredOutcome {
  lockText: string;
  peerRefusal: string | null;
  resolvedAt: number;
  /** If it was offline, the manager's data may have been of any age. */
  wasOffline: boolean;
}

interface StoredRecord extends StoredOutcome {
  /** The versions that are new in its lock. */
  brought: string[];
}

const LONGEST_KEPT_MS = 24 * 60 * MINUTE;

const MANAGERS_VARIABLE = /^(?:npm_config_|pnpm_|yarn_|bun_|node_env$)/i;
const CREDENTIAL = /auth|token|password|username|secret|otp|(?:cert|key)$/i;

const outcomes = new RecordCache<StoredRecord>('resolutions-3');

/**
 * Caches the manager's resolutions for one root, so that `check`, `plan` and `fix` resolve a selection only once. They
 * are kept for at most a day, and `--refresh` ignores them.
 */
export class StoredResolutions {
  readonly #registry: Registry;
  readonly #circumstances: string;

  constructor({ root, lockFile }: Inventory, { file, args, version }: ManagerProgram, registry: Registry) {
    const userFolders = [
      ...foldersUpFrom(dirname(root.directory)),
      homedir(),
      process.env.XDG_CONFIG_HOME ?? homedir(),
    ];
    this.#registry = registry;
    this.#circumstances = digestOfValue({
      programs: [buildIdentity(), process.arch, file, args, version],
      directory: root.directory,
      inputs: inputDigests(root, lockFile),
      // A lock also repeats a manifest's licence, commands and indentation.
      manifests: [...root.manifests.values()].map(({ text }) => digestOf(withoutCredentials(text))),
      settings: withoutSecrets(Object.entries(registry.config)),
      variables: withoutSecrets(Object.entries(process.env).filter(([name]) => MANAGERS_VARIABLE.test(name))),
      userFiles: userFolders.map(settingsIn),
      releaseAge: registry.releaseAge,
    });
  }

  async get(start: Inventory, moves: Moves): Promise<StoredOutcome | null> {
    const { lookups } = this.#registry;
    const { offline, maxAgeMs } = lookups.settings;
    const stored = await outcomes.get(this.#keyOf(moves));
    if (!stored || (stored.wasOffline && !offline)) return null;
    if (lookups.isFresh(stored.resolvedAt)) {
      lookups.noteAnswer(stored.resolvedAt, true);
      return stored;
    }
    if (maxAgeMs === 0 || Math.abs(Date.now() - stored.resolvedAt) >= LONGEST_KEPT_MS) return null;
    // An older resolution still holds if today's metadata leads to the same new versions.
    const { graph } = await estimate(start, moves, this.#registry);
    return String(broughtBy(start, graph)) === String(stored.brought) ? stored : null;
  }

  /** A lock that has a credential in an address is not kept. */
  async set(start: Inventory, moves: Moves, outcome: StoredOutcome, graph: LockGraph): Promise<void> {
    const isClean = withoutCredentials(outcome.lockText, secretsIn(this.#registry.config)) === outcome.lockText;
    if (isClean) await outcomes.set(this.#keyOf(moves), { ...outcome, brought: broughtBy(start, graph) });
  }

  #keyOf({ direct, transitive }: Moves): string {
    const moved = transitive.map(({ parents, ...move }) => ({
      ...move,
      parents: parents.map(({ parent }) => parent.id),
    }));
    return digestOfValue([this.#circumstances, direct, moved]);
  }
}

function broughtBy({ lock }: Inventory, after: LockGraph): string[] {
  const locked = lock?.graph && labelsIn(lock.graph);
  return sortedUnique([...labelsIn(after)].filter((label) => !locked?.has(label)));
}

/** These files are not the project's, so one that can't be read is no fault. */
function settingsIn(folder: string): (string | null)[] {
  return [...REGISTRY_FILES, '.bunfig.toml'].map((name) => {
    try {
      return settingsDigest(folder, name);
    } catch {
      return null;
    }
  });
}

/** For a credential, only its presence is recorded. */
function withoutSecrets(settings: [string, unknown][]): Record<string, string> {
  const shown = (name: string, value: unknown): string => (CREDENTIAL.test(name) ? '' : (JSON.stringify(value) ?? ''));
  return Object.fromEntries(settings.map(([name, value]) => [name, withoutCredentials(shown(name, value))]));
}
