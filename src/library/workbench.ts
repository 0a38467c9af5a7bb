import pLimit from 'p-limit';
import { changesSincePlanning } from '../apply/admission/staleness.ts';
import { editOfferOf, separableEdits } from '../apply/edits/choice.ts';
import type { EditOffer, FixSummary } from '../apply/fix/fix.schema.ts';
import { editsNothing } from '../apply/fix/lost-packages.ts';
import { type Work, workOn } from '../apply/fix/work.ts';
import { editsSince } from '../branch/source-edits.ts';
import { remembered, sortedBy } from '../host/collections.ts';
import { changedBetween, stampsOf } from '../host/stamps.ts';
import type { Analysis, Answer } from '../impact/analysis.ts';
import type { Finding } from '../impact/findings.schema.ts';
import { validateResources } from '../impact/workers/memory.ts';
import { plannedFiles } from '../plan-file/plan-document.ts';
import type { Plan } from '../plan-file/plan.schema.ts';
import { NO_REPAIRS, type PlannedEdit } from '../plan-file/repairs.schema.ts';
import { hasRepairs, suppliedBy, withPlannedRepairs } from '../plan-file/repairs.ts';
import { withCheck } from '../plan-file/review.ts';
import { compiledFiles, readSourceCopy } from '../plan-file/source-copy.ts';
import { watchedFiles } from '../project/project-files.ts';
import { readableText } from '../project/readable-text.ts';
import { rewritesOf } from './added-packages.ts';
import { openAnalysis } from './analysis.ts';
import { type AnalysisOptions, checkUpgrade, checkReportOf } from './check.ts';
import { type Context, openContext, rootAt } from './context.ts';
import { previewed } from './fix.ts';
import { type RepairDraft, draftRepairs, unedited } from './repair-draft.ts';
import { type FoundRepairs, type RepairOptions, Repairer, repairSubjectOf } from './repairer.ts';

export type WorkbenchOptions = RepairOptions & Omit<AnalysisOptions, 'overlay'>;

/** What is known about the source between two edits. */
interface Reading {
  repairer: Repairer;
  stamps: Map<string, string>;
  /** By the packages that the plan adds. */
  answers: Map<string, Promise<Answer>>;
  found?: Promise<FoundRepairs>;
  /** Its promises may hold a failure, so the next call starts afresh. */
  hasFailed?: boolean;
}

/**
 * A ready plan's findings and edits, for someone who is working on the source. Each call takes the source as it is at
 * that moment, and one analysis serves them all. It writes nothing. Close it when the work is done.
 */
export class Workbench {
  readonly #opened: Plan;
  readonly #options: WorkbenchOptions;
  readonly #analysis: Analysis;
  readonly #firstTexts: Map<string, string>;
  #reading: Reading;
  /** The findings in the source as it was before any edit. */
  #knownFindings: Finding[];
  readonly #queue = pLimit(1);

  static async open(plan: Plan, options: WorkbenchOptions = {}): Promise<Workbench> {
    validateResources(options);
    const context = await openContext({ ...options, workspace: undefined });
    const analysis = await openAnalysis(context, rootAt(context, plan.root), options);
    return new Workbench(plan, options, analysis, await read(context, plan, analysis, options));
  }

  private constructor(plan: Plan, options: WorkbenchOptions, analysis: Analysis, reading: Reading) {
    this.#opened = plan;
    this.#options = options;
    this.#analysis = analysis;
    this.#reading = reading;
    this.#knownFindings = plan.review.findings;
    const { project } = reading.repairer.subject.context;
    this.#firstTexts = readSourceCopy(plan, project) ?? compiledFiles(project);
  }

  /** Does what `checkPlan` does, and leaves the analysis warm for the checks that follow. */
  check(plan: Plan): Promise<Plan> {
    return this.#inTurn(async ({ repairer }) => {
      const { context, upgrade } = repairer.subject;
      const report = await checkUpgrade(context, upgrade, this.#options, this.#analysis);
      if (editsSince(this.#firstTexts, context.project).size === 0) this.#knownFindings = report.findings;
      return withCheck(plan, report, context.project);
    });
  }

  /** The edits that can be taken, and what there is to know about each finding. Both are of the unedited source. */
  offers(): Promise<{ edits: EditOffer[]; work: Work[] }> {
    return this.#inTurn(async (reading) => {
      const found = await this.#found(reading);
      const findings = found.first.findings.filter(({ impacted }) => impacted);
      return {
        edits: found.repairs.map((repair) => editOfferOf(repair, found)),
        work: await workOn(findings, found.first, found.clues),
      };
    });
  }

  /** The plan with exactly the edits of these ids: those on offer, and those that it has already. */
  withEdits(plan: Plan, ids: string[]): Promise<Plan> {
    return this.#inTurn(async (reading) => {
      const next = await this.#withEdits(reading, plan, ids);
      return String(suppliedBy(next)) === String(suppliedBy(plan)) ? next : this.#reviewed(reading, next);
    });
  }

  /** The plan with the findings of the source as it is now. Marks stay, and so do the edits that still fit. */
  recheck(plan: Plan): Promise<{ plan: Plan; dropped: PlannedEdit[] }> {
    return this.#inTurn(async (reading) => {
      const { edits } = plan.repairs;
      const next = await this.#withEdits(
        reading,
        plan,
        edits.map(({ id }) => id),
      );
      const dropped = edits.filter(({ id }) => !next.repairs.edits.some((edit) => edit.id === id));
      return { plan: await this.#reviewed(reading, next), dropped };
    });
  }

  /** What `fix --dry-run` prints. Without `findsEdits` it only judges the source as it is, which is quicker. */
  summary({ findsEdits }: { findsEdits: boolean }): Promise<FixSummary> {
    return this.#inTurn(async (reading) => {
      const { repairer } = reading;
      const draft = await (findsEdits ? draftRepairs(repairer, {}) : this.#unedited(reading));
      return previewed(draft, [await repairer.judge(draft.plan, draft.answer)], repairer.subject);
    });
  }

  close(): Promise<void> {
    return this.#analysis.close();
  }

  #inTurn<T>(work: (reading: Reading) => Promise<T>): Promise<T> {
    return this.#queue(async () => {
      const context = await openContext({ ...this.#options, workspace: undefined });
      const { project } = context;
      const { stamps, hasFailed } = this.#reading;
      if (hasFailed || changedBetween(stamps, stampsOf(project.directory, watchedFiles(project))).length > 0) {
        this.#reading = await read(context, this.#opened, this.#analysis, this.#options, this.#reading);
        this.#analysis.reread(context.project);
      }
      return work(this.#reading).catch((error: unknown) => {
        this.#reading.hasFailed = true;
        throw error;
      });
    });
  }

  #found(reading: Reading): Promise<FoundRepairs> {
    const { repairer } = reading;
    const bare = withPlannedRepairs(repairer.subject.plan, NO_REPAIRS);
    return (reading.found ??= this.#answer(reading).then((answer) => repairer.find(bare, answer)));
  }

  /** One question is enough if the edited files have no new finding even when every fault counts. */
  #answer(reading: Reading, plan: Plan = reading.repairer.unrepaired): Promise<Answer> {
    const { repairer, answers } = reading;
    return remembered(answers, JSON.stringify(plan.repairs.packages), async () => {
      const edits = editsSince(this.#firstTexts, repairer.subject.context.project);
      const strict = await repairer.ask(plan, new Map(), [...edits.keys()]);
      const isNew = ({ id, sites }: Finding): boolean =>
        sites.some(({ file }) => edits.has(file)) && !this.#knownFindings.some((known) => known.id === id);
      return strict.findings.some(isNew) ? repairer.askAfterEdits(plan, edits) : strict;
    });
  }

  async #reviewed(reading: Reading, plan: Plan): Promise<Plan> {
    const { repairer } = reading;
    const { context, upgrade } = repairer.subject;
    const answer = await repairer.askForReview(plan, (one) => this.#answer(reading, one));
    const report = await checkReportOf(context, upgrade, { answer, evidence: await repairer.evidence }, this.#options);
    return withCheck(plan, report, context.project);
  }

  /** No edit of source brings a missing package, so the source is judged with those that `fix` adds. */
  async #unedited(reading: Reading): Promise<RepairDraft> {
    const { repairer } = reading;
    const { plan } = await repairer.supply(repairer.unrepaired, await this.#answer(reading));
    return unedited(repairer, plan, await this.#answer(reading, plan));
  }

  async #withEdits(reading: Reading, plan: Plan, ids: string[]): Promise<Plan> {
    const { repairer } = reading;
    const own = { review: plan.review, warnings: plan.warnings };
    if (ids.length === 0 && repairer.subject.plan.repairs.packages.length === 0)
      return { ...repairer.subject.plan, ...own };
    const found = await this.#found(reading);
    const offered = found.repairs.filter(({ id }) => ids.includes(id));
    const isIntact = (path: string): boolean =>
      !offered.some((one) => one.file === path && !editsNothing(one)) &&
      (plan.repairs.files.find((file) => file.path === path)?.before ?? '') ===
        readableText(repairer.subject.context.project, path);
    const others = separableEdits(
      plan.repairs,
      ({ id, files }) => ids.includes(id) && !offered.some((one) => one.id === id) && files.every(isIntact),
    );
    return { ...(await repairer.planWith({ ...found, plan: withPlannedRepairs(found.plan, others) }, ids)), ...own };
  }
}

/** Gives a plan of some of the targets of `whole` the edits that those targets need. */
export async function withEditsFrom(plan: Plan, whole: Plan, options: WorkbenchOptions = {}): Promise<Plan> {
  if (!hasRepairs(whole) || plan.status !== 'ready') return plan;
  const stays = (name: string): boolean => plan.targets.some((target) => target.name === name);
  const wanted = whole.repairs.edits.filter(({ targets }) => targets.some(stays));
  const separable = separableEdits(whole.repairs, (edit) => wanted.includes(edit) && edit.targets.every(stays));
  if (separable.edits.length === wanted.length && separable.packages.length === 0)
    return withPlannedRepairs(plan, separable);
  const bench = await Workbench.open(plan, options);
  return bench
    .withEdits(
      { ...plan, repairs: whole.repairs },
      wanted.map(({ id }) => id),
    )
    .finally(() => bench.close());
}

async function read(
  context: Context,
  opened: Plan,
  analysis: Analysis,
  options: RepairOptions,
  last?: Reading,
): Promise<Reading> {
  const stamps = stampsOf(context.project.directory, watchedFiles(context.project));
  const edits = opened.repairs.edits.filter(({ files }) => files.length === 0);
  const bare = withPlannedRepairs(opened, { ...opened.repairs, files: [], edits });
  const subject = await repairSubjectOf(context, await onTodaysManifests(context, bare));
  return {
    stamps,
    answers: new Map(),
    repairer: new Repairer(subject, analysis, options, last?.hasFailed ? undefined : last?.repairer.evidence),
  };
}

/**
 * Someone may have repaired a script in a manifest. That does not change the resolution, so the plan's moves are
 * written into the new text.
 */
async function onTodaysManifests(context: Context, plan: Plan): Promise<Plan> {
  const inventory = await context.inventoryOf(rootAt(context, plan.root));
  if (plan.files.length === 0 || changesSincePlanning(plan, inventory, []).length > 0) return plan;
  const declaring = plannedFiles(inventory, { rewrites: await rewritesOf(plan, inventory.root), inventory });
  const lock = plan.files.filter(({ role }) => role === 'lock');
  return { ...plan, files: sortedBy([...declaring, ...lock], ({ path }) => path) };
}
