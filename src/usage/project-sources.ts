import { closeSync, openSync, readSync, statSync } from 'node:fs';
import { join, posix } from 'node:path';
import { sortedUnique } from '../host/collections.ts';
import { ApmError } from '../host/errors.ts';
import { type TextFile, readTextFile } from '../host/files.ts';
import { LIMITS } from '../host/limits.ts';
import type { Task } from '../host/task.ts';
import { forEachInSlices } from '../host/time-slices.ts';
import { ProjectModules } from '../modules/project-modules.ts';
import { ProjectTree } from '../modules/project-tree.ts';
import { type Lead, filesAt } from '../modules/resolve.ts';
import { BUNDLER } from '../modules/rules.ts';
import type { Workspace } from '../project/install-root.ts';
import { unlistedFiles, whyLeftOut } from '../project/project-files.ts';
import { type Project, allWorkspaces } from '../project/project.ts';
import { hasNodeShebang, isScript, isSourceFile } from './analyzers.ts';
import { isBundle, looksCompiled } from './build-output.ts';
import { pathsRunBy } from './run-files.ts';
import type { UsageWarning } from './usage-index.ts';

export interface ProjectSource extends TextFile {
  /** The deepest workspace that holds it, or for a foreign file the one that imports it. */
  workspace: Workspace | undefined;
  /** Where each string in it leads that could be a specifier. The files have absolute paths. */
  leads: Map<string, Lead>;
  /** `unlisted`: in a place that the project's listing leaves out. `foreign`: in no workspace of its importer's root. */
  place: 'listed' | 'unlisted' | 'foreign';
  /** Why it is not to be parsed. Its text is then only good for a search, and empty if it can't be opened. */
  problem?: UsageWarning;
}

interface Options {
  /** Text in place of what is on disk, by project path. It can add a file, and null hides one. */
  overlay?: ReadonlyMap<string, string | null>;
  /** Nothing outside the project's folder is read. */
  staysInside?: boolean;
}

const FIRST_LINE_BYTES = 256;

/** The code that the project keeps, runs or imports, wherever it lies. Build output that git does not track stays out. */
export class ProjectSources {
  /** Every file that the project keeps, of any kind. */
  readonly files: string[];
  readonly tree: ProjectTree;
  readonly modules: ProjectModules;
  readonly #project: Project;
  readonly #options: Options;
  readonly #tracked: Set<string>;

  constructor(project: Project, options: Options = {}) {
    const { overlay = new Map<string, string | null>(), staysInside = false } = options;
    const { tracked, undecided } = unlistedFiles(project.directory, project.leftOut);
    const all = sortedUnique([...project.files, ...tracked, ...undecided, ...overlay.keys()]);
    this.files = all.filter((file) => overlay.get(file) !== null);
    this.tree = new ProjectTree(project, this.files, overlay);
    this.modules = new ProjectModules(this.tree, this.files, staysInside);
    this.#project = project;
    this.#options = options;
    this.#tracked = new Set(tracked);
  }

  /** Hands `take` each source of the workspaces in scope, and then the others that they lead to. */
  async read(
    isInScope: (workspace: Workspace | undefined) => boolean,
    task: Task,
    take: (source: ProjectSource) => void,
  ): Promise<void> {
    const { tree } = this;
    const opened = new Map<string, Omit<ProjectSource, 'leads' | 'text'>>();
    const starts = this.#starts(isInScope);
    const open = (file: string, importer?: string): string | undefined => {
      const path = tree.relative(file);
      const owner = tree.ownerOf(path);
      const from = importer === undefined ? (starts.get(file) ?? owner) : opened.get(importer)?.workspace;
      const isForeign = !isInScope(owner) && (!owner || this.#rootOf(owner) !== this.#rootOf(from));
      if ((!isInScope(owner) && !isForeign) || (this.#options.staysInside && path.startsWith('../'))) return undefined;
      const read = this.#open(path);
      const place = isForeign ? 'foreign' : read?.isUnlisted ? 'unlisted' : 'listed';
      if (read) opened.set(file, { path, workspace: isForeign ? from : owner, place, problem: read.problem });
      return read?.text;
    };
    await forEachInSlices(this.modules.graph.walk(starts.keys(), open), task, ({ file, text, leads }) => {
      const source = opened.get(file);
      if (source) take({ ...source, text, leads });
    });
  }

  /**
   * The files to start from, by absolute path. A file that a manifest runs belongs to that manifest's workspace, and a
   * linked file to that of the link.
   */
  #starts(isInScope: (workspace: Workspace | undefined) => boolean): Map<string, Workspace | undefined> {
    const { tree } = this;
    const links = Object.entries(this.#project.leftOut).flatMap(([path, why]) =>
      why === 'link' && tree.kindOf(tree.absolute(path)) === 'file' ? path : [],
    );
    const isCode = (path: string): boolean =>
      isSourceFile(path) || (!posix.extname(path) && hasNodeShebang(this.#head(path, FIRST_LINE_BYTES)));
    const starts = new Map<string, Workspace | undefined>();
    for (const path of [...this.files, ...links]) {
      const owner = tree.ownerOf(path);
      if (isInScope(owner) && isCode(path)) starts.set(tree.realpath(tree.absolute(path)), owner);
    }
    for (const workspace of allWorkspaces(this.#project).filter(isInScope)) {
      const files = pathsRunBy(workspace).flatMap((path) => filesAt(tree, tree.absolute(path), BUNDLER));
      for (const file of files) starts.set(tree.realpath(file), workspace);
    }
    return starts;
  }

  #open(path: string): { text: string; isUnlisted: boolean; problem?: UsageWarning } | undefined {
    if (!isSourceFile(path) && !isScript(path, this.#head(path, FIRST_LINE_BYTES))) return undefined;
    const why = whyLeftOut(this.#project.leftOut, path);
    const isUntracked = why !== undefined && !this.#tracked.has(path);
    if (why === 'installed' || (isUntracked && why === 'cache')) return undefined;
    const { text, problem } = this.#textOf(path);
    if (text === undefined || (isUntracked && this.#isOutput(path, text, why === 'output'))) return undefined;
    if (why === undefined || problem || !isBundle(path, text)) return { text, isUnlisted: why !== undefined, problem };
    const message = `${path} is a bundle, which apm does not read.`;
    return { text, isUnlisted: true, problem: { code: 'bundle', message, file: path } };
  }

  /**
   * Whether an untracked file is build output. A matching name is not enough, because hand-written scripts in `build`
   * may be named like source files.
   */
  #isOutput(path: string, text: string, isInOutputFolder: boolean): boolean {
    const { tree } = this;
    const [file, home] = [tree.absolute(path), tree.absolute(tree.ownerOf(path)?.path ?? '.')];
    if (posix.dirname(tree.sources.builtFrom(home, file) ?? '') === posix.dirname(file)) return true;
    if (!isInOutputFolder && !tree.sources.isInOutput(home, file.slice(home.length + 1).split('/'))) return false;
    const companions = [`${file}.map`, file.replace(/\.([cm]?)js$/, '.d.$1ts')].filter((other) => other !== file);
    return looksCompiled(path, text) || companions.some((other) => tree.kindOf(other) === 'file');
  }

  #textOf(path: string): { text?: string; problem?: UsageWarning } {
    const edited = this.#options.overlay?.get(path);
    try {
      return { text: edited ?? readTextFile(this.#project.directory, path, LIMITS.sourceBytes)?.text };
    } catch (error) {
      if (!(error instanceof ApmError)) throw error;
      // Specifiers are ASCII, so in UTF-16 only zeros stand between their letters.
      const text = this.#head(path, LIMITS.documentBytes).replaceAll('\0', '');
      return { text, problem: { code: error.code, message: error.message, file: path } };
    }
  }

  /** The first bytes, whatever their encoding. Empty where the file can't be opened. */
  #head(path: string, bytes: number): string {
    const edited = this.#options.overlay?.get(path);
    if (edited) return edited;
    if (this.tree.kindOf(this.tree.absolute(path)) !== 'file') return '';
    try {
      const file = join(this.#project.directory, path);
      const buffer = Buffer.allocUnsafe(Math.min(bytes, statSync(file).size));
      const descriptor = openSync(file, 'r');
      const length = readSync(descriptor, buffer);
      closeSync(descriptor);
      return buffer.toString('utf8', 0, length);
    } catch {
      return '';
    }
  }

  #rootOf(workspace: Workspace | undefined): string | undefined {
    return this.#project.roots.find(({ workspaces }) => workspace && workspaces.includes(workspace))?.path;
  }
}
