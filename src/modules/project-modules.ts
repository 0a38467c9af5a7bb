import { posix } from 'node:path';
import { remembered } from '../host/collections.ts';
import type { Workspace } from '../project/install-root.ts';
import { BundlerAliases } from './bundler-aliases.ts';
import { ModuleGraph } from './module-graph.ts';
import type { ProjectTree } from './project-tree.ts';
import { type PackageRequest, entriesOf } from './resolve.ts';
import { ANY_TOOL } from './rules.ts';
import { type Tsconfig, Tsconfigs, isConfigFile } from './tsconfigs.ts';

/** The module graph of the project's own files, through its workspaces and the aliases of its configs. */
export class ProjectModules {
  readonly graph: ModuleGraph;
  readonly tsconfigs: Tsconfigs;
  readonly #tree: ProjectTree;
  readonly #configured: Set<string>;
  readonly #nearest = new Map<string, Tsconfig[]>();
  readonly #entries = new Map<string, string[]>();

  /** With `staysInside`, a config that lies outside the project counts as one that can't be read. */
  constructor(tree: ProjectTree, files: string[], staysInside: boolean) {
    this.#tree = tree;
    this.#configured = new Set(files.filter(isConfigFile).map((file) => posix.dirname(tree.absolute(file))));
    this.tsconfigs = new Tsconfigs(
      tree,
      (path) => tree.relative(path),
      (path) => !staysInside || path.startsWith(`${tree.root}/`),
    );
    const bundlers = new BundlerAliases(tree, tree.root);
    this.graph = new ModuleGraph(
      tree,
      {
        aliasesOf: (file) =>
          [...this.configsAround(file).map(({ aliases }) => aliases), bundlers.around(file) ?? []].flat(),
        configsOf: (file) => this.configsAround(file),
      },
      (importer, request) => this.#inWorkspace(importer, request),
    );
  }

  /** The configs beside a file, or else in the nearest folder above it that has any. */
  configsAround(file: string): Tsconfig[] {
    const folder = posix.dirname(file);
    return remembered(this.#nearest, folder, () => {
      if (this.#configured.has(folder)) return this.tsconfigs.pathsIn(folder).map((path) => this.tsconfigs.at(path));
      return folder.length > this.#tree.root.length ? this.configsAround(folder) : [];
    });
  }

  /** The source behind `.` or `./subpath` of a workspace, under any condition. */
  entriesOf(workspace: Workspace, subpath: string): string[] {
    return remembered(this.#entries, `${workspace.path}\0${subpath}`, () => {
      const files = entriesOf(this.#tree, this.#tree.linkTo(workspace), subpath, ANY_TOOL) ?? [];
      return [...new Set(files.map((file) => this.#tree.realpath(file)))];
    });
  }

  #inWorkspace(importer: string, { name, specifier }: PackageRequest): string[] {
    const workspace = this.#tree.workspaceNamed(name, this.#tree.relative(importer));
    return workspace ? this.entriesOf(workspace, `.${specifier.slice(name.length)}`) : [];
  }
}
