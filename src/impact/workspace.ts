import { posix } from 'node:path';
import { remembered } from '../host/collections.ts';
import type { Site } from './findings.schema.ts';
import type { Job, Side, Sides } from './job.ts';
import type { MountedPackage } from './mount/layout.ts';
import type { Mount } from './mount/mount.ts';
import { type Mover, moverNamed } from './movers.ts';
import { type Imports, scanImports } from './source/affected-files.ts';
import { Configs } from './source/configs.ts';
import type { Compiler } from './types/compiler.ts';

export interface WorkspaceInputs {
  job: Job;
  mounts: Sides<Mount>;
  compiler: Compiler;
  /** Hears of each file that is parsed. */
  onLoad(path: string, bytes: number): void;
  /** Starts downloads that would otherwise wait for each other. */
  prefetch(side: Side, packages: MountedPackage[]): void;
}

/** A job's workspaces as both analyses see it: their files, how they are built, and what moves under them. */
export class Workspace {
  readonly job: Job;
  readonly mounts: Sides<Mount>;
  readonly compiler: Compiler;
  readonly configs: Configs;
  readonly imports: Imports;
  readonly onLoad: WorkspaceInputs['onLoad'];
  readonly prefetch: WorkspaceInputs['prefetch'];
  /** Files that import nothing that moves, and see the globals of something that does. */
  readonly reachedByGlobals = new Map<string, Mover>();
  readonly #lineStarts = new Map<string, number[]>();

  constructor({ job, mounts, compiler, onLoad, prefetch }: WorkspaceInputs) {
    this.job = job;
    this.mounts = mounts;
    this.onLoad = onLoad;
    this.prefetch = prefetch;
    this.compiler = compiler;
    this.configs = new Configs(mounts.before, compiler, job);
    this.imports = scanImports(job, this.configs);
  }

  moverOf(packageName: string | null | undefined): Mover | undefined {
    return moverNamed(this.job.movers, packageName);
  }

  /** The target behind the first of these packages that moves, or else the one that reaches the file. */
  targetBehind(file: string, packages: string[]): string {
    const movers = [
      ...packages.map((name) => this.moverOf(name)),
      this.imports.affected.get(file),
      this.reachedByGlobals.get(file),
      ...Object.values(this.job.movers),
    ];
    return movers.find((mover) => mover !== undefined)?.target ?? '';
  }

  /** Edited text has never worked with the old version, so the baseline excuses nothing in it. */
  isEdited(path: string): boolean {
    return Object.hasOwn(this.job.overlay, path);
  }

  /** Such as `routekit 7.1.0`. */
  labelOf(target: string): string {
    return `${target} ${this.job.versions[target] ?? ''}`.trim();
  }

  prefetchImportsOf(sources: string[]): void {
    const files = new Set(sources);
    for (const file of files) for (const imported of this.imports.files.get(file) ?? []) files.add(imported);
    for (const side of ['before', 'after'] as const) {
      const importedBy = (file: string): MountedPackage[] =>
        (this.imports.packages.get(file) ?? [])
          .flatMap((name) => [name, `@types/${name}`])
          .flatMap((name) => this.mounts[side].packageSeenFrom(posix.dirname(file), name) ?? []);
      this.prefetch(side, [...new Set([...files].flatMap(importedBy))]);
    }
  }

  pathOf(projectFile: string): string {
    return posix.join(this.job.project, projectFile);
  }

  siteAt(path: string, position: number): Site {
    const starts = this.#lineStartsOf(path);
    const index = starts.findLastIndex((start) => start <= position);
    return {
      file: posix.relative(this.job.project, path),
      line: index + 1,
      column: position - (starts[index] ?? 0) + 1,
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
