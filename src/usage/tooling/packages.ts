import { groupBy, remembered } from '../../host/collections.ts';
import { type JsonObject, objectOf, stringOf } from '../../host/json.ts';
import type { Inventory } from '../../inventory/inventory.ts';
import { lookupFolders, manifestInFolder } from '../../managers/installed.ts';
import { isPeer } from '../../managers/lock-graph.ts';
import { commandsIn } from '../../managers/manifest.ts';
import { type Project, allWorkspaces } from '../../project/project.ts';
import { packageNameOf } from '../module-references.ts';
import { TOOLS } from './tools.ts';

export interface PackageFacts {
  inventories?: Inventory[];
  commands?: ReadonlyMap<string, string[]>;
}

/** Words that a host adds to a short name, so that a config need not hold them. */
const ADDED_WORD = /^(?:plugin|preset|config|loader|launcher|reporter|preprocessor|cli)$/;

/**
 * The packages that a script or a config can refer to. It includes all declared ones, so that a scan for one name gives
 * the same results as a full scan.
 */
export class Packages {
  readonly #project: Project;
  readonly #declaredIn: Map<string, { workspace: string }[]>;
  readonly #names: Set<string>;
  readonly #commands: Map<string, string[]>;
  readonly #peers = new Map<string, string[] | null>();
  readonly #byCommand: Map<string, { name: string }[]>;
  readonly #signs: string[];

  constructor(project: Project, wanted: Set<string>, { inventories = [], commands = new Map() }: PackageFacts) {
    this.#project = project;
    this.#declaredIn = groupBy(
      allWorkspaces(project).flatMap(({ declarations }) => declarations),
      ({ name }) => name,
    );
    this.#names = new Set([...this.#declaredIn.keys(), ...wanted]);
    this.#commands = new Map(commands);
    for (const inventory of inventories) this.#learnFromLock(inventory);
    this.#byCommand = groupBy(
      [...this.#names].flatMap((name) => this.#commandsOf(name).map((command) => ({ command, name }))),
      ({ command }) => command.replaceAll('-', ''),
    );
    this.#signs = [...new Set([...wanted].flatMap((name) => [signOf(name), ...this.#commandsOf(name)]))];
  }

  has(name: string): boolean {
    return this.#names.has(name);
  }

  /** False where the text can't name a package that is looked for, in full, in short or by a command. */
  mayBeNamedIn(text: string): boolean {
    const lowered = text.toLowerCase();
    return this.#signs.some((sign) => lowered.includes(sign.toLowerCase()));
  }

  /** The package that a module specifier loads. */
  named(specifier: string): string | null {
    const name = packageNameOf(specifier);
    return name !== null && this.has(name) ? name : null;
  }

  /** The packages that a path into `node_modules` leads to. */
  alongPath(path: string): string[] {
    if (/^[a-z]+:\/\//i.test(path)) return [];
    const [, rest = ''] = /(?<![\w.-])node_modules\/(.*)/.exec(path.replaceAll('\\', '/')) ?? [];
    const [, command] = /^\.bin\/([\w.-]+)/.exec(rest) ?? [];
    if (command) return this.withCommand(command);
    const name = this.named(/^[\w@./-]*/.exec(rest)?.[0] ?? '');
    return name ? [name] : [];
  }

  withCommand(command: string): string[] {
    return this.withCommandLike(command).filter((name) => this.#commandsOf(name).includes(command));
  }

  /**
   * The name of an rc file may drop the hyphens of its tool. A declared package's command hides that of a transitive
   * one, as it does in `node_modules/.bin`.
   */
  withCommandLike(word: string): string[] {
    const owners = (this.#byCommand.get(word.replaceAll('-', '')) ?? []).map(({ name }) => name);
    const declared = owners.filter((name) => this.#declaredIn.has(name));
    return declared.length > 0 ? declared : owners;
  }

  /** Null where neither a lock nor an install tells. */
  peersOf(name: string): string[] | null {
    return remembered(this.#peers, name, () => {
      const manifest = this.#installed(name);
      return manifest && Object.keys(objectOf(manifest.peerDependencies));
    });
  }

  #learnFromLock({ lock, direct }: Inventory): void {
    // In a lock that lists commands, a package with no list has none.
    const listsCommands = [...(lock?.graph?.instances.values() ?? [])].some(({ commands }) => commands.length > 0);
    for (const { declaration, instance } of direct) {
      if (!instance) continue;
      if (listsCommands) remembered(this.#commands, declaration.name, () => instance.commands);
      const peers = instance.edges.filter(isPeer).map(({ name }) => name);
      if (lock?.graph?.recordsPeers) this.#peers.set(declaration.name, peers);
    }
  }

  #commandsOf(name: string): string[] {
    return remembered(this.#commands, name, () => {
      const manifest = this.#installed(name);
      return manifest ? commandsIn(manifest.bin, stringOf(manifest.name) ?? name) : likelyCommands(name);
    });
  }

  #installed(name: string): JsonObject | null {
    const workspaces = this.#declaredIn.get(name) ?? [{ workspace: '.' }];
    for (const folder of new Set(workspaces.flatMap(({ workspace }) => lookupFolders(workspace, name)))) {
      const manifest = manifestInFolder(this.#project.directory, folder);
      if (manifest) return manifest;
    }
    return null;
  }
}

/** A word of the name that every short form of it keeps. */
function signOf(name: string): string {
  const words = name.split(/[@/-]/).filter((word) => word && !ADDED_WORD.test(word));
  // `@x/host-plugin` is written `@x`.
  return (/^@.*-(?:plugin|preset|config)$/.test(name) ? words[0] : words.at(-1)) ?? name;
}

/** Where nothing records them: the package's own name, `x` for `x-cli`, `@x/cli` and `@xjs/x`, and what the table knows. */
function likelyCommands(name: string): string[] {
  const [, ofCli, ofScope] = /^@?([^/]+?)(?:js)?[/-]cli$|^@([^/]+?)(?:js)?\/\2$/.exec(name) ?? [];
  const listed = TOOLS.find((tool) => (tool.packages?.[0] ?? tool.name) === name)?.commands ?? [];
  return [...new Set([name, ofCli ?? ofScope ?? name, ...listed])];
}
