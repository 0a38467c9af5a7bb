import { posix } from 'node:path';
import { oncePer, remembered } from '../host/collections.ts';
import { stringsOf } from '../host/json.ts';
import type { Aliases } from './aliases.ts';
import type { FileTree } from './file-tree.ts';
import { type Lead, type PackageRequest, leadOf, pathOf } from './resolve.ts';
import { ANY_TOOL } from './rules.ts';
import { isRelative, packageNameOf, quotedSpecifiers } from './specifiers.ts';
import type { Tsconfig } from './tsconfigs.ts';

/** A file that a walk has reached, and where each possible specifier in it leads. */
export interface Visit {
  file: string;
  text: string;
  leads: Map<string, Lead>;
}

/** The files of the tree that a request leads to, where the package is part of the project. */
type EntriesBehind = (importer: string, request: PackageRequest) => string[];

/** What may change how a file's imports resolve, the likeliest first. */
interface Surroundings {
  aliasesOf(file: string): Aliases[];
  configsOf(file: string): Tsconfig[];
}

const NO_ALIASES: Aliases = {};
const NEVER_PLAIN = /\.(?:[cm]?tsx?|jsx|vue|svelte|astro)$/;

/** The leads found in a tree, by the text of the aliases. Each question of a survey walks the same tree. */
const leadsIn = oncePer((_tree: FileTree) => new Map<string, Map<string, Lead>>());
const textOf = oncePer((aliases: Aliases) => JSON.stringify(aliases));

/** Which files of a tree may import which, under any tool. It opens no package and parses nothing. */
export class ModuleGraph {
  readonly #tree: FileTree;
  readonly #around: Surroundings;
  readonly #entriesBehind: EntriesBehind;

  constructor(tree: FileTree, around: Surroundings, entriesBehind: EntriesBehind = () => []) {
    this.#tree = tree;
    this.#around = around;
    this.#entriesBehind = entriesBehind;
  }

  leadOf(importer: string, specifier: string): Lead {
    const lead = this.#leadAsWritten(importer, specifier);
    const others = this.#around.configsOf(importer).flatMap((config) => otherSpellingsOf(importer, specifier, config));
    const files = others.flatMap((other) => this.#leadAsWritten(importer, other).files);
    return files.length === 0 ? lead : { ...lead, files: [...new Set([...lead.files, ...files])] };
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

  #leadAsWritten(importer: string, specifier: string): Lead {
    if (isRelative(specifier)) return this.#follow(importer, specifier, NO_ALIASES);
    const aliased = this.#around
      .aliasesOf(importer)
      .map((aliases) => this.#follow(importer, specifier, aliases))
      .find(({ files, requests }) => files.length > 0 || requests.some((one) => one.specifier !== specifier));
    const { files, requests } = aliased ?? this.#follow(importer, specifier, NO_ALIASES);
    const entries = requests.flatMap((request) => this.#entriesBehind(importer, request));
    // Node ignores aliases, so in a file that Node may run the name can still mean the package.
    const name = aliased && !NEVER_PLAIN.test(importer) ? packageNameOf(specifier) : null;
    const plain = name === null || requests.some((one) => one.name === name) ? [] : [{ name, specifier }];
    return { files: [...files, ...entries], requests: [...requests, ...plain] };
  }

  #follow(importer: string, specifier: string, aliases: Aliases): Lead {
    const folder = importer.slice(0, importer.lastIndexOf('/'));
    const key = isRelative(specifier) ? pathOf(importer, specifier) : specifier.replace(/^#/, () => `#${folder}\0`);
    const known = remembered(leadsIn(this.#tree), textOf(aliases), () => new Map<string, Lead>());
    return remembered(known, key, () => {
      const { files, requests } = leadOf(this.#tree, importer, specifier, ANY_TOOL, aliases);
      return { files: files.map((file) => this.#tree.realpath(file)), requests };
    });
  }
}

/** What else a specifier can mean under `rootDirs` and `moduleSuffixes`. */
function otherSpellingsOf(importer: string, specifier: string, { rootDirs, options }: Tsconfig): string[] {
  if (rootDirs.length === 0 && !options.moduleSuffixes) return [];
  const path = isRelative(specifier) ? pathOf(importer, specifier) : '';
  const inners = rootDirs
    .filter((root) => path.startsWith(posix.join(root, '/')))
    .map((root) => posix.relative(root, path));
  const moved = inners
    .flatMap((inner) => rootDirs.map((root) => posix.join(root, inner)))
    .map((other) => `./${posix.relative(posix.dirname(importer), other)}`);
  const suffixed = stringsOf(options.moduleSuffixes).flatMap((suffix) =>
    [specifier, ...moved].flatMap((one) => [one.replace(/(?:\.[cm]?jsx?)?$/, `${suffix}$&`), `${one}/index${suffix}`]),
  );
  return [...moved, ...suffixed];
}
