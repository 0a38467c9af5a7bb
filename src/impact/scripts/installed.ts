import { posix } from 'node:path';
import type { Program } from '@babel/types';
import { type JsonObject, objectOf, stringOf } from '../../host/json.ts';
import { resolveModule } from '../../modules/resolve.ts';
import { parseScript } from '../../usage/syntax/parse.ts';
import type { MountedPackage } from '../mount/layout.ts';
import type { Mount } from '../mount/mount.ts';
import { type CommandFailure, stubIn } from './refusals.ts';

/** A longer bundle is only searched as text. */
const LONGEST_PARSED = 2_500_000;
const LONGEST_STUB = 5000;
const NO_CODE = /\.(?:md|markdown|map|d\.[cm]?ts)$|^package\.json$/i;

/** One version of a package, before or after the upgrade. */
export class Installed {
  readonly mount: Mount;
  readonly mounted: MountedPackage;
  readonly folder: string;
  #files: string[] | undefined;

  constructor(mount: Mount, mounted: MountedPackage) {
    this.mount = mount;
    this.mounted = mounted;
    this.folder = mount.folderOf(mounted);
  }

  get label(): string {
    return `${this.mounted.name} ${this.mounted.version}`;
  }

  /** Null where the package could not be fetched. */
  get manifest(): JsonObject | null {
    return this.mount.manifestIn(this.folder);
  }

  /** The file behind each of its commands. */
  get bins(): Map<string, string> {
    const { bin, directories } = this.manifest ?? {};
    const folder = stringOf(objectOf(directories).bin);
    const inFolder = !bin && folder ? this.mount.list(posix.join(this.folder, folder)).files : [];
    const listed = typeof bin === 'string' ? [[this.mounted.name, bin]] : Object.entries(objectOf(bin));
    return new Map(
      [...listed, ...inFolder.map((file) => [file, `${folder}/${file}`])].map(([name, file]) => [
        posix.basename(String(name)),
        posix.join(this.folder, String(file)),
      ]),
    );
  }

  /** Its code and data, by their paths in the package. */
  get files(): string[] {
    const under = (inner: string): string[] => {
      const { files, directories } = this.mount.list(posix.join(this.folder, inner));
      const deeper = directories.filter((name) => name !== 'node_modules').flatMap((name) => under(`${inner}${name}/`));
      return [...files.map((file) => inner + file), ...deeper];
    };
    return (this.#files ??= under('').filter((file) => !NO_CODE.test(file)));
  }

  get dependencies(): Installed[] {
    return this.mount.linkedBy(this.mounted).map((mounted) => new Installed(this.mount, mounted));
  }

  read(file: string): string | undefined {
    return this.mount.read(posix.join(this.folder, file));
  }

  /** Whether both have the same code and data, on the same versions of all that they depend on. */
  isSameAs(other: Installed): boolean {
    const basis = (one: Installed): string => {
      const reached = new Map([[one.mounted, one]]);
      for (const next of reached.values()) for (const below of next.dependencies) reached.set(below.mounted, below);
      const { type, main, exports } = one.manifest ?? {};
      const labels = [...reached.values()].slice(1).map(({ label }) => label);
      return JSON.stringify([type, main, exports, labels.sort(), one.files]);
    };
    return basis(this) === basis(other) && this.files.every((file) => this.read(file) === other.read(file));
  }
}

export function treeOf(text: string): Program | null {
  try {
    return text.length > LONGEST_PARSED ? null : parseScript({ code: text, dialect: 'js', markup: [] }).program;
  } catch {
    return null;
  }
}

/** The error of a file that does nothing but fail, or that only loads such a file. */
export function failureOf(mount: Mount, path: string, depth: number = 0): CommandFailure | undefined {
  const text = mount.read(path) ?? '';
  const tree = text.length < LONGEST_STUB && treeOf(text);
  if (!tree) return undefined;
  const [only, second] = tree.body;
  const code = text.slice(only?.start ?? 0, only?.end ?? 0);
  const [, next] = (!second && depth < 3 && /^(?:import\s*|require\()['"](\.[^'"]*)['"]\)?;?$/.exec(code)) || [];
  const found = next === undefined ? null : resolveModule(mount, path, next, 'require');
  return found?.kind === 'file' ? failureOf(mount, found.path, depth + 1) : stubIn(tree, text);
}
