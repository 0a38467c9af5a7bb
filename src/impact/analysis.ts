import type { Evidence } from '../evidence/evidence.ts';
import { remembered } from '../host/collections.ts';
import { buildIdentity } from '../host/own-version.ts';
import type { Upgrade } from '../plan/upgrade.ts';
import { type Project, ownerFinder } from '../project/project.ts';
import type { Registry } from '../registry/registry.ts';
import type { UsageIndex } from '../usage/usage-index.ts';
import type { Change } from './change.ts';
import { coverageOf, settleUses } from './coverage.ts';
import { type Detection, type Skip, hasFault, joined } from './detection.ts';
import { explanationsOf } from './explanations.ts';
import type { Coverage } from './findings.schema.ts';
import { findingsOf, idOf } from './findings.ts';
import type { CompileResult, Job, Side } from './job.ts';
import { compileJobsFor, jobsFor } from './jobs.ts';
import { baselineOf } from './mount/layout.ts';
import type { Sighting } from './mount/watched-disk.ts';
import { moversOf } from './movers.ts';
import { narrowed } from './narrowed-job.ts';
import { detectInNotes } from './notes/detector.ts';
import { PackageSupply } from './package-supply.ts';
import { withoutProvedForms } from './reconcile.ts';
import { type PackageRisk, packageRisks } from './risks/package-risks.ts';
import { skippedFiles, skippedPackages } from './skips.ts';
import { Source, type SourceSettings } from './source/source.ts';
import { storedDetections } from './stored-detections.ts';
import { usesOf } from './uses.ts';
import type { Verdict } from './verdict.schema.ts';
import { type Grounds, hasUnusedTarget, verdictsOf } from './verdicts.ts';
import { Lanes } from './workers/lanes.ts';
import type { ResourceOptions } from './workers/memory.ts';
import type { Order } from './workers/messages.ts';
import type { Ran } from './workers/pool.ts';

export interface AnalysisSettings extends ResourceOptions, SourceSettings {
  /** Many questions will come at once. Each then has one worker, and a share of the memory. */
  inLanes?: boolean;
}

export interface Question {
  upgrade: Upgrade;
  /** Text in place of what is on disk, by each file's path in the project. Null hides a file. */
  overlay?: Map<string, string | null>;
  /** The files in which every fault counts, old or new. By default, those of the overlay. */
  edited?: string[];
  /** Only these files are checked. What the answer says of any other has no worth. */
  within?: string[];
  /** Stop at the first thing that keeps the upgrade from being clear. The answer then only tells whether it is. */
  isProbe?: boolean;
  /** The maintainers' notes, which may still be on their way. */
  evidence?: Promise<Evidence>;
  /** Makes the question fail at its next step. The workers stay warm for another. */
  dropped?: AbortSignal;
}

export interface BuildQuestion {
  upgrade: Upgrade;
  side: Side;
  /** Text in place of what is on disk. Null hides a file. */
  overlay?: Map<string, string | null>;
  /** The files to look at even where no build reads them. */
  edited: string[];
  /** Only these, by path. */
  workspaces?: string[];
}

export interface Answer extends Grounds {
  verdicts: Verdict[];
  coverage: Coverage;
  usage: UsageIndex;
  /** What changed, by the id of each finding. */
  changes: Map<string, Change>;
  /** What the workers read from disk. The answer stays valid as long as none of it changes. */
  sightings: Sighting[];
}

/**
 * Answers questions about upgrades of one install root. It keeps its workers between them, and with those the parsed
 * files and the compiled baseline. What the workers find is stored. Close it when there are no more questions.
 */
export class Analysis {
  readonly #registry: Registry;
  readonly #settings: AnalysisSettings;
  readonly #supply: PackageSupply;
  readonly #lanes: Lanes;
  readonly #risks = new WeakMap<Upgrade, Promise<PackageRisk[]>>();
  #source: Source;

  constructor(project: Project, registry: Registry, settings: AnalysisSettings) {
    this.#registry = registry;
    this.#settings = settings;
    this.#supply = new PackageSupply(project, registry, settings);
    this.#lanes = new Lanes(this.#supply, settings);
    this.#source = new Source(project, settings);
  }

  /** How many questions the workers take at once. */
  get width(): number {
    return this.#lanes.width;
  }

  /** The source on disk has changed. The workers stay, with the packages that they have parsed. */
  reread(project: Project): void {
    this.#supply.forgetInstalled();
    this.#source = new Source(project, this.#settings, this.#source.generation + 1);
  }

  /** The part of an answer that needs no worker. */
  risksOf(upgrade: Upgrade): Promise<PackageRisk[]> {
    return remembered(this.#risks, upgrade, () => packageRisks(this.#registry, upgrade));
  }

  /** Lists the uses, runs the detectors, joins their symptoms into findings, and gives each target a verdict. */
  async ask(question: Question): Promise<Answer> {
    const {
      upgrade,
      overlay = new Map<string, string | null>(),
      edited = [...overlay.keys()],
      within,
      isProbe,
      evidence,
      dropped,
    } = question;
    const source = this.#source.withOverlay(overlay);
    const { project } = source;
    const { targets } = upgrade;
    const ownerOf = ownerFinder(project);
    const workspaceOf = (file: string): string => ownerOf(file)?.path ?? '.';
    const movers = moversOf(upgrade);
    const usage = await source.usageOf(Object.keys(movers).sort(), await this.#supply.commandsOf(upgrade));
    const found = usesOf(usage, upgrade, movers);

    const inputs = {
      project,
      upgrade,
      movers,
      usage,
      uses: found,
      compilerCommands: await source.compilerCommands(),
      inUse: Object.hasOwn(movers, 'typescript') ? await source.namesInUse() : undefined,
      overlay,
      edited,
      workspace: this.#settings.workspace,
    };
    const notesOn = async (detected?: Detection): Promise<Partial<Detection>> => {
      const { symptoms: proved = [], reaches = [], checked } = detected ?? {};
      return detectInNotes((await evidence)?.breakingNotes ?? [], {
        ...inputs,
        proved,
        reaches,
        checked,
        workspaceOf,
      });
    };
    const explanations = explanationsOf(upgrade, usage);
    const isAnswered =
      isProbe && (hasUnusedTarget({ upgrade, uses: found, explanations }) || hasFault(await notesOn()));
    const all = isAnswered ? [] : await jobsFor(inputs, this.#settings);
    const jobs = all.flatMap((job) => (within ? narrowed(job, within) : job));
    const [ran, risks, notes] = await Promise.all([
      this.#run<Detection>(jobs, { work: isProbe ? 'probe' : 'detect' }, upgrade, source, dropped),
      this.risksOf(upgrade),
      evidence,
    ]);
    const { lost, skipped } = skippedPackages(this.#supply.missingFrom(upgrade), movers);
    const inWorkers = joined([...ran.results, { skipped: [...ran.skipped, ...skipped, ...skippedFiles(inputs)] }]);
    // A package that could be read on only one side would look like a break, so no symptom of its target is reported.
    const detected = { ...inWorkers, symptoms: inWorkers.symptoms.filter(({ target }) => !lost.has(target)) };
    const detection = withoutProvedForms(joined([detected, await notesOn(detected)]));

    const grounds: Grounds = {
      upgrade,
      findings: findingsOf(detection.symptoms, targets, workspaceOf),
      uses: settleUses(found, detection, workspaceOf),
      skipped: detection.skipped,
      risks,
      missingNotes: notes?.gaps ?? [],
      explanations,
    };
    return {
      ...grounds,
      verdicts: verdictsOf(grounds),
      coverage: coverageOf(grounds.uses, grounds.skipped, grounds.missingNotes),
      usage,
      changes: new Map(detection.symptoms.map((symptom) => [idOf(symptom), symptom.change])),
      sightings: ran.sightings,
    };
  }

  /** Every error of the project's own build, on one side of an upgrade. */
  async compile({ upgrade, side, edited, workspaces, overlay = new Map() }: BuildQuestion): Promise<CompileResult> {
    const source = this.#source.withOverlay(overlay);
    const jobs = compileJobsFor(source.project, upgrade.root, overlay, edited).filter(
      (job) => workspaces?.includes(job.workspaces[0]) ?? true,
    );
    const { results, skipped } = await this.#run<CompileResult>(jobs, { work: 'compile', side }, upgrade, source);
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
    return this.#lanes.close();
  }

  /** A run that lacked memory or a package is not stored, since the next may have them. */
  async #run<Result extends { skipped: Skip[] }>(
    jobs: Job[],
    order: Order,
    upgrade: Upgrade,
    source: Source,
    dropped?: AbortSignal,
  ): Promise<Ran<Result>> {
    if (jobs.length === 0) return { results: [], sightings: [], skipped: [] };
    const setting = { ...source.settingOf(upgrade), dropped };
    const names = jobs.slice(0, 1).flatMap(({ movers, relays }) => Object.keys({ ...movers, ...relays }));
    // The key depends on the text alone, so a result for an edit in memory is reused once that edit is written.
    const text = await source.digestFor(order.work === 'compile' ? null : names);
    const installs = [baselineOf(upgrade).digest, setting.scene.change];
    const key = JSON.stringify([buildIdentity(), this.#settings.maxMemory, order, installs, jobs, text]);
    const stored = await storedDetections.get(key);
    if (stored && source.agreesWith(stored.sightings))
      return { results: stored.results as Result[], sightings: stored.sightings, skipped: [] };

    const { results, skipped, sightings: all } = await this.#lanes.run<Result>(jobs, setting, order);
    const sightings = source.notImplied(all);
    if (skipped.length + this.#supply.missingFrom(upgrade).length === 0)
      await storedDetections.set(key, { results, sightings });
    return { results, skipped, sightings };
  }
}
