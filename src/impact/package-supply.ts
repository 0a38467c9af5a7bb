import { remembered } from '../host/collections.ts';
import type { Task } from '../host/task.ts';
import { type Instance, labelOf } from '../managers/lock-graph.ts';
import type { Upgrade } from '../plan/upgrade.ts';
import type { Failure } from '../registry/lookup.ts';
import { unpack } from '../registry/package-store.ts';
import type { Registry } from '../registry/registry.ts';
import type { Side } from './job.ts';

export interface MissingPackage extends Failure {
  instance: Instance;
}

/** Brings the packages that workers ask for into the cache, and remembers those that could not be had. */
export class PackageSupply {
  readonly #registry: Registry;
  readonly #upgrade: Upgrade;
  readonly #task: Task;
  readonly #folders = new Map<string, Promise<string | null>>();
  readonly #missing = new Map<string, MissingPackage>();

  constructor(registry: Registry, upgrade: Upgrade, task: Task) {
    this.#registry = registry;
    this.#upgrade = upgrade;
    this.#task = task;
  }

  get missing(): MissingPackage[] {
    return [...this.#missing.values()];
  }

  async folderOf(side: Side, id: string): Promise<string | null> {
    const instance = this.#upgrade[side].instances.get(id);
    return instance ? remembered(this.#folders, labelOf(instance), () => this.#unpack(instance)) : null;
  }

  async #unpack(instance: Instance): Promise<string | null> {
    this.#task.onProgress?.({ stage: 'analyse', message: `Reading ${labelOf(instance)}` });
    const folder = await unpack(this.#registry, instance);
    if (folder.ok) return folder.value;
    this.#missing.set(labelOf(instance), { instance, code: folder.code, message: folder.message });
    return null;
  }
}
