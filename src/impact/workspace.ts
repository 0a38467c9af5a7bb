import { posix } from 'node:path';
import { typesPackageOf } from '../candidates/flags.ts';
import type { Program } from '@babel/types';
import { remembered } from '../host/collections.ts';
import { type Script, cleanTreeOf } from '../usage/syntax/parse.ts';
import type { Site } from './findings.schema.ts';
import type { Job, Sides, Step } from './job.ts';
import { placeInMarkup } from './markup/component.ts';
import type { MountedPackage } from './mount/layout.ts';
import type { Mount } from './mount/mount.ts';
import { type Mover, moverNamed } from './movers.ts';
import { type Imports, scanImports } from './source/affected-files.ts';
import { Configs } from './source/configs.ts';
import { parseLazily } from './symbolic/lazy-parse.ts';
import type { Compiler } from './types/compiler.ts';
import type { Downloads, Import } from './types/foreseen-files.ts';

export interface WorkspaceInputs extends Downloads {
  job: Job;
  /** The work may stop at the first thing that keeps the upgrade from being clear. */
  isProbe: boolean;
  mounts: Sides<Mount>;
  compiler: Compiler;
  /** The syntax trees that earlier jobs made. */
  trees: Map<string, Program | null>;
  /** Today's install, with the new version of these packages alone. */
  mountWith(names: string[]): Mount;
  /** Hears of each file that is parsed. */
  onLoad(path: string, bytes: number): void;
  onStep(step: Step): void;
  /** The packages that the mounts were asked for so far and could not get, by label. */
  missing: Map<string, MountedPackage>;
}

/** What a detector works on: the files of a job's workspaces, how they are built, and the two installs. */
export class Workspace {
  readonly job: Job;
  readonly isProbe: boolean;
  readonly mounts: Sides<Mount>;
  readonly compiler: Compiler;
  readonly configs: Configs;
  readonly imports: Imports;
  readonly onLoad: WorkspaceInputs['onLoad'];
  readonly onStep: WorkspaceInputs['onStep'];
  readonly prefetch: WorkspaceInputs['prefetch'];
  readonly isAvailable: WorkspaceInputs['isAvailable'];
  /** Files that import nothing that moves, and see the globals of something that does. */
  readonly reachedByGlobals = new Map<string, Mover>();
  readonly missing: WorkspaceInputs['missing'];
  /** For each missing package that a compilation met, whether the result depends on it. */
  readonly dependsOnMissing = new Map<string, boolean>();
  readonly #mountWith: WorkspaceInputs['mountWith'];
  readonly #trees: WorkspaceInputs['trees'];
  readonly #lineStarts = new Map<string, number[]>();

  constructor({
    job,
    isProbe,
    mounts,
    compiler,
    trees,
    mountWith,
    onLoad,
    onStep,
    prefetch,
    isAvailable,
    missing,
  }: WorkspaceInputs) {
    this.isProbe = isProbe;
    this.#mountWith = mountWith;
    this.missing = missing;
    this.job = job;
    this.mounts = mounts;
    this.onLoad = onLoad;
    this.onStep = onStep;
    this.isAvailable = isAvailable;
    this.prefetch = prefetch;
    this.compiler = compiler;
    this.#trees = trees;
    this.configs = new Configs(mounts, compiler, job);
    this.imports = scanImports(job, this.configs);
  }

  moverOf(packageName: string | null | undefined): Mover | undefined {
    return moverNamed(this.job.movers, packageName);
  }

  /** The targets behind these packages, and then those that reach the file. With `orAny`, all others follow. */
  suspectsFor(file: string, packages: string[] = [], orAny: boolean = false): string[] {
    const movers = [
      ...[...packages, ...(this.imports.packages.get(file) ?? [])].map((name) => this.moverOf(name)),
      this.imports.affected.get(file),
      this.reachedByGlobals.get(file),
    ].filter((mover) => mover !== undefined);
    const all = orAny || movers.length === 0 ? [...movers, ...Object.values(this.job.movers)] : movers;
    return [...new Set(all.map(({ target }) => target))];
  }

  mountWithOnly(targets: string[]): Mount {
    const own = Object.entries(this.job.movers).filter(
      ([, mover]) => targets.includes(mover.target) && mover.relation !== 'above',
    );
    return this.#mountWith(own.map(([name]) => name));
  }

  /** Edited text has never run with the old version, so a fault in it counts even if the old version has it too. */
  isEdited(path: string): boolean {
    return this.job.edited.includes(path);
  }

  /**
   * Forgets the missing packages that no compilation needs. Call it after compiling. A package that another detector
   * then asks for is missing again.
   */
  forgetNeedless(): void {
    for (const [label, { name }] of this.missing)
      if (!this.moverOf(name) && this.dependsOnMissing.get(label) === false) this.missing.delete(label);
  }

  prefetchImportsOf(sources: string[]): void {
    const files = this.withImported(sources);
    for (const side of ['before', 'after'] as const) {
      const importedBy = (file: string): MountedPackage[] =>
        (this.imports.packages.get(file) ?? [])
          .flatMap((name) => [name, typesPackageOf(name)])
          .flatMap((name) => this.mounts[side].packageSeenFrom(posix.dirname(file), name) ?? []);
      this.prefetch([...new Set(files.flatMap(importedBy))]);
    }
  }

  /** These files, and all of the project's that they lead to. */
  withImported(sources: string[]): string[] {
    const files = new Set(sources);
    for (const file of files) for (const imported of this.imports.files.get(file) ?? []) files.add(imported);
    return [...files];
  }

  /** What some files ask of packages, themselves or through other files of the project. */
  requestsBelow(sources: string[]): Import[] {
    return this.withImported(sources).flatMap((file) =>
      (this.configs.leads.get(file) ?? []).flatMap(({ requests }) =>
        requests.map(({ specifier }): Import => [file, specifier]),
      ),
    );
  }

  /** The syntax tree of a package's file. The body of a function may be empty until `bodyOf` is asked for it. */
  treeOf(text: string): Program | null {
    return remembered(
      this.#trees,
      text,
      () => parseLazily(text) ?? cleanTreeOf({ code: text, dialect: 'js', markup: [] }),
    );
  }

  /** The whole tree of a script of the project. Two files never share one. */
  treeOfOwn(path: string, script: Script): Program | null {
    return remembered(this.#trees, `${path}\0${script.code}`, () => cleanTreeOf(script));
  }

  pathOf(projectFile: string): string {
    return posix.join(this.job.project, projectFile);
  }

  /** The positions are the compiler's, which for a component's markup lie past the end of the file. */
  siteAt(path: string, from: number, to?: number): Site {
    const inMarkup = placeInMarkup(this.mounts.before, path, from, to);
    const [start, end] = inMarkup ?? [from, to];
    const starts = this.#lineStartsOf(path);
    const [line, column] = positionIn(starts, start);
    const [endLine, endColumn] = end === undefined ? [] : positionIn(starts, end);
    return {
      file: posix.relative(this.job.project, path),
      line,
      column,
      endLine,
      endColumn,
      via: inMarkup ? 'template' : 'import',
    };
  }

  positionOf({ file, line, column }: Site): number {
    return (this.#lineStartsOf(this.pathOf(file))[line - 1] ?? 0) + column - 1;
  }

  #lineStartsOf(path: string): number[] {
    return remembered(this.#lineStarts, path, () => {
      const breaks = (this.mounts.before.read(path) ?? '').matchAll(/\r\n?|[\n\u2028\u2029]/g);
      return [0, ...[...breaks].map((match) => match.index + match[0].length)];
    });
  }
}

function positionIn(lineStarts: number[], offset: number): [line: number, column: number] {
  const index = lineStarts.findLastIndex((start) => start <= offset);
  return [index + 1, offset - (lineStarts[index] ?? 0) + 1];
}
