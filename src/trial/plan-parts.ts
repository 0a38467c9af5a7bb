import { advisoryChanges } from '../advisories/changes.ts';
import type { Checkout } from '../apply/checkout.ts';
import { admit } from '../apply/admission/admit.ts';
import { remembered } from '../host/collections.ts';
import { ApmError } from '../host/errors.ts';
import { planDocument } from '../plan-file/plan-document.ts';
import type { Plan } from '../plan-file/plan.schema.ts';
import { withReviewOf } from '../plan-file/review.ts';
import type { Baseline } from '../plan/baseline.ts';
import { type FixedPointSettings, settle } from '../plan/fixed-point.ts';
import type { Target } from '../plan/resolution.schema.ts';
import type { Staging } from '../plan/staging/staging.ts';
import { lockedBaseline } from '../plan/start.ts';
import { type Choice, choosing } from '../plan/targets/choice.ts';
import { declaredWhere, directChoice } from '../plan/targets/direct.ts';
import { parseSelection } from '../plan/targets/selection.ts';
import { chooseTransitive, parentsOf } from '../plan/targets/transitive.ts';
import { projectPath } from '../project/install-root.ts';
import type { Project } from '../project/project.ts';
import { lookupError } from '../registry/lookup.ts';
import { type Group, groupsOf } from '../survey/groups.ts';
import type { Variant } from './testbed.ts';

export interface Replanning extends Omit<FixedPointSettings, 'resolve' | 'despiteSettings'> {
  project: Project;
  staging: Staging;
  /** Gives a part those of the whole plan's source edits that its targets call for. */
  withEdits(part: Plan): Promise<Plan>;
}

/** Real plans for some of a plan's targets, to the same versions and with the same specifiers. */
export class PlanParts {
  readonly #baseline: Baseline;
  readonly #whole: Plan;
  readonly #checkout: Checkout;
  readonly #settings: Replanning;
  readonly #known = new Map<string, Promise<Plan | null>>();

  static async open(whole: Plan, checkout: Checkout, settings: Replanning): Promise<PlanParts> {
    const baseline = await lockedBaseline(checkout.inventory, checkout.registry, settings.staging);
    if (!Array.isArray(baseline)) return new PlanParts(whole, checkout, settings, baseline);
    const causes = baseline.map(({ message }) => message).join(' ');
    throw new ApmError('resolver-failed', `The project can't be locked without the plan. ${causes}`, { exitStatus: 3 });
  }

  private constructor(whole: Plan, checkout: Checkout, settings: Replanning, baseline: Baseline) {
    this.#whole = whole;
    this.#checkout = checkout;
    this.#settings = settings;
    this.#baseline = baseline;
  }

  /** The targets that must move together. A group comes after those that it needs, so that any first few can be planned. */
  async groups(): Promise<Target[][]> {
    const { targets } = this.#whole;
    const groups = await groupsOf(this.#baseline, targets);
    const ordered = new Set<Group>();
    function add(group: Group): void {
      if (ordered.has(group)) return;
      for (const other of groups) if (group.after.includes(other.names[0])) add(other);
      ordered.add(group);
    }
    groups.forEach(add);
    return [...ordered].map(({ names }) => targets.filter(({ name }) => names.includes(name)));
  }

  /** Null where they can't be planned without others. */
  async planOf(targets: Target[]): Promise<Plan | null> {
    if (targets.length === this.#whole.targets.length) return this.#whole;
    const key = targets.map((target) => this.#whole.targets.indexOf(target)).join();
    return remembered(this.#known, key, () => this.#resolve(targets));
  }

  /**
   * What `apply` would write for these targets. With no targets, a project without a lock still needs one to install
   * from.
   */
  async variantOf(targets: Target[]): Promise<Variant> {
    const part = targets.length > 0 && (await this.planOf(targets));
    if (part) return admit(part, this.#checkout);
    const { inventory: planned } = this.#baseline;
    const lock = this.#checkout.inventory.lockFile ? null : planned.lockFile;
    return { changes: lock ? [{ path: projectPath(planned.root, lock.path), after: lock.text }] : [], planned };
  }

  async #resolve(targets: Target[]): Promise<Plan | null> {
    const [whole, baseline, { inventory, registry }] = [this.#whole, this.#baseline, this.#checkout];
    const { project, staging, withEdits } = this.#settings;
    const choices = (await Promise.all(targets.map((target) => choicesFor(whole, target, baseline)))).flat();
    const settled =
      choices.length === 0
        ? { ...choosing(), targets: [], resolved: null }
        : await settle(baseline, choices, {
            ...this.#settings,
            // The plan's own flag can't be used, because it is also set by a range that the user typed.
            keepOperator: whole.targets.some(
              (target) => rangeOf(whole, target) === null && target.edits.some(({ after }) => /[\^~|]/.test(after)),
            ),
            despiteSettings: false,
            resolve: (moves) => staging.resolve(baseline.inventory, moves),
          });
    if (staging.lacksCache)
      throw lookupError('all that the manager needs', { code: 'offline', message: 'offline, and not in its cache' });
    const bringsOthers = settled.targets.some(({ name }) => !targets.some((target) => target.name === name));
    if (settled.blockers.length > 0 || bringsOthers) return null;

    const { trustProject } = whole.request;
    const advisories = settled.resolved && (await advisoryChanges(registry, baseline.graph, settled.resolved.graph));
    const draft = { ...settled, advisories, inventory, baseline, trustProject, managerMajor: whole.executor.major };
    return withEdits(withReviewOf(planDocument(draft, registry.lookups.freshness()), whole, project));
  }
}

async function choicesFor(plan: Plan, target: Target, baseline: Baseline): Promise<Choice[]> {
  const { name, from, to, workspaces, origin, requestedBy, reason } = target;
  const why = { origin, requestedBy, reason };
  if (target.transitive) {
    const parents = (await parentsOf(baseline, name)).filter((parent) => parent.from === from);
    return (await chooseTransitive(baseline, name, parents, { kind: 'version', version: to }, 'wanted', why)).choices;
  }
  return declaredWhere(
    baseline,
    (each, { current }) => each.name === name && current === from && workspaces.includes(each.workspace),
  ).map((declared) => directChoice(declared, to, why, rangeOf(plan, target)));
}

function rangeOf({ request }: Plan, { name, edits }: Target): string | null {
  const ranges = request.selections
    .map(parseSelection)
    .flatMap((selection) => (selection.name === name && selection.wish.kind === 'range' ? selection.wish.range : []));
  return ranges.find((range) => edits.some(({ after }) => after.endsWith(range))) ?? null;
}
