import { isBuiltin } from 'node:module';
import { posix } from 'node:path';
import { remembered } from '../../host/collections.ts';
import { lookupFolders } from '../../managers/installed.ts';
import { packageNameOf } from '../../usage/module-references.ts';
import { type SnapshotDraft, packagesById, presentPackages } from '../snapshot/draft.ts';
import { dependencyId, fileId } from '../snapshot/element-ids.ts';
import type { Package, ProjectImport, SnapshotWorkspace } from '../snapshot/snapshot.schema.ts';
import { PackageModules } from './package-modules.ts';

type Request = Pick<ProjectImport, 'specifier' | 'syntax'>;

/**
 * The file that an import leads to, or its package if the file is unknown. `condition` is set if it only leads there
 * outside the snapshot's context.
 */
export interface ImportTarget {
  to: string;
  condition: string | null;
}

/** Says where an import leads among a snapshot's packages, in its context and under each other condition. */
export class ImportResolver {
  readonly byId: Map<string, Package>;
  readonly present: Set<Package>;
  readonly #draft: SnapshotDraft;
  readonly #projectDirectory: string;
  readonly #byFolder: Map<string, Package>;
  readonly #workspaces: Map<string, SnapshotWorkspace>;
  readonly #modules = new Map<Package, PackageModules | null>();

  constructor(draft: SnapshotDraft, projectDirectory: string) {
    this.#draft = draft;
    this.#projectDirectory = projectDirectory;
    this.byId = packagesById(draft);
    this.present = presentPackages(draft);
    this.#byFolder = new Map(draft.packages.flatMap((instance) => instance.copies.map((path) => [path, instance])));
    this.#workspaces = new Map(draft.workspaces.map((workspace) => [workspace.path, workspace]));
  }

  /** Null where the package's content is missing, or the context does not install it. */
  modulesOf(instance: Package): PackageModules | null {
    return remembered(this.#modules, instance, () => {
      const files = this.present.has(instance) ? this.#draft.contents[instance.content ?? ''] : undefined;
      return files ? new PackageModules(this.#projectDirectory, instance, files) : null;
    });
  }

  /** What a name means in a workspace: its own dependency, that of a workspace around it, or a hoisted package. */
  namedIn(workspace: string, name: string): { via: string | null; instance: Package | undefined } {
    for (let folder = workspace; ; folder = posix.dirname(folder)) {
      const edge = this.#workspaces.get(folder)?.dependencies.find((each) => each.name === name);
      if (edge) return { via: dependencyId(folder, name), instance: this.byId.get(edge.to ?? '') };
      if (folder === posix.dirname(folder)) return { via: null, instance: this.#hoisted(workspace, name) };
    }
  }

  /** Where a bare specifier leads in the package that it names. */
  entriesOf(instance: Package, { specifier, syntax }: Request): ImportTarget[] {
    const modules = this.modulesOf(instance);
    const subpath = `.${specifier.slice(packageNameOf(specifier)?.length).replace(/\?.*/, '')}`;
    if (!modules) return [{ to: instance.id, condition: null }];
    return this.#underEachCondition(modules, (conditions) => {
      const path = modules.entry(subpath, syntax, conditions);
      return path === null ? instance.id : fileId(instance.id, path);
    });
  }

  /** Where an import in one of a package's files leads. Built-in modules, and what is not installed, lead nowhere. */
  destinationsOf(instance: Package, file: string, request: Request): ImportTarget[] {
    const modules = this.modulesOf(instance);
    if (!modules) return [];
    const found = this.#underEachCondition(modules, (conditions) =>
      modules.follow(file, request.specifier, request.syntax, conditions),
    );
    return found.flatMap(({ to, condition }) => {
      if (to.startsWith('./')) return [{ to: fileId(instance.id, to.slice(2)), condition }];
      const other = this.#dependencyOf(instance, to);
      const entries = other ? this.entriesOf(other, { ...request, specifier: to }) : [];
      return entries.map((entry) => ({ to: entry.to, condition: condition ?? entry.condition }));
    });
  }

  #dependencyOf(instance: Package, specifier: string): Package | undefined {
    const name = packageNameOf(specifier);
    if (name === null) return undefined;
    // Node prefers its own module to a package of that name, and a bundler has none.
    if (isBuiltin(specifier) && this.#draft.context.conditions.includes('node')) return undefined;
    const edge = instance.edges.find((each) => each.name === name && each.to !== null);
    if (edge) return this.byId.get(edge.to ?? '');
    return name === instance.name ? instance : this.#hoisted(instance.copies[0] ?? instance.root, name);
  }

  #hoisted(from: string, name: string): Package | undefined {
    return lookupFolders(from, name)
      .map((folder) => this.#byFolder.get(folder))
      .find((instance) => instance !== undefined);
  }

  #underEachCondition(modules: PackageModules, find: (conditions: string[]) => string): ImportTarget[] {
    const { conditions } = this.#draft.context;
    const here = find(conditions);
    const others = modules.conditions
      .filter((condition) => !conditions.includes(condition))
      .flatMap((condition) => {
        // A condition may add to the context, as `development` does, or take its place, as `browser` does.
        const to = [find([...conditions, condition]), find([condition])].find((each) => each !== here);
        return to === undefined ? [] : [{ to, condition }];
      });
    return [{ to: here, condition: null }, ...others];
  }
}
