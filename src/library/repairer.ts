import { admit, plannedFilesOnDisk } from '../apply/admission/admit.ts';
import { editableReader } from '../apply/admission/source-edits.ts';
import type { Checkout } from '../apply/checkout.ts';
import { type Clues, cluesFor } from '../apply/fix/clues.ts';
import { type Mending, mend } from '../apply/fix/mending.ts';
import { packagesFor, plannedRepairsOf } from '../apply/edits/choice.ts';
import { appliedUpgrade } from '../apply/verify/applied-upgrade.ts';
import { earlierState } from '../apply/verify/earlier-state.ts';
import { type Impact, impactOf } from '../apply/verify/impact.ts';
import { NO_NEW_ERRORS, newErrors } from '../apply/verify/new-errors.ts';
import { type Evidence, gatherEvidence } from '../evidence/evidence.ts';
import { remembered } from '../host/collections.ts';
import type { Diagnostic } from '../host/diagnostic.schema.ts';
import { ApmError } from '../host/errors.ts';
import type { TextFile } from '../host/files.ts';
import { inFormOf } from '../host/text-form.ts';
import type { Analysis, Answer } from '../impact/analysis.ts';
import type { Plan } from '../plan-file/plan.schema.ts';
import { plannedUpgrade } from '../plan-file/planned-upgrade.ts';
import type { AddedPackage, FileChange } from '../plan-file/repairs.schema.ts';
import { withPlannedRepairs } from '../plan-file/repairs.ts';
import type { Upgrade } from '../plan/upgrade.ts';
import { withAddedPackages } from './added-packages.ts';
import { openCheckout } from './apply.ts';
import type { Context } from './context.ts';
import type { SelectionOptions } from './selections.ts';
import type { VerifyOptions } from './verify.ts';

export type RepairOptions = VerifyOptions & Pick<SelectionOptions, 'trustProject'>;

/** An upgrade whose source is to be repaired. */
export interface Subject {
  context: Context;
  checkout: Checkout;
  /** Its edits are those that are not written yet, from the text that is on disk. */
  plan: Plan;
  upgrade: Upgrade;
  /** The manifests and the lock have moved already. */
  isInPlace: boolean;
}

/** The edits that were found on top of a plan's own. */
export interface Found extends Mending {
  plan: Plan;
  clues: Clues;
  warnings: Diagnostic[];
}

/** Holds a plan against the project as `apply` does, and takes it from wherever it stands: applied or not. */
export async function subjectOf(context: Context, given: Plan): Promise<Subject> {
  const checkout = await openCheckout(context, given.root);
  const isInPlace = !(await admit(given, checkout)).movesPackages;
  const { sources } = await plannedFilesOnDisk(given, checkout);
  const read = editableReader(checkout.directory, checkout.inventory.root, []);
  const files = given.repairs.files.flatMap(({ path, before, after }, index): FileChange[] => {
    const { state, replacement = null } = sources[index] ?? {};
    if (state !== 'before') return [];
    const text = read(path);
    // The replacement of a manifest has the plan's moves in it.
    return [
      {
        path,
        before: text,
        after: isInPlace ? replacement : text && after && text !== before ? inFormOf(text, after) : after,
      },
    ];
  });
  const edits = given.repairs.edits.filter((edit) => files.some(({ path }) => edit.files.includes(path)));
  const plan = withPlannedRepairs(given, { ...given.repairs, files, edits });
  const upgrade = isInPlace
    ? await appliedUpgrade(plan, checkout, (await earlierState(plan, context.project)).lock)
    : await plannedUpgrade(plan, checkout.inventory, checkout.registry);
  return { context, checkout, plan, upgrade, isInPlace };
}

/** Finds and judges edits for one subject, all in memory and with one analysis. */
export class Repairer {
  readonly subject: Subject;
  readonly evidence: Promise<Evidence>;
  readonly #analysis: Analysis;
  readonly #options: RepairOptions;
  readonly #clues = new Map<Upgrade, Clues>();
  readonly #resolutions = new Map<string, Promise<Pick<Subject, 'plan' | 'upgrade'>>>();

  constructor(subject: Subject, analysis: Analysis, options: RepairOptions, evidence?: Promise<Evidence>) {
    const { context, checkout, upgrade, plan } = subject;
    this.subject = subject;
    this.#analysis = analysis;
    this.#options = options;
    this.#resolutions.set(keyOf(plan.repairs.packages), Promise.resolve(subject));
    this.evidence =
      evidence ?? gatherEvidence(checkout.registry, upgrade.targets, { ...context.task, notes: options.notes });
    // Whoever awaits it hears of a failure.
    this.evidence.catch(() => undefined);
  }

  /** Checks the source as if the plan's edits were on disk. In the files of `strict`, old faults count too. */
  async ask(
    { repairs }: Plan,
    overlay: Map<string, string> = new Map(),
    strict: string[] = [...overlay.keys()],
  ): Promise<Answer> {
    const { upgrade } = await this.#resolved(repairs.packages);
    const question = {
      upgrade,
      overlay: new Map([...overlayOf(repairs.files), ...overlay]),
      edited: strict,
      evidence: this.evidence,
    };
    return this.#analysis.ask(question);
  }

  async cluesOn({ repairs }: Plan): Promise<Clues> {
    const { context, checkout } = this.subject;
    const { upgrade } = await this.#resolved(repairs.packages);
    const { records } = await this.evidence;
    return remembered(this.#clues, upgrade, () => cluesFor(context.project, upgrade, checkout.registry, records));
  }

  /** An edit that imports a split-off package can only be proved with that package, so the search is made again with it. */
  async find(plan: Plan, first?: Answer): Promise<Found> {
    const found = await this.#mend(plan, first);
    const wanted = packagesFor(found.repairs, found, this.subject.upgrade.root);
    if (wanted.length === 0 || this.subject.isInPlace) return found;
    try {
      const packages = [...plan.repairs.packages, ...wanted];
      return { ...(await this.#mend({ ...plan, repairs: { ...plan.repairs, packages } })), plan };
    } catch (error) {
      if (!(error instanceof ApmError) || error.code !== 'cannot-add') throw error;
      return { ...found, warnings: [{ code: error.code, message: error.message }] };
    }
  }

  /** The plan that the edits were found on, with those of these ids added, and the packages that they import. */
  async planWith(found: Found, ids: string[]): Promise<Plan> {
    const repairs = plannedRepairsOf(found, ids, this.subject.upgrade.root);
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

  /** What `verify` would say of the source with the plan's edits. While lines are broken, a build can add no verdict. */
  async judge(plan: Plan, answer: Answer): Promise<Impact> {
    const { project } = this.subject.context;
    const { files } = plan.repairs;
    const known = (await earlierState(plan, project)).edits;
    const edits = new Map([...files.map(({ path, before }) => [path, before] as const), ...(known ?? [])]);
    const earlier = { lock: null, edits: known === null && this.subject.isInPlace ? null : edits };
    const recheck = { project, upgrade: answer.upgrade, earlier, answer, overlay: overlayOf(files) };
    const unbuilt = impactOf(plan, { ...recheck, compiled: NO_NEW_ERRORS }, []);
    if (unbuilt.check.status === 'failed') return unbuilt;
    return impactOf(plan, { ...recheck, compiled: await newErrors(this.#analysis, recheck, plan.review) }, []);
  }

  async #mend(plan: Plan, first?: Answer): Promise<Found> {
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
      ask: (overlay) => this.ask(plan, overlay),
    });
    return { ...mending, plan, clues, warnings: [] };
  }

  #resolved(packages: AddedPackage[]): Promise<Pick<Subject, 'plan' | 'upgrade'>> {
    const { context, checkout, plan, upgrade } = this.subject;
    return remembered(this.#resolutions, keyOf(packages), async () => {
      const joined = await withAddedPackages(context, upgrade, plan, packages, this.#options.trustProject ?? false);
      return { plan: joined, upgrade: await plannedUpgrade(joined, checkout.inventory, checkout.registry) };
    });
  }
}

function keyOf(packages: AddedPackage[]): string {
  return packages
    .map(({ file, name, range }) => `${file} ${name} ${range}`)
    .sort()
    .join();
}

export function overlayOf(changes: FileChange[]): Map<string, string | null> {
  return new Map(changes.map(({ path, after }) => [path, after]));
}
