import { posix } from 'node:path';
import { groupBy, remembered, sortedUnique, uniqueBy } from '../../../host/collections.ts';
import { type JsonObject, objectOf, stringOf } from '../../../host/json.ts';
import { mappedPaths } from '../../../modules/export-maps.ts';
import { manifestIn } from '../../../modules/file-tree.ts';
import { entriesOf, filesAt } from '../../../modules/resolve.ts';
import type { Rules } from '../../../modules/rules.ts';
import { isDeclarationFile } from '../../../usage/analyzers.ts';
import { type ModuleExports, moduleExportsOf } from './module-exports.ts';
import { PackageCode, type PackageFiles } from './package-code.ts';

export interface Entry extends Pick<ModuleExports, 'defaultNames'> {
  /** Each name, with every type declaration that was found for it. */
  names: Map<string, string[]>;
  /** The files that its names come from, and those that its default does. */
  files: string[];
  defaultFiles: string[];
  isEsModule: boolean;
  /** It re-exports everything from another package, so `names` is incomplete. */
  hasForeignNames: boolean;
}

const CODE = /(?:\.d)?\.[cm]?[jt]s$/;
const CODE_AND_TYPES: Rules = {
  conditions: [['types', 'import'], ['import'], ['require']].map((conditions) => [...conditions, 'node']),
  extensions: ['.d.ts', '.d.mts', '.d.cts', '.js', '.mjs', '.cjs'],
  mainFields: ['types', 'typings', 'main'],
  findsAll: true,
};

/** What can be imported from one version of a package. A subpath is `.` or starts with `./`. None of it runs. */
export class PackageSurface {
  /** @internal */
  readonly code: PackageCode;
  readonly #files: PackageFiles;
  readonly #parts: PackageFiles[];
  readonly #manifest: JsonObject;
  readonly #modules = new Map<string, ModuleExports>();
  readonly #entries = new Map<string, Entry | null>();
  #subpaths: string[] | undefined;

  /** `parts` are its types, and the packages that it is published with. @internal */
  constructor(files: PackageFiles, parts: PackageFiles[] = [], largestFile?: number) {
    this.#files = files;
    this.#parts = parts;
    this.#manifest = manifestIn(files, '.') ?? {};
    // A package's own types come before those that others wrote for it.
    const hasTypes = this.filesAt('.').some((file) => isDeclarationFile(file));
    const isHeeded = (part: PackageFiles): boolean =>
      !hasTypes || !stringOf(manifestIn(part, '.')?.name)?.startsWith('@types/');
    this.code = new PackageCode(stringOf(this.#manifest.name) ?? '', [files, ...parts.filter(isHeeded)], largestFile);
  }

  /** Whether an exports map says what is public. Without one, every file can be imported. */
  get isEncapsulated(): boolean {
    return Boolean(this.#manifest.exports);
  }

  get version(): string {
    return stringOf(this.#manifest.version) ?? '';
  }

  get readme(): string {
    const path = this.#files.paths.find((one) => /^readme\.(?:md|markdown)$/i.test(one));
    return (path && this.#files.read(path)) || '';
  }

  /** The file that each of its commands runs. */
  get commands(): Map<string, string> {
    const { bin, name } = this.#manifest;
    const all = typeof bin === 'string' ? { [posix.basename(stringOf(name) ?? '')]: bin } : objectOf(bin);
    return new Map(Object.entries(all).map(([command, file]) => [command, posix.normalize(stringOf(file) ?? '')]));
  }

  /** The range in which it depends on another package. */
  rangeOf(name: string): string | undefined {
    return stringOf(objectOf(this.#manifest.dependencies)[name]) ?? undefined;
  }

  /** The files behind a subpath, by their paths in the package. */
  filesAt(subpath: string): string[] {
    return this.#resolve(subpath).map((file) => `./${file}`);
  }

  subpaths(): string[] {
    return (this.#subpaths ??= this.#listSubpaths());
  }

  #resolve(subpath: string): string[] {
    return [...new Set(entriesOf(this.#files, '.', subpath, CODE_AND_TYPES)?.map((file) => posix.normalize(file)))];
  }

  #listSubpaths(): string[] {
    const files = this.#files.paths.filter((path) => !/(?:^|\/)(?:\.|node_modules\/)/.test(path));
    if (!this.isEncapsulated)
      return sortedUnique(['.', ...files.map((file) => `./${file}`.replace(CODE, '').replace(/\/index$/, ''))]);
    const keys = Object.keys(objectOf(this.#manifest.exports)).filter((key) => key.startsWith('./'));
    const expanded = keys.flatMap((key) => {
      if (!key.includes('*')) return [key];
      const pattern = mappedPaths(this.#manifest, key, CODE_AND_TYPES).at(-1) ?? '';
      const [start = '', end = ''] = pattern.replace(/^\.\//, '').split('*');
      return files
        .filter((file) => file.startsWith(start) && file.endsWith(end) && !/\.d\.[cm]?ts$|\.map$/.test(file))
        .map((file) => key.replace('*', () => file.slice(start.length, file.length - end.length)));
    });
    return sortedUnique(['.', ...expanded]);
  }

  /** False if a text search rules the name out, which saves parsing the files. */
  mayExport(subpath: string, name: string): boolean {
    const texts = oneOfEach(this.#resolve(subpath)).map((file) => this.#files.read(file) ?? '');
    return texts.some(
      (text) => text.includes(name) || /export \*|exportStar|__export\(|exports = require|Object\.keys\(_/.test(text),
    );
  }

  /** The exports of its types and of its code together, or null where the subpath leads nowhere. */
  entry(subpath: string): Entry | null {
    return remembered(this.#entries, subpath, () => {
      const resolved = this.#resolve(subpath);
      if (resolved.length === 0) return null;
      const reached = this.#reach(resolved, 'namesFrom');
      const names = reached.flatMap(([file, { names: own }]) =>
        [...own].filter(([name]) => name !== 'default' || resolved.includes(file)),
      );
      const defaults = this.#reach(resolved, 'defaultFrom');
      const foreign = reached.flatMap(([, { namesFrom }]) => namesFrom.filter((path) => !path.startsWith('.')));
      names.push(
        ...sortedUnique(foreign).flatMap((name) => this.#namesOfPart(name).map((one): [string, null] => [one, null])),
      );
      return {
        files: reached.map(([file]) => file),
        defaultFiles: defaults.map(([file]) => file),
        hasForeignNames: foreign.length > 0,
        isEsModule: this.#manifest.type === 'module' || resolved.some((file) => file.endsWith('.mjs')),
        names: new Map(
          [...groupBy(names, ([name]) => name)].map(([name, all]) => [name, all.flatMap(([, text]) => text ?? [])]),
        ),
        defaultNames: defaults.flatMap(([, module]) => module.defaultNames),
      };
    });
  }

  /** The names under which an entry exports, as a whole, a file that has this name. */
  namespacesWith(subpath: string, name: string): string[] {
    const hasIt = (specifier: string, from: string): boolean =>
      this.#reach(this.#filesBehind(specifier, from), 'namesFrom').some(([, { names }]) => names.has(name));
    return sortedUnique(
      this.#reach(this.#resolve(subpath), 'namesFrom').flatMap(([file, { namespaces }]) =>
        [...namespaces].flatMap(([space, specifier]) => (hasIt(specifier, file) ? space : [])),
      ),
    );
  }

  /** Whether an entry exports a name, and not just a function that takes nothing and never returns, to say where it went. */
  serves(subpath: string, name: string): boolean {
    if (!this.entry(subpath)?.names.has(name)) return false;
    const files = new Set(this.#resolve(subpath).filter(isDeclarationFile));
    for (const start of files) {
      for (const [file, { names, origins }] of this.#reach([start], 'namesFrom')) {
        if (names.get(name)?.endsWith(`function${name}():never`)) return false;
        for (const next of this.#filesBehind(origins.get(name) ?? '', file).filter(isDeclarationFile)) files.add(next);
      }
    }
    return true;
  }

  #namesOfPart(name: string): string[] {
    const part = this.#parts.find((files) => manifestIn(files, '.')?.name === name);
    const surface =
      part &&
      new PackageSurface(
        part,
        this.#parts.filter((other) => other !== part),
      );
    return [...(surface?.entry('.')?.names.keys() ?? [])].filter((one) => one !== 'default');
  }

  /** A package may import its own entries by its name. */
  #filesBehind(specifier: string, from: string): string[] {
    const name = stringOf(this.#manifest.name) ?? '';
    if (specifier.startsWith(`${name}/`)) return this.#resolve(`.${specifier.slice(name.length)}`);
    return specifier.startsWith('.')
      ? filesAt(this.#files, posix.join(posix.dirname(from), specifier), CODE_AND_TYPES)
      : [];
  }

  #reach(start: string[], link: 'namesFrom' | 'defaultFrom'): [string, ModuleExports][] {
    const files = new Set(start);
    const reached: [string, ModuleExports][] = [];
    for (const file of files) {
      if (!CODE.test(file)) continue;
      const module = remembered(this.#modules, file, () =>
        moduleExportsOf(this.#files.read(file) ?? '', file.endsWith('ts')),
      );
      reached.push([file, module]);
      // The builds of one entry have the same names, and a large package has hundreds of files in each.
      if (link === 'namesFrom' && start.includes(file) && !oneOfEach(start).includes(file)) continue;
      for (const specifier of module[link]) {
        const found = this.#filesBehind(specifier, file);
        const next = found.find((one) => isDeclarationFile(one) === isDeclarationFile(file)) ?? found[0];
        if (next) files.add(next);
      }
    }
    return reached;
  }
}

/** The first file of types, and the first of code. */
function oneOfEach(files: string[]): string[] {
  return uniqueBy(files, (file) => String(isDeclarationFile(file)));
}
