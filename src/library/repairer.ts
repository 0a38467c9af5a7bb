import { admit, plannedFilesOnDisk } from '../apply/admission/admit.ts';
import { editableReader } from '../apply/admission/source-edits.ts';
import type { Checkout } from '../apply/checkout.ts';
import { type Clues, cluesFor } from '../apply/fix/clues.ts';
import { lostPackages } from '../apply/fix/lost-packages.ts';
import { type Mending, mend } from '../apply/fix/mending.ts';
import type { Repair } from '../apply/fix/repair.schema.ts';
import { packagesFor, plannedRepairsOf, withNeeds } from '../apply/edits/choice.ts';
import { appliedUpgrade, unmovedManifests } from '../apply/verify/applied-upgrade.ts';
import { type EarlierState, earlierState } from '../apply/verify/earlier-state.ts';
import { type Impact, type Recheck, impactOf, openFindings } from '../apply/verify/impact.ts';
import { NO_NEW_ERRORS, newErrors } from '../apply/verify/new-errors.ts';
import { type AskingContext, findingsAfterEdits } from '../branch/edited-findings.ts';
import type { SourceEdits } from '../branch/source-edits.ts';
import type { Crossing } from '../evidence/crossing.ts';
import { type Evidence, gatherEvidence } from '../evidence/evidence.ts';
import { remembered, uniqueBy } from '../host/collections.ts';
import type { Diagnostic } from '../host/diagnostic.schema.ts';
import { ApmError } from '../host/errors.ts';
import type { TextFile } from '../host/files.ts';
import { inFormOf } from '../host/text-form.ts';
import type { Analysis, Answer } from '../impact/analysis.ts';
import type { Skip } from '../impact/detection.ts';
import { verdictsOf } from '../impact/verdicts.ts';
import type { Plan } from '../plan-file/plan.schema.ts';
import { plannedUpgrade } from '../plan-file/planned-upgrade.ts';
import { type AddedPackage, type FileChange, NO_REPAIRS } from '../plan-file/repairs.schema.ts';
import { suppliedBy, withPlannedRepairs } from '../plan-file/repairs.ts';
import type { Upgrade } from '../plan/upgrade.ts';
import { withAddedPackages } from './added-packages.ts';
import { openCheckout } from './apply.ts';
import type { Context } from './context.ts';
import type { SelectionOptions } from './selections.ts';
import type { VerifyOptions } from './verify.ts';

export type RepairOptions = VerifyOptions & Pick<SelectionOptions, 'trustProject'>;

/** An upgrade whose source is to be repaired. */
export interface RepairSubject {
  context: Context;
  checkout: Checkout;
  /** The plan, with only the edits that are not written yet. */
  plan: Plan;
  upgrade: Upgrade;
  /** The manifests and the lock have moved already. */
  isInPlace: boolean;
  /** The text that the moved manifests had before. */
  unmoved: Map<string, string>;
  /** Whose notes to read. */
  crossings: Crossing[];
  /** What is known to be unchecked before any analysis. */
  gaps: Skip[];
  /** The files that have changed since before the upgrade, with their text then. */
  earlierSource(): Promise<EarlierState['edits']>;
  /** Adapts the analysis's answer to a branch. */
  refine?(asking: AskingContext, answer: Answer): Promise<Answer>;
}

export interface Subjects {
  /** With the targets of all. */
  plan: Plan;
  subjects: RepairSubject[];
}

/** The edits that were found on top of a plan's own. */
export interface FoundRepairs extends Mending {
  plan: Plan;
  clues: Clues;
  warnings: Diagnostic[];
}

interface Supplied extends Pick<FoundRepairs, 'plan' | 'repairs' | 'warnings'> {
  answer: Answer;
}

/** Validates a plan as `apply` does, and makes a subject of it. The plan may be applied already. */
export async function repairSubjectOf(context: Context, given: Plan): Promise<RepairSubject> {
  const checkout = await openCheckout(context, given.root);
  const isInPlace = !(await admit(given, checkout)).movesPackages;
  const { sources } = await plannedFilesOnDisk(given, checkout);
  const read = editableReader(checkout.directory, checkout.inventory.root, []);
  const files = given.repairs.files.flatMap(({ path, before, after }, index): FileChange[] => {
    const { state, replacement = null } = sources[index] ?? {};
    if (state !== 'before') return [];
    const text = read(path);
    // A manifest's replacement text includes the new versions, so it is only used once those are applied.
    return [
      {
        path,
        before: text,
        after: isInPlace ? replacement : text && after && text !== before ? inFormOf(text, after) : after,
      },
    ];
  });
  const edits = given.repairs.edits.filter((edit) =>
    edit.files.length === 0 ? !isInPlace : files.some(({ path }) => edit.files.includes(path)),
  );
  const plan = withPlannedRepairs(given, { ...given.repairs, files, edits });
  let known: Promise<EarlierState> | undefined;
  const earlier = (): Promise<EarlierState> => (known ??= earlierState(plan, context.project));
  const upgrade = isInPlace
    ? await appliedUpgrade(plan, checkout, (await earlier()).lock)
    : await plannedUpgrade(plan, checkout.inventory, checkout.registry);
  return {
    context,
    checkout,
    plan,
    upgrade,
    isInPlace,
    unmoved: isInPlace ? await unmovedManifests(plan, upgrade.root) : new Map(),
    crossings: upgrade.targets,
    gaps: [],
    earlierSource: async () => (await earlier()).edits,
  };
}

/** Finds and judges edits for one subject, all in memory and with one analysis. */
export class Repairer {
  readonly subject: RepairSubject;
  readonly evidence: Promise<Evidence>;
  readonly #analysis: Analysis;
  readonly #options: RepairOptions;
  readonly #clues = new Map<Upgrade, Clues>();
  readonly #resolutions = new Map<string, Promise<Pick<RepairSubject, 'plan' | 'upgrade'>>>();

  constructor(subject: RepairSubject, analysis: Analysis, options: RepairOptions, evidence?: Promise<Evidence>) {
    const { context, checkout, crossings, plan } = subject;
    this.subject = subject;
    this.#analysis = analysis;
    this.#options = options;
    this.#resolutions.set(keyOf(plan.repairs.packages), Promise.resolve(subject));
    this.evidence = evidence ?? gatherEvidence(checkout.registry, crossings, { ...context.task, notes: options.notes });
    // A failure is reported to whoever awaits the evidence, and must not count as unhandled here.
    this.evidence.catch(() => undefined);
  }

  /** Checks the source as if the plan's edits, and then these, were on disk. In the files of `strict`, old faults count too. */
  async ask(
    { repairs }: Plan,
    edits: Map<string, string> = new Map(),
    strict: string[] = [...edits.keys()],
    within?: string[],
  ): Promise<Answer> {
    const { upgrade } = await this.#resolved(repairs.packages);
    const asking = this.#asking(new Map([...overlayOf(repairs.files), ...edits]));
    const answer = await this.#analysis.ask({
      upgrade,
      overlay: asking.overlay,
      edited: strict.toSorted(),
      within,
      evidence: this.evidence,
    });
    return this.subject.refine?.(asking, answer) ?? answer;
  }

  /**
   * Checks source that was edited since it had the `earlier` texts. A wrong repair is reported even though it also
   * fails with the old version.
   */
  async askAfterEdits(plan: Plan, earlier: SourceEdits): Promise<Answer> {
    const plain = await this.ask(plan);
    const answer = { ...plain, ...(await findingsAfterEdits(this.#asking(new Map()), plain, earlier)) };
    return { ...answer, verdicts: verdictsOf(answer) };
  }

  async cluesOn({ repairs }: Plan): Promise<Clues> {
    const { context, checkout } = this.subject;
    const { upgrade } = await this.#resolved(repairs.packages);
    const { records } = await this.evidence;
    return remembered(this.#clues, upgrade, () => cluesFor(context.project, upgrade, checkout.registry, records));
  }

  /**
   * What a review of the plan lists: the findings in the unedited source, and then those that only show once the plan
   * has supplied a missing package.
   */
  async askForReview(plan: Plan, ask: (one: Plan) => Promise<Answer> = (one) => this.ask(one)): Promise<Answer> {
    const first = await ask(this.unrepaired);
    if (suppliedBy(plan).length === 0) return first;
    const { packages } = plan.repairs;
    const answer = withFindingsOf(first, first, await ask(withPlannedRepairs(plan, { ...NO_REPAIRS, packages })));
    return { ...answer, verdicts: verdictsOf(answer) };
  }

  /** Finds edits. A package that the upgrade lacks is added first, since what else breaks may only follow from that. */
  async find(plan: Plan, given?: Answer): Promise<FoundRepairs> {
    const first = given ?? (await this.ask(plan));
    const supplied = await this.supply(plan, first);
    const found = await this.#findEdits(supplied.plan, supplied.answer);
    return {
      ...found,
      plan,
      first: withFindingsOf(found.first, first, found.first),
      repairs: [...supplied.repairs, ...found.repairs],
      warnings: [...supplied.warnings, ...found.warnings],
    };
  }

  /** The repairs that add a missing package, and the plan with those packages for which a new check is better. */
  async supply(plan: Plan, first: Answer): Promise<Supplied> {
    const { isInPlace, checkout } = this.subject;
    const lost = isInPlace ? [] : await lostPackages(first, checkout.registry);
    const sure = lost.filter(({ standing }) => standing === 'proved');
    const unsupplied = { plan, answer: first, repairs: lost.filter((one) => !sure.includes(one)), warnings: [] };
    if (sure.length === 0) return unsupplied;
    const joined = withPackages(plan, packagesFor(sure, { plan, first, repairs: lost, originals: [] }));
    const answer = await this.ask(joined).catch(refusalIn);
    if (!('findings' in answer)) return { ...unsupplied, warnings: [answer] };

    const gone = first.findings.filter(({ id }) => !answer.findings.some((left) => left.id === id));
    const borneOut = sure.flatMap((repair): Repair | [] => {
      const own = gone.find(({ id }) => repair.findings.includes(id));
      const follow = gone.filter((one) => one.package === own?.package && one.kind !== own.kind);
      return own ? { ...repair, findings: [own, ...follow].map(({ id }) => id) } : [];
    });
    if (borneOut.length === 0) return unsupplied;
    return { plan: joined, answer, repairs: [...borneOut, ...unsupplied.repairs], warnings: [] };
  }

  /** An edit that imports a new package can only be proved with that installed, so the search is then repeated. */
  async #findEdits(plan: Plan, first: Answer): Promise<FoundRepairs> {
    const found = await this.#mend(plan, first);
    const wanted = packagesFor(found.repairs, found);
    if (wanted.length === 0 || this.subject.isInPlace) return found;
    const again = await this.#mend(withPackages(plan, wanted)).catch(refusalIn);
    if (!('repairs' in again)) return { ...found, warnings: [again] };
    return { ...again, repairs: again.repairs.map((repair) => withNeeds(repair, wanted)) };
  }

  /** The subject's plan without its repairs. A package that only edited source imports hides no finding, so it stays. */
  get unrepaired(): Plan {
    const { plan, isInPlace } = this.subject;
    const supplied = suppliedBy(plan);
    const packages = plan.repairs.packages.filter(({ name }) => isInPlace || !supplied.includes(name));
    return withPlannedRepairs(plan, { ...NO_REPAIRS, packages });
  }

  /** The plan that the edits were found on, with those of these ids added, and the packages that they import. */
  async planWith(found: FoundRepairs, ids: string[]): Promise<Plan> {
    const repairs = plannedRepairsOf(found, ids);
    if (this.subject.isInPlace && repairs.packages.length > found.plan.repairs.packages.length) {
      const names = repairs.packages.map(({ name }) => name).join(', ');
      throw new ApmError('cannot-add', `The lock has moved already, so apm can't add ${names}.`, {
        hint: 'Add it with your package manager, then try again.',
        exitStatus: 1,
      });
    }
    const { plan } = await this.#resolved(repairs.packages);
    return withPlannedRepairs({ ...plan, review: found.plan.review }, repairs);
  }

  /**
   * What `verify` would say of the source with the plan's edits. The build is skipped while lines are broken, because
   * it could not change the result.
   */
  async judge(plan: Plan, answer: Answer): Promise<Impact> {
    const isBroken = openFindings(plan, answer.findings).some(({ level }) => level === 'breaking');
    return impactOf(plan, await this.recheck(plan, answer, !isBroken), []);
  }

  async recheck(plan: Plan, answer: Answer, builds: boolean = true): Promise<Recheck> {
    const { context, isInPlace, unmoved, gaps, earlierSource } = this.subject;
    const { files } = plan.repairs;
    const known = await earlierSource();
    const edits = new Map([...files.map(({ path, before }) => [path, before] as const), ...(known ?? [])]);
    const earlier = { lock: null, edits: known === null && isInPlace ? null : edits };
    const compared = { project: context.project, upgrade: answer.upgrade, earlier, unmoved, overlay: overlayOf(files) };
    const compiled = builds ? await newErrors(this.#analysis, compared, plan.review) : NO_NEW_ERRORS;
    return { ...compared, answer, compiled: { ...compiled, skipped: [...compiled.skipped, ...gaps] } };
  }

  #asking(edits: Map<string, string | null>): AskingContext {
    const { context, unmoved } = this.subject;
    return {
      project: context.project,
      task: context.task,
      analysis: this.#analysis,
      overlay: new Map([...unmoved, ...edits]),
    };
  }

  async #mend(plan: Plan, first?: Answer): Promise<FoundRepairs> {
    const { context, upgrade } = this.subject;
    const textOf = editableReader(context.project.directory, upgrade.root, plan.repairs.files);
    function read(path: string): TextFile | null {
      try {
        const text = textOf(path);
        return text === null ? null : { path, text };
      } catch (error) {
        // Its findings stay, as work for a person.
        if (error instanceof ApmError) return null;
        throw error;
      }
    }
    const [answer, clues] = await Promise.all([first ?? this.ask(plan), this.cluesOn(plan)]);
    const mending = await mend({
      ...context.task,
      clues,
      first: answer,
      read,
      ask: (...question) => this.ask(plan, ...question),
      isOfBranch: this.subject.refine !== undefined,
    });
    return { ...mending, plan, clues, warnings: [] };
  }

  #resolved(packages: AddedPackage[]): Promise<Pick<RepairSubject, 'plan' | 'upgrade'>> {
    const { context, checkout, plan, upgrade } = this.subject;
    return remembered(this.#resolutions, keyOf(packages), async () => {
      const joined = await withAddedPackages(context, upgrade, plan, packages, this.#options.trustProject ?? false);
      return { plan: joined, upgrade: await plannedUpgrade(joined, checkout.inventory, checkout.registry) };
    });
  }
}

function withPackages(plan: Plan, added: AddedPackage[]): Plan {
  return { ...plan, repairs: { ...plan.repairs, packages: [...plan.repairs.packages, ...added] } };
}

/** An answer with the findings of two. */
function withFindingsOf(answer: Answer, one: Answer, other: Answer): Answer {
  const findings = uniqueBy([...one.findings, ...other.findings], ({ id }) => id);
  return { ...answer, findings, changes: new Map([...one.changes, ...other.changes]) };
}

/** A package that can't join the plan costs a warning, and not the other repairs. */
function refusalIn(error: unknown): Diagnostic {
  if (!(error instanceof ApmError) || error.code !== 'cannot-add') throw error;
  return { code: error.code, message: error.message };
}

function keyOf(packages: AddedPackage[]): string {
  return packages
    .map(({ file, name, range }) => `${file} ${name} ${range}`)
    .sort()
    .join();
}

function overlayOf(changes: FileChange[]): Map<string, string | null> {
  return new Map(changes.map(({ path, after }) => [path, after]));
}
