import { posix } from 'node:path';
import { remembered } from '../host/collections.ts';
import { objectOf } from '../host/json.ts';
import type { Task } from '../host/task.ts';
import { type Instance, labelOf } from '../managers/lock-graph.ts';
import type { Upgrade } from '../plan/upgrade.ts';
import type { Failure } from '../registry/lookup.ts';
import { unpack } from '../registry/package-store.ts';
import type { Registry } from '../registry/registry.ts';
import { manifestInTarball } from './risks/package-traits.ts';

export interface MissingPackage extends Failure {
  instance: Instance;
}

/** Brings the packages that workers ask for into the cache, and remembers those that could not be had. */
export class PackageSupply {
  readonly #registry: Registry;
  readonly #task: Task;
  readonly #folders = new Map<string, Promise<string | null>>();
  readonly #missing = new Map<string, MissingPackage>();

  constructor(registry: Registry, task: Task) {
    this.#registry = registry;
    this.#task = task;
  }

  missingFrom(upgrade: Upgrade): MissingPackage[] {
    return [...this.#missing].flatMap(([label, missing]) => (instancesOf(upgrade).has(label) ? missing : []));
  }

  /** `label` is a package's name and version. */
  async folderOf(upgrade: Upgrade, label: string): Promise<string | null> {
    const instance = instancesOf(upgrade).get(label);
    return instance ? remembered(this.#folders, label, () => this.#unpack(instance)) : null;
  }

  /** The commands that each target installs today. */
  async commandsOf(upgrade: Upgrade): Promise<Map<string, string[]>> {
    const commands = new Map<string, string[]>();
    const read = upgrade.targets.map(async ({ name, packageName, from }) => {
      const instance = instancesOf(upgrade).get(labelOf({ name: packageName, version: from }));
      const manifest = instance && (await manifestInTarball(this.#registry, instance));
      if (!manifest?.ok || objectOf(manifest.value.directories).bin) return;
      const { bin } = manifest.value;
      const own = typeof bin === 'string' ? [posix.basename(packageName)] : Object.keys(objectOf(bin));
      commands.set(name, [...(commands.get(name) ?? []), ...own]);
    });
    await Promise.all(read);
    return commands;
  }

  async #unpack(instance: Instance): Promise<string | null> {
    this.#task.onProgress?.({ stage: 'analyse', message: `Reading ${labelOf(instance)}` });
    const folder = await unpack(this.#registry, instance);
    if (folder.ok) return folder.value;
    this.#missing.set(labelOf(instance), { instance, code: folder.code, message: folder.message });
    return null;
  }
}

const indexes = new WeakMap<Upgrade, Map<string, Instance>>();

function instancesOf(upgrade: Upgrade): Map<string, Instance> {
  const fetched = (): Instance[] =>
    [...upgrade.after.instances.values(), ...upgrade.before.instances.values()].filter(({ bundled }) => !bundled);
  const index = indexes.get(upgrade) ?? new Map(fetched().map((instance) => [labelOf(instance), instance]));
  indexes.set(upgrade, index);
  return index;
}
