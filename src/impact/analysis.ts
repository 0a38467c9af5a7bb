import type { Evidence } from '../evidence/evidence.ts';
import { remembered } from '../host/collections.ts';
import type { Task } from '../host/task.ts';
import type { Inventory } from '../inventory/inventory.ts';
import type { Upgrade } from '../plan/upgrade.ts';
import { type Project, ownerFinder } from '../project/project.ts';
import type { Registry } from '../registry/registry.ts';
import { scanUsage } from '../usage/scan.ts';
import type { UsageIndex } from '../usage/usage-index.ts';
import type { Change } from './change.ts';
import { coverageOf, settleUses } from './coverage.ts';
import { type Detection, joined } from './detection.ts';
import { explanationsOf } from './explanations.ts';
import type { Coverage } from './findings.schema.ts';
import { findingsOf, idOf } from './findings.ts';
import type { CompileResult, Side } from './job.ts';
import { compileJobsFor, jobsFor } from './jobs.ts';
import { type Movers, moversOf } from './movers.ts';
import { detectInNotes } from './notes/detector.ts';
import { PackageSupply } from './package-supply.ts';
import { packageRisks } from './risks/package-risks.ts';
import { skippedFiles, skippedPackages } from './skips.ts';
import { usesOf } from './uses.ts';
import type { Verdict } from './verdict.schema.ts';
import { type Grounds, verdictsOf } from './verdicts.ts';
import type { ResourceOptions } from './workers/memory.ts';
import { Pool } from './workers/pool.ts';

export interface AnalysisSettings extends ResourceOptions, Task {
  /** The one workspace in scope, or null for all. */
  workspace: string | null;
  sourceCache: boolean;
  inventory: Inventory;
}

export interface Question {
  upgrade: Upgrade;
  /** Text in place of what is on disk, by each file's path in the project. Every fault in it counts, old or new. */
  overlay?: Map<string, string>;
  /** The maintainers' notes, which may still be on their way. */
  evidence?: Promise<Evidence>;
}

export interface BuildQuestion {
  upgrade: Upgrade;
  side: Side;
  /** Text in place of what is on disk. Null hides a file. */
  overlay?: Map<string, string | null>;
  /** The files to look at even where no build reads them. */
  edited: string[];
}

export interface Answer extends Grounds {
  verdicts: Verdict[];
  coverage: Coverage;
  usage: UsageIndex;
  /** What changed, by the id of each finding. */
  changes: Map<string, Change>;
}

/**
 * Answers questions about upgrades of one install root, one at a time. It keeps its workers between them, and with
 * those the parsed files and the compiled baseline. Close it when there are no more.
 */
export class Analysis {
  readonly #project: Project;
  readonly #registry: Registry;
  readonly #settings: AnalysisSettings;
  readonly #supply: PackageSupply;
  readonly #pool: Pool;
  readonly #scans = new Map<string, Promise<UsageIndex>>();

  constructor(project: Project, registry: Registry, settings: AnalysisSettings) {
    this.#project = project;
    this.#registry = registry;
    this.#settings = settings;
    this.#supply = new PackageSupply(project, registry, settings);
    this.#pool = new Pool(project, this.#supply, settings);
  }

  /** Uses, then detectors, then changes and gaps, then findings, then one verdict for each target. */
  async ask({ upgrade, overlay = new Map(), evidence }: Question): Promise<Answer> {
    const project = this.#project;
    const { targets } = upgrade;
    const ownerOf = ownerFinder(project);
    const workspaceOf = (file: string): string => ownerOf(file)?.path ?? '.';
    const movers = moversOf(upgrade);
    const usage = await this.#scan(upgrade, movers, overlay);
    const found = usesOf(usage, upgrade, movers);

    const inputs = { project, upgrade, movers, usage, uses: found, overlay, workspace: this.#settings.workspace };
    const jobs = await jobsFor(inputs, this.#settings);
    const [ran, risks, notes] = await Promise.all([
      this.#pool.run<Detection>(jobs, { upgrade, overlay }, { work: 'detect' }),
      packageRisks(this.#registry, upgrade),
      evidence,
    ]);
    const { lost, skipped } = skippedPackages(this.#supply.missingFrom(upgrade), movers);
    const inWorkers = joined([...ran.results, { skipped: [...ran.skipped, ...skipped, ...skippedFiles(inputs)] }]);
    // A package that is absent on one side alone would look like a break, so nothing is claimed about its target.
    const proved = inWorkers.symptoms.filter(({ target }) => !lost.has(target));
    const { reaches } = inWorkers;
    const inNotes = detectInNotes(notes?.breakingNotes ?? [], { ...inputs, proved, reaches, workspaceOf });
    const detection = joined([{ ...inWorkers, symptoms: proved }, inNotes]);

    const grounds: Grounds = {
      upgrade,
      findings: findingsOf(detection.symptoms, targets, workspaceOf),
      uses: settleUses(found, detection, workspaceOf),
      skipped: detection.skipped,
      risks,
      missingNotes: notes?.gaps ?? [],
      explanations: explanationsOf(upgrade, usage),
    };
    return {
      ...grounds,
      verdicts: verdictsOf(grounds),
      coverage: coverageOf(grounds.uses, grounds.skipped, grounds.missingNotes),
      usage,
      changes: new Map(detection.symptoms.map((symptom) => [idOf(symptom), symptom.change])),
    };
  }

  /** Every error of the project's own build, on one side of an upgrade. */
  async compile({ upgrade, side, edited, overlay = new Map() }: BuildQuestion): Promise<CompileResult> {
    const jobs = compileJobsFor(this.#project, upgrade.root, overlay, edited);
    const { results, skipped } = await this.#pool.run<CompileResult>(
      jobs,
      { upgrade, overlay },
      { work: 'compile', side },
    );
    return {
      errors: results.flatMap(({ errors }) => errors),
      skipped: [
        ...skipped,
        ...results.flatMap((result) => result.skipped),
        ...skippedPackages(this.#supply.missingFrom(upgrade), {}).skipped,
      ],
    };
  }

  close(): Promise<void> {
    return this.#pool.close();
  }

  #scan(upgrade: Upgrade, movers: Movers, overlay: Map<string, string>): Promise<UsageIndex> {
    const { workspace, sourceCache, inventory, signal, onProgress } = this.#settings;
    const names = Object.keys(movers).sort();
    const workspaces = workspace === null ? upgrade.root.workspaces.map(({ path }) => path) : [workspace];
    const scan = async (): Promise<UsageIndex> => {
      const commands = await this.#supply.commandsOf(upgrade);
      const scope = { names, workspaces, inventories: [inventory], commands };
      return scanUsage(this.#project, { ...scope, signal, onProgress, sourceCache, overlay });
    };
    return overlay.size > 0 ? scan() : remembered(this.#scans, names.join(), scan);
  }
}
