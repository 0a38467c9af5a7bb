import { posix } from 'node:path';
import { remembered } from '../host/collections.ts';
import type { Aliases } from './aliases.ts';
import type { FileTree } from './file-tree.ts';
import { type Lead, type PackageRequest, leadOf } from './resolve.ts';
import { ANY_TOOL } from './rules.ts';
import { isRelative, packageNameOf, quotedSpecifiers } from './specifiers.ts';

/** A file that a walk came to, with where each string in it leads that could be a specifier. */
export interface Visit {
  file: string;
  text: string;
  leads: Map<string, Lead>;
}

/** The files of the tree that a request leads to, where the package is part of the project. */
type EntriesBehind = (importer: string, request: PackageRequest) => string[];

const NEVER_PLAIN = /\.(?:[cm]?tsx?|jsx|vue|svelte|astro)$/;

/** What may import what among the files of a tree, under any tool. It opens no package, and parses nothing. */
export class ModuleGraph {
  readonly #tree: FileTree;
  readonly #aliasesOf: (file: string) => Aliases[];
  readonly #entriesBehind: EntriesBehind;
  readonly #leads = new Map<string, Lead>();

  /** `aliasesOf` gives the aliases that may apply in a file, the likeliest first. */
  constructor(tree: FileTree, aliasesOf: (file: string) => Aliases[], entriesBehind: EntriesBehind = () => []) {
    this.#tree = tree;
    this.#aliasesOf = aliasesOf;
    this.#entriesBehind = entriesBehind;
  }

  leadOf(importer: string, specifier: string): Lead {
    const folder = posix.dirname(importer);
    if (isRelative(specifier))
      return remembered(this.#leads, posix.join(folder, specifier), () => this.#follow(importer, specifier));
    const aliased = this.#aliasesOf(importer)
      .map((aliases) => this.#follow(importer, specifier, aliases))
      .find(({ files, requests }) => files.length > 0 || requests.some((one) => one.specifier !== specifier));
    const name = packageNameOf(specifier);
    if (!aliased || name === null || NEVER_PLAIN.test(importer)) return aliased ?? this.#follow(importer, specifier);
    // Node knows no alias, so in a file that it may run the name can still mean the package.
    const others = aliased.requests.filter((one) => one.name !== name);
    return { files: aliased.files, requests: [...others, { name, specifier }] };
  }

  /** The starts, and then all that they may import. It does not go on from a file for which `read` has no text. */
  *walk(starts: Iterable<string>, read: (file: string, importer?: string) => string | undefined): Generator<Visit> {
    const importers = new Map<string, string | undefined>([...starts].map((file) => [file, undefined]));
    for (const [file, importer] of importers) {
      const text = read(file, importer);
      if (text === undefined) continue;
      const leads = new Map<string, Lead>();
      for (const specifier of quotedSpecifiers(text)) {
        const lead = this.leadOf(file, specifier);
        leads.set(specifier, lead);
        for (const next of lead.files) if (!importers.has(next)) importers.set(next, file);
      }
      yield { file, text, leads };
    }
  }

  #follow(importer: string, specifier: string, aliases?: Aliases): Lead {
    const { files, requests } = leadOf(this.#tree, importer, specifier, ANY_TOOL, aliases);
    const entries = requests.flatMap((request) => this.#entriesBehind(importer, request));
    return { files: [...files.map((file) => this.#tree.realpath(file)), ...entries], requests };
  }
}
