import { remembered } from '../host/collections.ts';
import { objectOf } from '../host/json.ts';
import type { Task } from '../host/task.ts';
import { type Instance, type LockGraph, copiesOf, labelOf } from '../managers/lock-graph.ts';
import { commandsIn } from '../managers/manifest.ts';
import { splitDescriptor } from '../managers/specifier.ts';
import { UntouchedCopies } from '../managers/untouched-copies.ts';
import type { Upgrade } from '../plan/upgrade.ts';
import type { Project } from '../project/project.ts';
import type { Failure } from '../registry/lookup.ts';
import { packageFiles } from '../registry/package-store.ts';
import type { Registry } from '../registry/registry.ts';
import { manifestInTarball } from './risks/package-traits.ts';
import type { Supplied } from './workers/messages.ts';
import type { Supplier } from './workers/worker-process.ts';

export interface MissingPackage extends Failure {
  instance: Instance;
}

/** Finds the packages that workers ask for, and remembers those that they had to do without. */
export class PackageSupply {
  readonly #project: Project;
  readonly #registry: Registry;
  readonly #task: Task;
  readonly #packs = new Map<string, Promise<Supplied>>();
  readonly #copies = new Map<LockGraph, UntouchedCopies>();
  /** By label. Finding that a copy is untouched takes a look at each of its files. */
  readonly #installed = new Map<string, string | null>();
  readonly #missing = new Map<string, MissingPackage>();
  readonly #lacks = new WeakMap<Upgrade, Set<string>>();

  constructor(project: Project, registry: Registry, task: Task) {
    this.#project = project;
    this.#registry = registry;
    this.#task = task;
  }

  /** The installed packages may have been edited since they were looked at. */
  forgetInstalled(): void {
    this.#installed.clear();
  }

  missingFrom(upgrade: Upgrade): MissingPackage[] {
    return [...(this.#lacks.get(upgrade) ?? [])].sort().flatMap((label) => this.#missing.get(label) ?? []);
  }

  /** A label is a package's name and version. */
  supplierFor(upgrade: Upgrade): Supplier {
    const answers = new Map<string, Promise<Supplied>>();
    const fetch = async (label: string): Promise<Supplied> => {
      const instance = instanceLabelled(upgrade, label);
      return instance ? remembered(answers, label, () => this.#supply(upgrade, instance)) : null;
    };
    // A package for one platform holds a binary, which is unlikely to be read, so it is not prefetched.
    const isPortable = (label: string): boolean => !instanceLabelled(upgrade, label)?.os.length;
    return {
      fetch,
      prefetch: async (label) => isPortable(label) && fetch(label),
      noteLack: (label) => this.#lacks.set(upgrade, new Set(this.#lacks.get(upgrade)).add(label)),
    };
  }

  /** The commands that each target installs today. */
  async commandsOf(upgrade: Upgrade): Promise<Map<string, string[]>> {
    const commands = new Map<string, string[]>();
    const read = upgrade.targets.map(async ({ name, packageName, from }) => {
      const instance = instanceLabelled(upgrade, labelOf({ name: packageName, version: from }));
      const manifest = instance && (await manifestInTarball(this.#registry, instance));
      if (!manifest?.ok || objectOf(manifest.value.directories).bin) return;
      const own = commandsIn(manifest.value.bin, packageName);
      commands.set(name, [...(commands.get(name) ?? []), ...own]);
    });
    await Promise.all(read);
    return commands;
  }

  /**
   * A package that moves is always read from its tarball and never from node_modules, so that both sides are read
   * alike.
   */
  async #supply({ root, before, changes }: Upgrade, instance: Instance): Promise<Supplied> {
    const copies = remembered(this.#copies, before, () => new UntouchedCopies(root, before, this.#project.files));
    const folder = changes.some(({ name }) => name === instance.name)
      ? null
      : remembered(this.#installed, labelOf(instance), () => copies.folderOf(instance));
    return folder
      ? { form: 'installed', folder }
      : remembered(this.#packs, labelOf(instance), () => this.#pack(instance));
  }

  async #pack(instance: Instance): Promise<Supplied> {
    this.#task.onProgress?.({ stage: 'analyse', message: `Reading ${labelOf(instance)}` });
    const files = await packageFiles(this.#registry, instance);
    if (files.ok) return { form: 'pack', folder: files.value.folder };
    this.#missing.set(labelOf(instance), { instance, code: files.code, message: files.message });
    return null;
  }
}

/** The copy that can be fetched under a label. Today's comes first. */
function instanceLabelled({ before, after }: Upgrade, label: string): Instance | undefined {
  const { name, rest } = splitDescriptor(label);
  return [after, before]
    .flatMap((graph) => copiesOf(graph, { name, version: rest ?? '' }))
    .findLast(({ bundled }) => !bundled);
}
