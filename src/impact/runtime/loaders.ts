import { posix } from 'node:path';
import type { Program } from '@babel/types';
import { remembered } from '../../host/collections.ts';
import type { Aliases } from '../../modules/aliases.ts';
import { Disk, packageScope } from '../../modules/file-tree.ts';
import { type Resolution, leadOf, resolveModule } from '../../modules/resolve.ts';
import { BUNDLER, type EsmSupport, type Loader, type Rules, rulesOf } from '../../modules/rules.ts';
import { isRelative, packageNameOf, quotedSpecifiers } from '../../modules/specifiers.ts';
import { isSourceFile, isTestFile, isTypeScriptFile } from '../../usage/analyzers.ts';
import type { Side, Sides } from '../job.ts';
import type { Mount } from '../mount/mount.ts';
import type { Source } from '../symbolic/scope.ts';
import type { Workspace } from '../workspace.ts';
import { supportOf } from './load-changes.ts';
import { NodeRules, alwaysLoaded, isEsModule } from './node-rules.ts';

/** A file's tree, or null where it has none. */
export interface Parsers {
  ofProject(path: string): Program | null;
  ofPackage(mount: Mount, path: string): Program | null;
}

const ONLY_FOR_BUNDLERS = /\.(?:[jt]sx|vue|svelte|astro|s?css|less|svg|png)$|\?/;

/** Decides whether Node or a bundler loads each file of the project, and resolves its imports by the same rules. */
export class Loaders {
  readonly #workspace: Workspace;
  readonly #parsers: Parsers;
  readonly #support: EsmSupport;
  readonly #node: Sides<NodeRules>;
  readonly #apparent = new Map<string, Loader>();

  constructor(workspace: Workspace, parsers: Parsers) {
    this.#workspace = workspace;
    this.#parsers = parsers;
    this.#support = supportOf(workspace.job.node);
    const rulesOn = (mount: Mount): NodeRules =>
      new NodeRules(mount, this.#support, (path) => parsers.ofPackage(mount, path));
    this.#node = { before: rulesOn(workspace.mounts.before), after: rulesOn(workspace.mounts.after) };
  }

  /** An ES module also counts as bundled if it is only imported from bundled files. Imports from tests are ignored. */
  of(path: string): Loader {
    const loader = this.#apparentFor(path);
    if (loader !== 'import' || isTypeScriptFile(path)) return loader;
    const { imports, job } = this.#workspace;
    const files = new Set([path]);
    let isBundled = false;
    for (const file of files) {
      const importers = imports.importers.get(file)?.filter((one) => !isTestFile(posix.relative(job.project, one)));
      if (!importers?.length || this.#isInManifest(file)) return loader;
      for (const importer of importers) {
        if (this.#apparentFor(importer) === 'bundler') isBundled = true;
        else files.add(importer);
      }
    }
    return isBundled ? 'bundler' : loader;
  }

  /** The package that an import refers to, directly or through an alias. This reads no package files. */
  packageBehind(from: Source, specifier: string, loader: Loader): string | null {
    const { before } = this.#workspace.mounts;
    const lead = leadOf(before, from.path, specifier, this.#guessing(loader), this.#aliasesFor(from, specifier));
    return lead.requests[0]?.name ?? null;
  }

  /** Resolves an import leniently, as a bundler would. Node's conditions still choose among the files. */
  guess(side: Side, from: Source, specifier: string, loader: Loader): Resolution {
    const aliases = from.target === undefined ? this.#aliasesFor(from, specifier) : {};
    return resolveModule(this.#workspace.mounts[side], from.path, specifier, this.#guessing(loader), aliases);
  }

  /** For the project's import of a fetched package. `refusal` is what Node would throw inside that package. */
  resolve(side: Side, from: Source, specifier: string, loader: Loader): Resolution & { refusal?: string } {
    if (loader === 'bundler' || !this.#isForNode(from, specifier, loader))
      return this.guess(side, from, specifier, loader);
    const resolveOn = (one: Side): Resolution =>
      resolveModule(this.#workspace.mounts[one], from.path, specifier, rulesOf(loader, this.#support));
    const refusalOn = (one: Side, found = resolveOn(one)): string | undefined =>
      found.kind === 'file' ? this.#node[one].refusalOf(found.path) : undefined;
    const found = resolveOn(side);
    const refusal = side === 'after' ? refusalOn(side, found) : undefined;
    // If Node can't load today's version either, the project must load it some other way.
    return refusal && !refusalOn('before') ? { ...found, refusal } : found;
  }

  /**
   * An import that only a bundler can resolve today is not checked by Node's rules, unless an edit has just added it.
   */
  #isForNode(from: Source, specifier: string, loader: Loader): boolean {
    const { before } = this.#workspace.mounts;
    const [plain, aliased] = [{}, this.#aliasesFor(from, specifier)].map(
      (aliases) => leadOf(before, from.path, specifier, BUNDLER, aliases).requests[0]?.specifier,
    );
    if (plain !== aliased) return false;
    if (!this.#node.before.missedByNode(from.path, specifier, loader)) return true;
    return this.#workspace.isEdited(from.path) && !quotedSpecifiers(new Disk().read(from.path) ?? '').has(specifier);
  }

  /** Node ignores aliases, so in JavaScript that it runs an installed package wins over an alias. */
  #aliasesFor({ path, loader }: Source, specifier: string): Aliases {
    const { mounts, configs } = this.#workspace;
    const named = mounts.before.packageSeenFrom(posix.dirname(path), packageNameOf(specifier) ?? '');
    return named?.folder === null && loader !== 'bundler' && !isTypeScriptFile(path) ? {} : configs.of(path).aliases;
  }

  #guessing(loader: Loader): Rules {
    return { ...BUNDLER, conditions: rulesOf(loader, this.#support).conditions };
  }

  /** By the file alone. */
  #apparentFor(path: string): Loader {
    return remembered(this.#apparent, path, () => {
      const { mounts, configs } = this.#workspace;
      const { emits } = configs.of(path);
      const isEsm = path.endsWith('.mts') || isEsModule(mounts.before, path);
      if (/\.c[jt]s$/.test(path)) return 'require';
      if (/\.m?tsx?$/.test(path) && emits === 'node') return isEsm ? 'import' : 'require';
      if (/\.tsx?$/.test(path)) return emits === 'bundler' ? 'bundler' : 'require';
      if (isSourceFile(path) && !/\.(?:m?js|mts)$/.test(path)) return 'bundler';
      const program = this.#parsers.ofProject(path);
      if (!isEsm) return program?.sourceType === 'module' ? 'bundler' : 'require';
      const isRefused = (one: string): boolean =>
        isRelative(one) && (ONLY_FOR_BUNDLERS.test(one) || this.#node.before.missedByNode(path, one, 'import'));
      return alwaysLoaded(program).some(isRefused) ? 'bundler' : 'import';
    });
  }

  /** Whether package.json names the file, as an entry point, a bin or in a script. */
  #isInManifest(file: string): boolean {
    const scope = packageScope(this.#workspace.mounts.before, file);
    return scope !== undefined && JSON.stringify(scope.manifest).includes(file.slice(scope.folder.length + 1));
  }
}
