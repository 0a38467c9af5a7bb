import { remembered, sortedBy } from '../../host/collections.ts';
import { stableId } from '../../host/digest.ts';
import { packageNameOf } from '../../modules/specifiers.ts';
import { isDeclarationFile, isTypeScriptFile } from '../../usage/analyzers.ts';
import type { ProjectSource } from '../../usage/project-sources.ts';

const AUGMENTATION = /(?:^|[;}]|\*\/)\s*(?:export\s+)?declare\s+(?:global\b|module\s+['"])/m;

const TOKEN =
  /\/\*[^]*?\*\/|\/\/.*|(['"])(?:\\.|(?!\1)[^\\\n])*\1|`(?:\\.|[^\\`])*`|[{}]|(?<![\w$.])(?:export\b|import\b(?!\s*\(|\s+[\w$]+\s*=(?!\s*require\b)))/g;

/** A file with no import or export at its top level. All that it declares is global. */
export function isScript(text: string): boolean {
  let depth = 0;
  for (const [token] of text.matchAll(TOKEN)) {
    if (token === '{' || token === '}') depth += token === '{' ? 1 : -1;
    else if (depth === 0 && (token === 'import' || token === 'export')) return false;
  }
  return true;
}

export function declaresGlobals(text: string): boolean {
  return AUGMENTATION.test(text) || isScript(text);
}

/** Whether a file of the project is part of every compilation, since others may use it without an import. */
export function isAmbient(path: string, text: string): boolean {
  return isDeclarationFile(path) || (isTypeScriptFile(path) ? declaresGlobals(text) : AUGMENTATION.test(text));
}

/** Finds the source files that lead to some packages. An edit of any other file only matters if these import it. */
export class ReachingFiles {
  readonly #importers = new Map<string, ProjectSource[]>();
  readonly #absolute: (path: string) => string;
  readonly #ambient: ProjectSource[];
  readonly #digests = new Map<ProjectSource, string>();

  constructor(sources: ProjectSource[], absolute: (path: string) => string) {
    this.#absolute = absolute;
    this.#ambient = sources.filter(({ path, text }) => isAmbient(path, text));
    for (const source of sources) {
      // A package's name and a file's absolute path can't be the same.
      const imported = [...source.leads].flatMap(([specifier, { files, requests }]) => [
        ...files,
        ...requests.map(({ name }) => name),
        packageNameOf(specifier) ?? '',
      ]);
      for (const key of new Set(imported)) remembered(this.#importers, key, () => []).push(source);
    }
  }

  /** A digest of the files that import one of the packages, directly or not, and of those with global declarations. */
  digestFor(names: string[]): string {
    const reaching = new Set(names.flatMap((name) => this.#importers.get(name) ?? []));
    for (const { path } of reaching)
      for (const importer of this.#importers.get(this.#absolute(path)) ?? []) reaching.add(importer);
    const sources = sortedBy([...reaching, ...this.#ambient], ({ path }) => path);
    return stableId(...sources.map((one) => remembered(this.#digests, one, () => stableId(one.path, one.text))));
  }
}
