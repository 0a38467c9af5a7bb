import { sortedUnique } from '../../host/collections.ts';
import { conditionsIn } from '../../modules/export-maps.ts';
import { ListedFiles, manifestIn } from '../../modules/file-tree.ts';
import { entriesOf, leadOf } from '../../modules/resolve.ts';
import { BUNDLER, type Rules } from '../../modules/rules.ts';
import { isDeclarationFile, isSourceFile } from '../../usage/analyzers.ts';
import { recordedText } from '../snapshot/package-files.ts';
import type { FileEntry, Package, ProjectImport } from '../snapshot/snapshot.schema.ts';

type Syntax = ProjectImport['syntax'];

const HOME = '/package';
const NOT_OF_A_CONTEXT = /^(?:types(?:@|$)|typings$|default$|import$|require$)/;

/** One package, as the files that the snapshot lists. Paths are from its folder. */
export class PackageModules {
  readonly files: Map<string, FileEntry>;
  /** Every condition that its manifest tells apart. */
  readonly conditions: string[];
  readonly #projectDirectory: string;
  readonly #instance: Package;
  readonly #tree: ListedFiles;

  constructor(projectDirectory: string, instance: Package, files: FileEntry[]) {
    this.#projectDirectory = projectDirectory;
    this.#instance = instance;
    this.files = new Map(files.map((entry) => [entry[0], entry]));
    this.#tree = new ListedFiles(
      files.map(([path]) => `${HOME}/${path}`),
      (path) => this.textOf(innerPathOf(path)) ?? undefined,
    );
    const { exports, imports, browser } = manifestIn(this.#tree, HOME) ?? {};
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
    const [file] = entriesOf(this.#tree, HOME, subpath, rulesOf(syntax, conditions)) ?? [];
    return file === undefined ? null : innerPathOf(file);
  }

  /** Where an import in one of its files leads: a `./` path in the package, a bare specifier, or `''` for nowhere. */
  follow(importer: string, specifier: string, syntax: Syntax, conditions: string[]): string {
    const { files, requests } = leadOf(this.#tree, `${HOME}/${importer}`, specifier, rulesOf(syntax, conditions));
    return files[0] === undefined ? (requests[0]?.specifier ?? '') : `./${innerPathOf(files[0])}`;
  }
}

function rulesOf(syntax: Syntax, conditions: string[]): Rules {
  const mainFields = [...['browser', 'module'].filter((field) => conditions.includes(field)), 'main'];
  return { conditions: [[...conditions, syntax]], extensions: BUNDLER.extensions, mainFields };
}

function innerPathOf(path: string): string {
  return path.slice(HOME.length + 1);
}
