import { remembered, sortedBy } from '../../host/collections.ts';
import { stableId } from '../../host/digest.ts';
import { packageNameOf } from '../../modules/specifiers.ts';
import type { ProjectSource } from '../../usage/project-sources.ts';
import { isAmbient, namelessImportsIn } from './global-syntax.ts';

/** Finds the source files that lead to some packages. An edit of any other file only matters if these import it. */
export class ReachingFiles {
  readonly #importers = new Map<string, ProjectSource[]>();
  readonly #absolute: (path: string) => string;
  readonly #ambient: ProjectSource[];
  readonly #digests = new Map<ProjectSource, string>();

  constructor(sources: ProjectSource[], absolute: (path: string) => string) {
    this.#absolute = absolute;
    this.#ambient = sources.filter(({ path, text }) => isAmbient(path, text) || namelessImportsIn(text).length > 0);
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

  /** A digest of the files that import one of the packages, directly or not, and of those that bring in globals. */
  digestFor(names: string[]): string {
    const reaching = new Set(names.flatMap((name) => this.#importers.get(name) ?? []));
    for (const { path } of reaching)
      for (const importer of this.#importers.get(this.#absolute(path)) ?? []) reaching.add(importer);
    const sources = sortedBy([...reaching, ...this.#ambient], ({ path }) => path);
    return stableId(...sources.map((one) => remembered(this.#digests, one, () => stableId(one.path, one.text))));
  }
}
