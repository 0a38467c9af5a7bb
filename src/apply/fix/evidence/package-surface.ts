import { readFileSync } from 'node:fs';
import { join, posix } from 'node:path';
import { exports as resolveExports } from 'resolve.exports';
import { globSync } from 'tinyglobby';
import { groupBy, remembered, sortedUnique } from '../../../host/collections.ts';
import { type JsonObject, objectOf, stringsOf } from '../../../host/json.ts';
import { type ModuleExports, moduleExportsOf } from './module-exports.ts';

export interface Entry extends Pick<ModuleExports, 'defaultNames'> {
  /** Each name, with every type declaration that was found for it. */
  names: Map<string, string[]>;
}

const CONDITIONS = [['types', 'import'], ['import'], ['require']];
const CODE = /(?:\.d)?\.[cm]?[jt]s$/;
const ENDINGS = ['.d.ts', '.d.mts', '.d.cts', '.js', '.mjs', '.cjs'];

/** What can be imported from one unpacked version of a package. A subpath is `.` or starts with `./`. None of it runs. */
export class PackageSurface {
  readonly #folder: string;
  readonly #files: Set<string>;
  readonly #manifest: JsonObject;
  readonly #modules = new Map<string, ModuleExports>();
  readonly #entries = new Map<string, Entry | null>();

  constructor(folder: string) {
    this.#folder = folder;
    this.#files = new Set(globSync('**', { cwd: folder, ignore: ['**/node_modules/**'] }));
    this.#manifest = this.#manifestIn('.');
  }

  /** Whether an exports map says what is public. Without one, every file can be imported. */
  get isEncapsulated(): boolean {
    return Boolean(this.#manifest.exports);
  }

  subpaths(): string[] {
    const files = [...this.#files];
    if (!this.isEncapsulated)
      return sortedUnique(['.', ...files.map((file) => `./${file}`.replace(CODE, '').replace(/\/index$/, ''))]);
    const keys = Object.keys(objectOf(this.#manifest.exports)).filter((key) => key.startsWith('./'));
    const expanded = keys.flatMap((key) => {
      if (!key.includes('*')) return [key];
      const [start = '', end = ''] = (this.#targetsOf(key).at(-1) ?? '').replace(/^\.\//, '').split('*');
      return files
        .filter((file) => file.startsWith(start) && file.endsWith(end) && !/\.d\.[cm]?ts$|\.map$/.test(file))
        .map((file) => key.replace('*', () => file.slice(start.length, file.length - end.length)));
    });
    return sortedUnique(['.', ...expanded]);
  }

  /** The exports of its types and of its code together, or null where the subpath leads nowhere. */
  entry(subpath: string): Entry | null {
    return remembered(this.#entries, subpath, () => {
      const files = this.isEncapsulated
        ? this.#targetsOf(subpath).filter((target) => this.#files.has(posix.normalize(target)))
        : [subpath];
      const resolved = sortedUnique(files.flatMap((path) => this.#filesAt(path)));
      if (resolved.length === 0) return null;
      const names = this.#reach(resolved, 'namesFrom').flatMap(([file, { names: own }]) =>
        [...own].filter(([name]) => name !== 'default' || resolved.includes(file)),
      );
      return {
        names: new Map(
          [...groupBy(names, ([name]) => name)].map(([name, all]) => [name, all.flatMap(([, text]) => text ?? [])]),
        ),
        defaultNames: this.#reach(resolved, 'defaultFrom').flatMap(([, module]) => module.defaultNames),
      };
    });
  }

  #reach(start: string[], link: 'namesFrom' | 'defaultFrom'): [string, ModuleExports][] {
    const files = new Set(start);
    const reached: [string, ModuleExports][] = [];
    for (const file of files) {
      if (!CODE.test(file)) continue;
      const module = remembered(this.#modules, file, () => moduleExportsOf(this.#read(file), file.endsWith('ts')));
      reached.push([file, module]);
      for (const specifier of module[link].filter((path) => path.startsWith('.')))
        for (const next of this.#filesAt(posix.join(posix.dirname(file), specifier))) files.add(next);
    }
    return reached;
  }

  #targetsOf(subpath: string): string[] {
    return CONDITIONS.flatMap((conditions) => {
      try {
        const manifest = { ...this.#manifest, name: 'package' };
        return resolveExports(manifest, subpath, { conditions: [...conditions, 'node'], unsafe: true }) ?? [];
      } catch {
        // The map has no such subpath, or not under these conditions.
        return [];
      }
    });
  }

  /** The code and the types that a path stands for, as a file or else as a folder. */
  #filesAt(written: string): string[] {
    const existing = (path: string): string[] =>
      [path, ...ENDINGS.map((ending) => path.replace(CODE, '') + ending)].filter((file) => this.#files.has(file));
    const path = posix.normalize(written);
    const asFile = existing(path);
    if (asFile.length > 0) return asFile;
    const { types, typings, main = 'index' } = this.#manifestIn(path);
    return stringsOf([types, typings, main]).flatMap((file) => [
      ...existing(posix.join(path, file)),
      ...existing(posix.join(path, file, 'index')),
    ]);
  }

  #manifestIn(folder: string): JsonObject {
    const file = posix.join(folder, 'package.json');
    try {
      return this.#files.has(file) ? objectOf(JSON.parse(this.#read(file))) : {};
    } catch {
      return {};
    }
  }

  #read(file: string): string {
    return new TextDecoder().decode(readFileSync(join(this.#folder, file)));
  }
}
