import type { AdvisoryChanges, NoCure, Vulnerability } from '../advisories/advisories.schema.ts';
import { forerunnerFinder, usedBy } from '../advisories/chains.ts';
import { advisoryChanges } from '../advisories/changes.ts';
import { type Cure, type Cures, blockersOf, isRoutine } from '../advisories/cure/cures.ts';
import type { CureStep } from '../advisories/cure/steps.ts';
import { countedAdvisories } from '../advisories/wording.ts';
import { groupBy } from '../host/collections.ts';
import type { Diagnostic } from '../host/diagnostic.schema.ts';
import { ApmError } from '../host/errors.ts';
import { shellWord } from '../host/plain-text.ts';
import { type LockGraph, labelOf, labelsIn } from '../managers/lock-graph.ts';
import type { PlanDraft } from '../plan-file/plan-document.ts';
import { describeHold, holdsOf } from '../project/holds/holds.ts';
import type { InstallRoot } from '../project/install-root.ts';
import { exposedRoots } from './advisories.ts';
import type { Context } from './context.ts';
import { openCures } from './cures.ts';
import { type SelectionOptions, placeSelections } from './selections.ts';

export interface SecureSelections {
  root: InstallRoot;
  /** The cures, to plan beside the user's own selections. With none of either, nothing moves. */
  selections: string[];
  /** Adds to the plan what the manager's real lock shows: which advisories are gone, and why each other one stays. */
  proved(drafted: PlanDraft): Promise<PlanDraft>;
}

interface Outcome {
  goal: Vulnerability;
  cure: Cure | NoCure;
}

/** The cures that stay inside the declared ranges and the holds. Where the registry gives no answer at all, it throws. */
export async function secureSelections(context: Context, options: SelectionOptions): Promise<SecureSelections> {
  const { root } = placeSelections(context, options.selections ?? []);
  const { exposed, unknown } = await exposedRoots({ ...context, roots: [root] }, { insists: true });
  const { vulnerabilities = [], answered } = exposed[0] ?? {};
  const [gap] = unknown;
  if (gap && !answered?.size)
    throw new ApmError(gap.code, gap.message, {
      hint: 'Without advisories there are no cures to plan.',
      exitStatus: 3,
    });

  const cures = await openCures(context, root, options);
  context.task.onProgress?.({ stage: 'cure', message: 'Finding cures' });
  const outcomes = await Promise.all(
    vulnerabilities.map(async (goal) => {
      const smallest = await cures.find([goal]);
      const unheld = 'kind' in smallest && smallest.held ? await cures.find([goal], { routineOnly: true }) : smallest;
      return { goal, cure: isRoutine(unheld) ? unheld : smallest };
    }),
  );
  const steps = await stepsForAll(
    cures,
    outcomes.filter(({ cure }) => isRoutine(cure)).map(({ goal }) => goal),
  );
  return {
    root,
    selections: cures.selectionsFor(await besideSelected(cures, steps, options.selections ?? [])),
    proved: (drafted) => withProof(context, drafted, outcomes),
  };
}

async function withProof({ roots, workspace }: Context, drafted: PlanDraft, outcomes: Outcome[]): Promise<PlanDraft> {
  const { baseline, resolved, blockers } = drafted;
  if (!baseline || blockers.length > 0) return drafted;
  const { root, registry, graph } = baseline;
  const after = resolved?.graph ?? graph;
  const advisories = await advisoryChanges(registry, graph, after, { insists: true });
  const inScope = labelsIn(usedBy(root, after, workspace));
  const staying = advisories.remaining.filter((one) => inScope.has(labelOf(one)));
  const otherRoots = roots
    .filter(({ path, lockfile }) => path !== root.path && lockfile !== null)
    .map(({ path }) => ({
      code: 'other-root',
      message: `${path} has a lock of its own, which this plan does not secure. Plan it with --workspace ${path}.`,
    }));
  // A cure is only meant for some copies, and each vulnerable copy that stays gets its own warning below.
  const warnings = drafted.warnings.filter(({ code }) => code !== 'held-by-parent');
  return {
    ...drafted,
    advisories,
    warnings: [
      ...warnings,
      ...whyTheyStay(outcomes, staying, graph, after),
      ...otherRoots,
      ...(await holdsOf(root)).unread,
    ],
    unknown: [...drafted.unknown, ...gapsIn(advisories, outcomes)],
  };
}

/** The unknowns that may hide a cure. */
function gapsIn({ availability }: AdvisoryChanges, outcomes: Outcome[]): PlanDraft['unknown'] {
  return [
    ...(availability === 'known' ? [] : [{ name: 'advisories', code: 'unknown', message: 'some got no answer' }]),
    ...outcomes.flatMap(({ goal: { name }, cure }) =>
      'code' in cure && cure.code === 'unknown'
        ? { name, code: cure.code, message: 'its cure could not be found' }
        : [],
    ),
  ];
}

function whyTheyStay(
  outcomes: Outcome[],
  remaining: Vulnerability[],
  before: LockGraph,
  after: LockGraph,
): Diagnostic[] {
  // A version that moved for one advisory may still have another.
  const goalsBehind = forerunnerFinder(
    before,
    after,
    outcomes.map(({ goal }) => goal),
  );
  const notes = remaining.flatMap((one) => {
    const goals = goalsBehind(one);
    const alike = outcomes.filter(({ goal }) => goals.includes(goal));
    const outcome =
      alike.find(({ goal }) => goal.version === one.version) ?? alike.find(({ cure }) => !isRoutine(cure)) ?? alike[0];
    return outcome ? { label: labelOf(one), ...whyLeft(outcome.cure) } : [];
  });
  return [...groupBy(notes, ({ label, message }) => label + message).values()].map((same) => ({
    code: same[0].code,
    message: `${same[0].label} keeps ${countedAdvisories(same.length)}. ${same[0].message}`,
  }));
}

/** Cures that each work alone can rule one another out. Then the gravest advisories come first. */
async function stepsForAll(cures: Cures, goals: Vulnerability[]): Promise<CureStep[]> {
  let taken = { goals: [] as Vulnerability[], steps: [] as CureStep[] };
  async function take(more: Vulnerability[]): Promise<void> {
    const [first, ...rest] = [...taken.goals, ...more];
    if (!first) return;
    const cure = await cures.find([first, ...rest], { routineOnly: true });
    if ('kind' in cure && isRoutine(cure)) taken = { goals: [first, ...rest], steps: cure.steps };
    else if (more.length > 1) {
      await take(more.slice(0, more.length / 2));
      await take(more.slice(more.length / 2));
    }
  }
  await take(goals);
  return taken.steps;
}

/** The user's own selections win. A step is dropped if they move its package, or remove the copy that it would move. */
async function besideSelected(cures: Cures, steps: CureStep[], selections: string[]): Promise<CureStep[]> {
  if (selections.length === 0 || steps.length === 0) return steps;
  const { targets, after } = await cures.resolve(selections);
  const staying = labelsIn(after);
  return steps.filter(
    (step) =>
      staying.has(labelOf(step.from)) &&
      ('declaration' in step || staying.has(labelOf(step.parent))) &&
      !targets.some(({ packageName, from }) => packageName === step.from.name && from === step.from.version),
  );
}

function whyLeft(cure: Cure | NoCure): Diagnostic {
  if (!('kind' in cure)) return { code: 'no-cure', message: cure.message };
  const select = cure.selections.map(shellWord).join(' ');
  const [blocker] = blockersOf(cure);
  if (blocker) return { code: 'cure-blocked', message: `The cure ${select} is blocked: ${blocker.message}` };
  if (cure.held) {
    const message = `${cure.held.name} is ${describeHold(cure.held)}. Select ${select} to take the cure all the same.`;
    return { code: 'cure-held', message };
  }
  if (cure.kind === 'major')
    return { code: 'cure-needs-major', message: `The cure is a major. Select ${select} to take it.` };
  if (cure.kind === 'range')
    return { code: 'cure-beyond-range', message: `The cure is outside a declared range. Select ${select} to take it.` };
  return { code: 'not-cured', message: 'Apply this plan, then run `apm plan --secure` again.' };
}
