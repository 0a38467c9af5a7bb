import { posix } from 'node:path';
import { groupBy, remembered } from '../../../host/collections.ts';
import type { Workspace } from '../../../project/install-root.ts';
import { type Project, allWorkspaces, ownerFinder } from '../../../project/project.ts';
import { isSourceFile } from '../../../usage/analyzers.ts';
import { isRelative, packageNameOf } from '../../../usage/module-references.ts';
import { entriesFor, sourceCandidates } from './entry-points.ts';
import { aliasedPaths } from './path-aliases.ts';
import type { Tsconfigs } from './tsconfigs.ts';

/** What an import may leave off, or write as `.js` for a TypeScript file. */
const SCRIPT_EXTENSION = /(?:\.d)?\.[cm]?[jt]sx?$/;
/** No package's name begins so, and what follows the first slash is a path below some folder. */
const ALIAS = /^(?:[$~#][^/]*|@)\/(.+)/;

/** Finds the project's own files behind a specifier: relative paths, tsconfig paths, `#` imports and workspace packages. */
export class ModuleResolver {
  readonly #tsconfigs: Tsconfigs;
  readonly #files: Set<string>;
  readonly #byStem: Map<string, string[]>;
  readonly #stemsByName: Map<string, string[]>;
  readonly #members: Map<string | null, Workspace[]>;
  readonly #byPath: Map<string, Workspace>;
  readonly #ownerOf: (file: string) => Workspace | undefined;
  readonly #entries = new Map<string, string[]>();

  constructor(project: Project, tsconfigs: Tsconfigs) {
    this.#tsconfigs = tsconfigs;
    this.#files = new Set(project.files);
    this.#byStem = groupBy(project.files.filter(isSourceFile), (file) => file.replace(SCRIPT_EXTENSION, ''));
    this.#stemsByName = groupBy(this.#byStem.keys(), (stem) => posix.basename(stem));
    this.#members = groupBy(allWorkspaces(project), ({ name }) => name);
    this.#byPath = new Map(allWorkspaces(project).map((workspace) => [workspace.path, workspace]));
    this.#ownerOf = ownerFinder(project);
  }

  /** Several files can stand behind one specifier, such as a script and its declarations. */
  resolve(importer: string, written: string): string[] {
    const folder = posix.dirname(importer);
    const specifier = written.replace(/\?.*/, '');
    if (isRelative(specifier)) return this.#folderOrFile(posix.join(folder, specifier));
    const candidates = this.#tsconfigs.nearest(folder).flatMap((config) => aliasedPaths(config, specifier));
    const aliased = this.#first(candidates, (path) => this.#folderOrFile(path));
    if (aliased.length > 0) return aliased;
    const isPrivate = specifier.startsWith('#');
    const workspace = isPrivate ? this.#ownerOf(importer) : this.workspaceNamedBy(importer, specifier);
    if (!workspace) return [];
    return this.#entry(workspace, isPrivate ? specifier : `.${specifier.slice(workspace.name?.length)}`);
  }

  /** The workspace whose package a bare specifier names. Of several with one name, the nearest to the importer. */
  workspaceNamedBy(importer: string, specifier: string): Workspace | undefined {
    const name = packageNameOf(specifier);
    const members = name === null ? undefined : this.#members.get(name);
    return members?.findLast(({ path }) => importer.startsWith(`${posix.dirname(path)}/`)) ?? members?.[0];
  }

  /** Whether it looks like a bundler's alias for one of the project's files. Only the bundler's config could say which. */
  mayBeAlias(specifier: string): boolean {
    const tail = ALIAS.exec(specifier)?.[1]?.replace(SCRIPT_EXTENSION, '');
    const endsSomeStem = (end: string): boolean =>
      this.#stemsByName.get(posix.basename(end))?.some((stem) => `/${stem}`.endsWith(`/${end}`)) ?? false;
    return tail !== undefined && [tail, `${tail}/index`].some(endsSomeStem);
  }

  /** The source behind one entry of a workspace's manifest. */
  sourcesOfEntry(workspace: Workspace, entry: string): string[] {
    return this.#first(sourceCandidates(workspace, entry), (path) => this.#file(path));
  }

  #entry(workspace: Workspace, subpath: string): string[] {
    return remembered(this.#entries, `${workspace.path}\0${subpath}`, () => [
      ...new Set(entriesFor(workspace, subpath).flatMap((entry) => this.sourcesOfEntry(workspace, entry))),
    ]);
  }

  #folderOrFile(written: string): string[] {
    const files = this.#file(written);
    const workspace = this.#byPath.get(written.replace(/\/$/, ''));
    return files.length === 0 && workspace ? this.#entry(workspace, '.') : files;
  }

  #file(path: string): string[] {
    if (this.#files.has(path)) return [path];
    const stems = [path, path.replace(SCRIPT_EXTENSION, ''), posix.join(path, 'index')];
    const scripts = this.#first(stems, (stem) => this.#byStem.get(stem) ?? []);
    return scripts.length > 0 ? scripts : [`${path}.vue`].filter((file) => this.#files.has(file));
  }

  #first(paths: string[], find: (path: string) => string[]): string[] {
    for (const path of paths) {
      const files = find(path);
      if (files.length > 0) return files;
    }
    return [];
  }
}
