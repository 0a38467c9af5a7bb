import { sortedBy } from '../host/collections.ts';
import type { TextFile } from '../host/files.ts';
import type { Task } from '../host/task.ts';
import { forEachInSlices } from '../host/time-slices.ts';
import type { Inventory } from '../inventory/inventory.ts';
import type { Workspace } from '../project/install-root.ts';
import { type Project, allWorkspaces, ownerFinder } from '../project/project.ts';
import { analyseFiles } from './analyse-files.ts';
import { isSourceFile } from './analyzers.ts';
import { type ModuleReferences, packageNameOf } from './module-references.ts';
import { quotedSpecifiers, readSources } from './read-sources.ts';
import { analyseWithCache } from './source-cache.ts';
import { findToolingUses } from './tooling.ts';
import type { SymbolUse, UsageIndex, UsageWarning } from './usage-index.ts';

export interface ScanOptions extends Task {
  /** Only these packages. By default, every name that a workspace declares. */
  names?: string[];
  /** Only the files that these workspaces own. */
  workspaces?: string[];
  /** Their locks say which package a script's command belongs to. */
  inventories?: Inventory[];
  /** Each package's real commands, which beat the locks and all guessing. An empty list means that it has none. */
  commands?: ReadonlyMap<string, string[]>;
  /** Text to read in place of what is on disk, by the file's path. */
  overlay?: ReadonlyMap<string, string>;
  sourceCache?: boolean;
}

/** Where the project's source, scripts and config use its dependencies. Only files that name one are parsed. */
export async function scanUsage(project: Project, options: ScanOptions = {}): Promise<UsageIndex> {
  const names = new Set(options.names ?? declaredNames(project));
  const ownerOf = scopedOwnerFinder(project, options.workspaces);
  const owned = names.size === 0 ? [] : sortedBy(project.files.filter(ownerOf), (file) => file);

  const sources: TextFile[] = [];
  const unread = await readSources(project.directory, owned.filter(isSourceFile), options, ({ path, text: saved }) => {
    const text = options.overlay?.get(path) ?? saved;
    if (namesAny(text, names)) sources.push({ path, text });
  });
  const [analysed, tooling] = await Promise.all([
    options.sourceCache ? analyseWithCache(project, sources, options) : analyseFiles(sources, options),
    findToolingUses({ project, files: owned, names, ownerOf }, options),
  ]);

  const index: UsageIndex = { imports: [], uses: [], tooling, warnings: [] };
  await forEachInSlices(sources, options, ({ path }) => {
    const [found, owner] = [analysed.get(path), ownerOf(path)];
    if (found && owner) addFile(index, { workspace: owner.path, file: path }, found, names);
  });
  const unlisted = project.unreadable.filter(({ path }) => ownerOf(`${path}/*`)).map(folderWarning);
  return { ...index, warnings: sortedBy([...index.warnings, ...unread, ...unlisted], ({ file }) => file) };
}

export function declaredNames(project: Project): string[] {
  return allWorkspaces(project).flatMap(({ declarations }) => declarations.map(({ name }) => name));
}

function scopedOwnerFinder(project: Project, workspaces?: string[]): (file: string) => Workspace | undefined {
  const ownerOf = ownerFinder(project);
  const inScope = workspaces && new Set(workspaces);
  return (file) => {
    const owner = ownerOf(file);
    return owner && inScope?.has(owner.path) !== false ? owner : undefined;
  };
}

function namesAny(text: string, names: Set<string>): boolean {
  for (const specifier of quotedSpecifiers(text)) if (names.has(packageNameOf(specifier) ?? '')) return true;
  return false;
}

function addFile(
  index: UsageIndex,
  { workspace, file }: { workspace: string; file: string },
  { references, failure }: ModuleReferences,
  names: Set<string>,
): void {
  if (failure !== null) index.warnings.push({ code: 'parse-error', message: `Can't parse ${file}: ${failure}.`, file });
  const uses: SymbolUse[] = [];
  for (const { uses: own, ...reference } of references) {
    const { specifier } = reference;
    const name = packageNameOf(specifier);
    if (name === null || !names.has(name)) continue;
    index.imports.push({ workspace, file, name, ...reference });
    for (const use of own) uses.push({ workspace, file, name, specifier, ...use });
  }
  for (const use of uses.sort((a, b) => a.line - b.line || a.column - b.column)) index.uses.push(use);
}

function folderWarning({ path, cause }: Project['unreadable'][number]): UsageWarning {
  return { code: 'unreadable-folder', message: `Can't list ${path}: ${cause}.`, file: path };
}
