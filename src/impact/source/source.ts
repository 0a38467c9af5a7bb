import { posix } from 'node:path';
import { remembered, sortedUnique, uniqueBy } from '../../host/collections.ts';
import { stableId } from '../../host/digest.ts';
import type { Task } from '../../host/task.ts';
import type { Inventory } from '../../inventory/inventory.ts';
import { Disk, type Overlay, withSlashes } from '../../modules/file-tree.ts';
import { isConfigFile } from '../../modules/tsconfigs.ts';
import type { Upgrade } from '../../plan/upgrade.ts';
import { whyLeftOut } from '../../project/project-files.ts';
import type { Project } from '../../project/project.ts';
import { isSourceFile } from '../../usage/analyzers.ts';
import { UsageScanner, declaredNames } from '../../usage/scan.ts';
import type { ToolingUse, UsageIndex } from '../../usage/usage-index.ts';
import { isCompilerUse } from '../build/builds.ts';
import { baselineOf, layoutChangeOf } from '../mount/layout.ts';
import { type Sighting, sightingsCheck } from '../mount/watched-disk.ts';
import type { Setting } from '../workers/pool.ts';
import { ReachingFiles } from './reaching-files.ts';

export interface SourceSettings extends Task {
  /** The one workspace in scope, or null for all. */
  workspace: string | null;
  sourceCache: boolean;
  inventory: Inventory;
}

/** The project's files at one moment, read once for all the questions about them. */
export class Source {
  readonly project: Project;
  readonly generation: number;
  readonly agreesWith: (sightings: Sighting[]) => boolean;
  readonly #settings: SourceSettings;
  readonly #overlay: Overlay;
  readonly #scanner: UsageScanner;
  readonly #scans = new Map<string, Promise<UsageIndex>>();
  readonly #listed = new Map<string, boolean>();
  #compilerCommands: Promise<ToolingUse[]> | undefined;
  #reaching: ReachingFiles | undefined;

  constructor(
    project: Project,
    settings: SourceSettings,
    generation: number = 0,
    overlay?: Map<string, string | null>,
  ) {
    const { workspace, sourceCache, inventory, signal, onProgress } = settings;
    const workspaces = workspace === null ? inventory.root.workspaces.map(({ path }) => path) : [workspace];
    this.project = project;
    this.generation = generation;
    this.#settings = settings;
    this.#overlay = Object.fromEntries([...(overlay ?? [])].map(([path, text]) => [this.#absolute(path), text]));
    this.#scanner = new UsageScanner(project, {
      workspaces,
      inventories: [inventory],
      signal,
      onProgress,
      sourceCache,
      overlay,
    });
    this.agreesWith = sightingsCheck(new Disk(this.#overlay));
  }

  withOverlay(overlay: Map<string, string | null>): Source {
    return overlay.size === 0 ? this : new Source(this.project, this.#settings, this.generation, overlay);
  }

  usageOf(names: string[], commands: Map<string, string[]>): Promise<UsageIndex> {
    const key = JSON.stringify([names, [...commands].sort()]);
    return remembered(this.#scans, key, () => this.#scanner.scan({ names, commands }));
  }

  async namesInUse(): Promise<string[]> {
    const { imports, tooling } = await this.usageOf(declaredNames(this.project), new Map());
    return sortedUnique([...imports, ...tooling].map(({ name }) => name));
  }

  compilerCommands(): Promise<ToolingUse[]> {
    return (this.#compilerCommands ??= this.project.files.some(isConfigFile)
      ? this.#scanner.commandsOf('typescript').then((uses) => uses.filter(isCompilerUse))
      : Promise.resolve([]));
  }

  settingOf(upgrade: Upgrade): Setting {
    const { layout, digest } = baselineOf(upgrade);
    const id = stableId(digest, this.generation, JSON.stringify(this.#overlay));
    const baseline = { layout, overlay: this.#overlay, generation: this.generation, id };
    return { project: this.project, upgrade, scene: { baseline, change: layoutChangeOf(upgrade) } };
  }

  /**
   * A digest of the names of all source files, and of the text of those that lead to these packages. With null, it
   * covers the text of all.
   */
  async digestFor(names: string[] | null): Promise<string> {
    const all = await this.#scanner.sources();
    const texts = names
      ? [(this.#reaching ??= new ReachingFiles(all, (path) => this.#absolute(path))).digestFor(names)]
      : all.map(({ path, text }) => stableId(path, text)).sort();
    const listed = new Set([...this.project.files.map((path) => this.#absolute(path)), ...Object.keys(this.#overlay)]);
    const present = [...listed].filter((path) => isSourceFile(path) && this.#overlay[path] !== null);
    return stableId(texts.join(), present.sort().join('\0'));
  }

  /** Most sightings only ask whether a source file is there, which `digestFor` already covers. */
  notImplied(sightings: Sighting[]): Sighting[] {
    const inside = `${withSlashes(this.project.directory)}/`;
    const isListed = (path: string): boolean =>
      remembered(
        this.#listed,
        path,
        () =>
          path.startsWith(inside) && isSourceFile(path) && !whyLeftOut(this.project.leftOut, path.slice(inside.length)),
      );
    return uniqueBy(
      sightings.filter(([look, path]) => look === 'read' || !isListed(path)),
      String,
    );
  }

  #absolute(path: string): string {
    return posix.join(withSlashes(this.project.directory), path);
  }
}
