import { sortedBy } from '../host/collections.ts';
import type { Task } from '../host/task.ts';
import { forEachInSlices } from '../host/time-slices.ts';
import type { Inventory } from '../inventory/inventory.ts';
import { requirementsOf } from '../managers/manifest.ts';
import { packageScope } from '../modules/file-tree.ts';
import type { Lead } from '../modules/resolve.ts';
import type { Workspace } from '../project/install-root.ts';
import { type Project, allWorkspaces } from '../project/project.ts';
import { analyseFiles } from './analyse-files.ts';
import { type ModuleReferences, packageNameOf } from './module-references.ts';
import { type ProjectSource, ProjectSources } from './project-sources.ts';
import { usesThroughReExports } from './re-exports.ts';
import { analyseWithCache } from './source-cache.ts';
import type { SymbolUse, ToolingUse, UsageIndex, UsageWarning } from './usage-index.ts';

export interface SourceScope extends Task {
  /** Only the files that these workspaces own. */
  workspaces?: string[];
  /** Their locks say which package a script's command belongs to. */
  inventories?: Inventory[];
  /** Text to read in place of what is on disk, by the file's path. It can add a file, and null hides one. */
  overlay?: ReadonlyMap<string, string | null>;
  sourceCache?: boolean;
}

export interface UsageQuestion {
  /** Only these packages. By default, every name that a workspace declares. */
  names?: string[];
  /** Each package's real commands, which beat the locks and all guessing. An empty list means that it has none. */
  commands?: ReadonlyMap<string, string[]>;
}

export type ScanOptions = SourceScope & UsageQuestion;

/** Where the project's source, scripts and config use its dependencies. */
export function scanUsage(project: Project, options: ScanOptions = {}): Promise<UsageIndex> {
  return new UsageScanner(project, options).scan(options);
}

/** Answers for any packages from one reading of the source. Only files that name one are parsed, each once. */
export class UsageScanner {
  readonly #project: Project;
  readonly #scope: SourceScope;
  readonly #all: ProjectSources;
  readonly #workspaces: Set<string> | undefined;
  readonly #parsed = new Map<string, ModuleReferences>();
  #sources: Promise<ProjectSource[]> | undefined;

  constructor(project: Project, scope: SourceScope) {
    this.#project = project;
    this.#scope = scope;
    this.#all = new ProjectSources(project, { overlay: scope.overlay });
    this.#workspaces = scope.workspaces && new Set(scope.workspaces);
  }

  sources(): Promise<ProjectSource[]> {
    const sources: ProjectSource[] = [];
    return (this.#sources ??= this.#all
      .read(this.#isInScope, this.#scope, (one) => sources.push(one))
      .then(() => sources));
  }

  async scan({ names: asked, commands }: UsageQuestion): Promise<UsageIndex> {
    const [project, all, scope] = [this.#project, this.#all, this.#scope];
    const names = new Set(asked ?? declaredNames(project));
    const index: UsageIndex = { files: [], imports: [], uses: [], tooling: [], warnings: [] };
    const ownerOf = this.#ownerOf;

    const naming: ProjectSource[] = [];
    const code = new Map<string, string>();
    await forEachInSlices(names.size > 0 ? await this.sources() : [], scope, (source) => {
      const { path: file, workspace, place, problem, leads } = source;
      const named = [...leads].flatMap(([specifier, lead]) => namesBehind(all, source, specifier, lead, names));
      if (place === 'foreign') return void index.warnings.push(...foreignWarning(all, file, named));
      if (problem?.code !== 'bundle') index.files.push({ workspace: workspace?.path ?? '.', file });
      // When only some packages are asked about, an unreadable file that can't lead to any of them is no gap.
      const mayUse = !asked || [...leads.values()].some(({ files }) => files.length > 0);
      if (problem && (named.length > 0 || source.text === '' || (place === 'listed' && mayUse)))
        index.warnings.push(problem);
      if (!problem) code.set(file, source.text);
      if (!problem && (named.length > 0 || mayLoadUnfollowed(source.text, names))) naming.push(source);
    });

    const sources = sortedBy(naming, ({ path }) => path);
    const owned = names.size === 0 ? [] : all.files.filter(ownerOf);
    const { findToolingUses } = await import('./tooling/find-uses.ts');
    const [{ tooling, pages, warnings: unread }] = await Promise.all([
      findToolingUses({ project, files: owned, code, names, ownerOf }, { ...scope, commands }),
      this.#parse(sources),
    ]);
    await forEachInSlices(sources, scope, (source) => {
      const found = this.#parsed.get(source.path);
      const leadOf = (specifier: string): Lead =>
        source.leads.get(specifier) ?? all.modules.graph.leadOf(all.tree.absolute(source.path), specifier);
      if (found)
        addFile(index, source, found, (specifier) => namesBehind(all, source, specifier, leadOf(specifier), names));
    });
    const inPages = await usesThroughReExports(all, pages.length > 0 ? await this.sources() : [], index.imports, pages);
    const uses = inPages.length > 0 ? sortedBy([...index.uses, ...inPages], ({ file }) => file) : index.uses;
    const unlisted = project.unreadable.filter(({ path }) => ownerOf(`${path}/*`)).map(folderWarning);
    const warnings = sortedBy([...index.warnings, ...unread, ...unlisted], ({ file }) => file);
    return { ...index, uses, files: sortedBy(index.files, ({ file }) => file), tooling, warnings };
  }

  /** Where scripts run a package. It reads no source. */
  async commandsOf(name: string): Promise<ToolingUse[]> {
    const { findToolingUses } = await import('./tooling/find-uses.ts');
    const scope = { project: this.#project, files: this.#all.files, code: new Map(), ownerOf: this.#ownerOf };
    const { tooling } = await findToolingUses({ ...scope, names: new Set([name]), onlyScripts: true }, this.#scope);
    return tooling.filter(({ command }) => command);
  }

  readonly #ownerOf = (file: string): Workspace | undefined => [this.#all.tree.ownerOf(file)].find(this.#isInScope);

  async #parse(sources: ProjectSource[]): Promise<void> {
    const scope = this.#scope;
    const texts = sources.filter(({ path }) => !this.#parsed.has(path)).map(({ path, text }) => ({ path, text }));
    const parsed = await (scope.sourceCache
      ? analyseWithCache(this.#project, texts, scope)
      : analyseFiles(texts, scope));
    for (const [path, found] of parsed) this.#parsed.set(path, found);
  }

  readonly #isInScope = (owner: Workspace | undefined): boolean =>
    owner !== undefined && this.#workspaces?.has(owner.path) !== false;
}

/** What `unfollowedLoadsAt` looks for, as far as the text shows it without a parser. */
const UNUSUAL_LOAD =
  /\b(?:require|import)\s*\(\s*[^\s'"`]|Actual\b|\bdefine\s*\(|=\s*require\s*[;,\n]|_require__|['"]npm:|loader[^\s'"]*!/;

function mayLoadUnfollowed(text: string, names: Set<string>): boolean {
  const isQuoted = (name: string): boolean => [...`'"\`!:`].some((before) => text.includes(before + name));
  return UNUSUAL_LOAD.test(text) && [...names].some(isQuoted);
}

export function declaredNames(project: Project): string[] {
  return allWorkspaces(project).flatMap(({ declarations }) => declarations.map(({ name }) => name));
}

/** Those of the packages that a specifier may load, by their own names or through an alias. */
function namesBehind(
  { tree }: ProjectSources,
  { path }: ProjectSource,
  specifier: string,
  { requests }: Lead,
  names: Set<string>,
): string[] {
  const written = packageNameOf(specifier);
  // An import of a workspace still counts as a use of that package if an alias leads to its source.
  const all = [
    ...requests.map(({ name }) => name),
    ...(written && tree.workspaceNamed(written, path) ? [written] : []),
  ];
  return [...new Set(all)].filter((name) => names.has(name));
}

/**
 * Warns of a file outside the workspaces that imports one of the project's packages. There is no warning if the file's
 * own manifest declares that package.
 */
function foreignWarning({ tree }: ProjectSources, file: string, named: string[]): UsageWarning[] {
  const { folder, manifest = {} } = packageScope(tree, tree.absolute(file)) ?? {};
  // The top manifest only counts where it has an install of its own.
  const own = folder === tree.root && !tree.ownerOf(file) ? [] : requirementsOf(manifest);
  const name = named.find((one) => !own.some((other) => other.name === one && other.kind !== 'peer'));
  const message = `${file} imports ${name}, but lies outside the workspaces that apm reads.`;
  return name === undefined ? [] : [{ code: 'outside-workspaces', message, file }];
}

function addFile(
  index: UsageIndex,
  { workspace: owner, path: file }: ProjectSource,
  { references, unfollowed = [], failure }: ModuleReferences,
  namesOf: (specifier: string) => string[],
): void {
  const workspace = owner?.path ?? '.';
  if (failure !== null) index.warnings.push({ code: 'parse-error', message: `Can't parse ${file}: ${failure}.`, file });
  const uses: SymbolUse[] = [];
  for (const { uses: own, ...reference } of references) {
    const { specifier } = reference;
    for (const name of namesOf(specifier)) {
      index.imports.push({ workspace, file, name, ...reference });
      for (const use of own) uses.push({ workspace, file, name, specifier, ...use });
    }
  }
  for (const load of unfollowed)
    for (const name of namesOf(load.specifier))
      uses.push({ workspace, file, name, ...load, symbol: '*', memberPath: [], isUnfollowed: true });
  for (const use of uses.sort((a, b) => a.line - b.line || a.column - b.column)) index.uses.push(use);
}

function folderWarning({ path, cause }: Project['unreadable'][number]): UsageWarning {
  return { code: 'unreadable-folder', message: `Can't list ${path}: ${cause}.`, file: path };
}
