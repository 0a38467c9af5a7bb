import major from 'semver/functions/major.js';
import { noteCacheGrowth } from '../../host/cache-size.ts';
import { remembered } from '../../host/collections.ts';
import { ApmError } from '../../host/errors.ts';
import { MEBIBYTE } from '../../host/limits.ts';
import { withScratchFolder } from '../../host/scratch.ts';
import type { Task } from '../../host/task.ts';
import { inFormOf } from '../../host/text-form.ts';
import { type Inventory, inventoryWithLock } from '../../inventory/inventory.ts';
import type { LockGraph } from '../../managers/lock-graph.ts';
import type { Moves, Resolver } from '../../managers/resolver.ts';
import type { Registry } from '../../registry/registry.ts';
import { Blocked, NotCached, blocker } from '../blockers.ts';
import { missedTargets } from '../lock-audit.ts';
import type { Blocker } from '../resolution.schema.ts';
import { type Rewrite, withMovesWritten } from './edits.ts';
import { type ManagerProgram, findManagerProgram } from './manager-program.ts';
import { buildStage } from './stage.ts';
import { type StoredOutcome, StoredResolutions } from './stored-resolutions.ts';

export interface StagingSettings extends Task {
  projectDirectory: string;
  registry: Registry;
  /** The user's `--registry`. */
  registryUrl: string | null;
  trustProject: boolean;
}

/** A root after some moves. */
export interface Resolved {
  inventory: Inventory;
  graph: LockGraph;
  /** The manifests and catalog files that changed. The lock is the inventory's. */
  rewrites: Rewrite[];
  peerRefusal: string | null;
}

/** Some managers keep their downloads in apm's cache, and don't say how much. */
const ASSUMED_STORE_GROWTH = 64 * MEBIBYTE;

/** Runs a root's own package manager on disposable copies of it. */
export class Staging {
  readonly #settings: StagingSettings;
  // Every round of a plan starts from the same inventory.
  readonly #untrusted = new Map<Inventory, Promise<string[]>>();
  readonly #stored = new Map<Inventory, StoredResolutions>();
  #program: ManagerProgram | undefined;
  #lacksCache = false;

  constructor(settings: StagingSettings) {
    this.#settings = settings;
  }

  /** Null until the manager has been needed. */
  get managerMajor(): number | null {
    return this.#program ? major(this.#program.version) : null;
  }

  /** Whether a resolution has failed only because the manager was offline. */
  get lacksCache(): boolean {
    return this.#lacksCache;
  }

  /** Applies moves to `start`, whose manifests and lock need not be those on disk, and reads the result back. */
  async resolve(start: Inventory, moves: Moves, onRun?: () => unknown): Promise<Resolved | Blocker[]> {
    const { registry, trustProject } = this.#settings;
    const resolver = await start.root.manager.loadResolver();
    const untrusted = trustProject
      ? []
      : await remembered(this.#untrusted, start, () => resolver.untrustedCode(start.root, start.lock));
    if (untrusted.length > 0)
      return untrusted.map((what) =>
        blocker('untrusted-code', `${what} Pass --trust-project to let it run in staging.`),
      );

    const path = start.root.lockfile ?? resolver.defaultLockfile;
    const { root, rewrites } = await withMovesWritten(start.root, moves.direct);
    try {
      const program = await this.#programFor(start, resolver);
      // The project's own hooks may read anything.
      const stored = trustProject
        ? null
        : remembered(this.#stored, start, () => new StoredResolutions(start, program, registry));
      const known = await stored?.get(start, moves);
      if (!known) onRun?.();
      const outcome = known ?? (await this.#run(program, resolver, start, moves, path));
      const { lockText, peerRefusal } = outcome;
      const text = start.lockFile ? inFormOf(start.lockFile.text, lockText) : lockText;
      const inventory = await inventoryWithLock(root, { path, text }).catch(unreadableResult);
      const graph = inventory.lock?.graph;
      if (!graph)
        throw new Blocked(
          'resolver-failed',
          `The resolver wrote a lock that apm can't read. ${inventory.obstacle?.message}`,
        );
      if (!known) await stored?.set(start, moves, outcome, graph);
      const missed = missedTargets(graph, moves);
      return missed.length > 0 ? missed : { inventory, graph, rewrites, peerRefusal };
    } catch (error) {
      if (!(error instanceof Blocked)) throw error;
      this.#lacksCache ||= error instanceof NotCached;
      return [error.blocker];
    }
  }

  async #programFor({ root, lock }: Inventory, resolver: Resolver): Promise<ManagerProgram> {
    const { registry, registryUrl } = this.#settings;
    const search = { ...this.#settings, lookups: registry.lookups, registry: registryUrl };
    const program = this.#program ?? (await findManagerProgram(resolver.requirement(root, lock), search));
    if ('missing' in program) throw new Blocked('manager-missing', program.missing);
    return (this.#program = program);
  }

  async #run(
    program: ManagerProgram,
    resolver: Resolver,
    start: Inventory,
    moves: Moves,
    lockfile: string,
  ): Promise<StoredOutcome> {
    const { registry, registryUrl, trustProject, signal } = this.#settings;
    const { offline } = registry.lookups.settings;
    const requirement = resolver.requirement(start.root, start.lock);
    const outcome = await withScratchFolder(async (scratch): Promise<StoredOutcome> => {
      const stage = buildStage(scratch, {
        root: start.root,
        graph: start.lock?.graph ?? null,
        lockfile,
        lockText: start.lockFile?.text ?? null,
        program,
        command: requirement.command,
        offlineMiss: resolver.offlineMiss,
        registry: registryUrl,
        registryConfig: registry.config,
        releaseAge: registry.releaseAge,
        trustProject,
        offline,
        signal,
      });
      await resolver.resolve(stage, moves);
      const lockText = stage.read(lockfile) ?? stage.fail(`${requirement.command} wrote no ${lockfile}.`);
      return { lockText, peerRefusal: stage.peerRefusal, resolvedAt: Date.now(), wasOffline: offline };
    });
    noteCacheGrowth(ASSUMED_STORE_GROWTH);
    return outcome;
  }
}

function unreadableResult(error: unknown): never {
  throw error instanceof ApmError
    ? new Blocked('resolver-failed', `The resolver wrote a lock that apm can't read. ${error.message}`)
    : error;
}
