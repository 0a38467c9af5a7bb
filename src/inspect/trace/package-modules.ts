import { posix } from 'node:path';
import { remembered, sortedUnique } from '../../host/collections.ts';
import { ApmError } from '../../host/errors.ts';
import { type JsonObject, objectOf, parseJsonObject, stringOf } from '../../host/json.ts';
import { isDeclarationFile, isSourceFile } from '../../usage/analyzers.ts';
import { conditionsIn, mappedPaths } from '../../usage/export-maps.ts';
import { recordedText } from '../snapshot/package-files.ts';
import type { FileEntry, Package, ProjectImport } from '../snapshot/snapshot.schema.ts';

type Syntax = ProjectImport['syntax'];

/** Node's, then those that bundlers add. */
const EXTENSIONS = ['', '.js', '.json', '.node', '.mjs', '.cjs', '.jsx', '.ts', '.tsx'];
const NOT_OF_A_CONTEXT = /^(?:types(?:@|$)|typings$|default$|import$|require$)/;

/** Resolves specifiers inside one package, against the files that the snapshot lists. */
export class PackageModules {
  readonly files: Map<string, FileEntry>;
  /** Every condition that its manifest tells apart. */
  readonly conditions: string[];
  readonly #projectDirectory: string;
  readonly #instance: Package;
  readonly #manifests = new Map<string, JsonObject>();

  constructor(projectDirectory: string, instance: Package, files: FileEntry[]) {
    this.#projectDirectory = projectDirectory;
    this.#instance = instance;
    this.files = new Map(files.map((entry) => [entry[0], entry]));
    const { exports, imports, browser } = this.#manifestIn('.');
    this.conditions = sortedUnique([
      ...conditionsIn([exports, imports]).filter((condition) => !NOT_OF_A_CONTEXT.test(condition)),
      ...(browser ? ['browser'] : []),
    ]);
  }

  get hasOnlyTypes(): boolean {
    const scripts = [...this.files.keys()].filter(isSourceFile);
    return scripts.length > 0 && scripts.every(isDeclarationFile);
  }

  textOf(path: string): string | null {
    const entry = this.files.get(path);
    return entry ? recordedText(this.#projectDirectory, this.#instance, entry) : null;
  }

  /** The file behind `.` or `./subpath`, as another package asks for it. */
  entry(subpath: string, syntax: Syntax, conditions: string[]): string | null {
    if (!this.#manifestIn('.').exports) return this.fileAt(posix.normalize(subpath), conditions);
    const files = this.mapped(subpath, syntax, conditions).map((path) => posix.normalize(path));
    const file = files.find((path) => this.files.has(path) && !isDeclarationFile(path));
    return file === undefined ? null : this.#forBrowser(file, conditions);
  }

  /** What `exports` or `imports` gives for a key. */
  mapped(key: string, syntax: Syntax, conditions: string[]): string[] {
    return mappedPaths(this.#manifestIn('.'), this.#instance.name, key, [...conditions, syntax]);
  }

  /** The file that a path from the package's folder means: itself, with an extension, or a folder's main file. */
  fileAt(path: string, conditions: string[]): string | null {
    const withExtension = (stem: string): string | undefined =>
      EXTENSIONS.map((extension) => stem + extension).find((file) => this.files.has(file) && !isDeclarationFile(file));
    const fields = [...['browser', 'module'].filter((field) => conditions.includes(field)), 'main'];
    const inFolder = (): string | undefined =>
      [...fields.flatMap((field) => stringOf(this.#manifestIn(path)[field]) ?? []), '.']
        .flatMap((main) => [posix.join(path, main), posix.join(path, main, 'index')])
        .map(withExtension)
        .find((file) => file !== undefined);
    const file = withExtension(path) ?? inFolder();
    return file === undefined ? null : this.#forBrowser(file, conditions);
  }

  /** What the `browser` field puts in the place of a specifier or a `./` path: another one, or false for nothing. */
  replacementOf(key: string, conditions: string[]): string | false | undefined {
    const replacement = conditions.includes('browser') ? objectOf(this.#manifestIn('.').browser)[key] : undefined;
    return replacement === false ? false : (stringOf(replacement) ?? undefined);
  }

  #forBrowser(file: string, conditions: string[]): string | null {
    const keys = [`./${file}`, file, `./${file.replace(/\.js$/, '')}`];
    const replacement = keys.map((key) => this.replacementOf(key, conditions)).find((each) => each !== undefined);
    if (replacement === undefined) return file;
    return replacement === false ? null : (this.fileAt(posix.normalize(replacement), []) ?? file);
  }

  #manifestIn(folder: string): JsonObject {
    const path = posix.join(folder, 'package.json');
    return remembered(this.#manifests, path, () => {
      try {
        return parseJsonObject({ path, text: this.textOf(path) ?? '{}' });
      } catch (error) {
        if (error instanceof ApmError) return {};
        throw error;
      }
    });
  }
}
