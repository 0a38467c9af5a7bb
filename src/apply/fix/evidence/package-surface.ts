import { posix } from 'node:path';
import { globSync } from 'tinyglobby';
import { groupBy, remembered, sortedUnique } from '../../../host/collections.ts';
import { type JsonObject, objectOf, stringOf } from '../../../host/json.ts';
import { mappedPaths } from '../../../modules/export-maps.ts';
import { Disk, manifestIn, withSlashes } from '../../../modules/file-tree.ts';
import { entriesOf, filesAt } from '../../../modules/resolve.ts';
import type { Rules } from '../../../modules/rules.ts';
import { isDeclarationFile } from '../../../usage/analyzers.ts';
import { type ModuleExports, moduleExportsOf } from './module-exports.ts';
import { PackageCode } from './package-code.ts';

export interface Entry extends Pick<ModuleExports, 'defaultNames'> {
  /** Each name, with every type declaration that was found for it. */
  names: Map<string, string[]>;
  /** The files that its names come from, and those that its default does. */
  files: string[];
  defaultFiles: string[];
  isEsModule: boolean;
}

const CODE = /(?:\.d)?\.[cm]?[jt]s$/;
const CODE_AND_TYPES: Rules = {
  conditions: [['types', 'import'], ['import'], ['require']].map((conditions) => [...conditions, 'node']),
  extensions: ['.d.ts', '.d.mts', '.d.cts', '.js', '.mjs', '.cjs'],
  mainFields: ['types', 'typings', 'main'],
  findsAll: true,
};

/** What can be imported from one unpacked version of a package. A subpath is `.` or starts with `./`. None of it runs. */
export class PackageSurface {
  readonly code: PackageCode;
  readonly #folder: string;
  readonly #disk = new Disk();
  readonly #manifest: JsonObject;
  readonly #modules = new Map<string, ModuleExports>();
  readonly #entries = new Map<string, Entry | null>();
  #files: string[] | undefined;

  /** `parts` are the folders of its types, and of the packages that it is published with. */
  constructor(folder: string, parts: string[] = []) {
    this.#folder = withSlashes(folder);
    this.#manifest = manifestIn(this.#disk, this.#folder) ?? {};
    // A package's own types come before those that others wrote for it.
    const hasTypes = this.filesAt('.').some((file) => isDeclarationFile(file));
    const isHeeded = (part: string): boolean =>
      !hasTypes || !stringOf(manifestIn(this.#disk, part)?.name)?.startsWith('@types/');
    this.code = new PackageCode(stringOf(this.#manifest.name) ?? '', [
      this.#folder,
      ...parts.map(withSlashes).filter(isHeeded),
    ]);
  }

  /** Whether an exports map says what is public. Without one, every file can be imported. */
  get isEncapsulated(): boolean {
    return Boolean(this.#manifest.exports);
  }

  get version(): string {
    return stringOf(this.#manifest.version) ?? '';
  }

  /** The range in which it depends on another package. */
  rangeOf(name: string): string | undefined {
    return stringOf(objectOf(this.#manifest.dependencies)[name]) ?? undefined;
  }

  /** The files behind a subpath, by their paths in the package. */
  filesAt(subpath: string): string[] {
    const files = entriesOf(this.#disk, this.#folder, subpath, CODE_AND_TYPES) ?? [];
    return files.map((file) => `.${file.slice(this.#folder.length)}`);
  }

  subpaths(): string[] {
    const files = (this.#files ??= globSync('**', { cwd: this.#folder, ignore: ['**/node_modules/**'] }));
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

  /** The exports of its types and of its code together, or null where the subpath leads nowhere. */
  entry(subpath: string): Entry | null {
    return remembered(this.#entries, subpath, () => {
      const resolved = sortedUnique(entriesOf(this.#disk, this.#folder, subpath, CODE_AND_TYPES) ?? []);
      if (resolved.length === 0) return null;
      const reached = this.#reach(resolved, 'namesFrom');
      const names = reached.flatMap(([file, { names: own }]) =>
        [...own].filter(([name]) => name !== 'default' || resolved.includes(file)),
      );
      const defaults = this.#reach(resolved, 'defaultFrom');
      return {
        files: reached.map(([file]) => file),
        defaultFiles: defaults.map(([file]) => file),
        isEsModule: this.#manifest.type === 'module' || resolved.some((file) => file.endsWith('.mjs')),
        names: new Map(
          [...groupBy(names, ([name]) => name)].map(([name, all]) => [name, all.flatMap(([, text]) => text ?? [])]),
        ),
        defaultNames: defaults.flatMap(([, module]) => module.defaultNames),
      };
    });
  }

  #reach(start: string[], link: 'namesFrom' | 'defaultFrom'): [string, ModuleExports][] {
    const files = new Set(start);
    const reached: [string, ModuleExports][] = [];
    for (const file of files) {
      if (!CODE.test(file)) continue;
      const module = remembered(this.#modules, file, () =>
        moduleExportsOf(this.#disk.read(file) ?? '', file.endsWith('ts')),
      );
      reached.push([file, module]);
      for (const specifier of module[link].filter((path) => path.startsWith('.')))
        for (const next of filesAt(this.#disk, posix.join(posix.dirname(file), specifier), CODE_AND_TYPES))
          files.add(next);
    }
    return reached;
  }
}
