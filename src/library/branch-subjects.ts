import { answerOnBranch } from '../branch/answer.ts';
import { editsSince } from '../branch/source-edits.ts';
import { type BranchUpgrade, directMoves } from '../branch/upgrades.ts';
import type { Skip } from '../impact/detection.ts';
import type { Inventory } from '../inventory/inventory.ts';
import { planDocument } from '../plan-file/plan-document.ts';
import type { Plan } from '../plan-file/plan.schema.ts';
import { isCompiled } from '../plan-file/source-copy.ts';
import { choosing } from '../plan/targets/choice.ts';
import { openCheckout } from './apply.ts';
import { type Branch, openBranch } from './branch.ts';
import { type Context, mainRoot } from './context.ts';
import type { RepairSubject, Subjects } from './repairer.ts';

/** One subject to repair for each install root that a branch has upgraded. Their plans can only write source files. */
export async function branchSubjects(opened: Context, ref: string): Promise<Subjects> {
  const branch = await openBranch(opened, ref);
  const context = { ...branch.context, workspace: null };
  const subjects: RepairSubject[] = [];
  for (const upgrade of branch.upgrades) subjects.push(await subjectOn({ ...branch, context }, upgrade));
  const inventory = await context.inventoryOf(branch.upgrades[0]?.root ?? mainRoot(opened));
  return { plan: planInPlace(context, inventory, branch.upgrades), subjects };
}

async function subjectOn({ context, base, uncompared }: Branch, upgrade: BranchUpgrade): Promise<RepairSubject> {
  const checkout = await openCheckout(context, upgrade.root.path);
  return {
    context,
    checkout,
    plan: planInPlace(context, checkout.inventory, [upgrade]),
    upgrade,
    isInPlace: true,
    unmoved: new Map(),
    crossings: directMoves(upgrade),
    gaps: uncompared.map(({ path, error }): Skip => ({
      kind: 'workspace',
      name: path,
      reason: 'unconfirmed',
      message: error.message,
      targets: [],
    })),
    earlierSource: async () =>
      editsSince(
        base.texts((path) => isCompiled(path) && !path.startsWith('../')),
        context.project,
      ),
    refine: (asking, answer) => answerOnBranch(asking, base, upgrade, answer),
  };
}

/** As in a branch's report, a package that is added comes from no version, and one that is removed goes to none. */
function planInPlace({ lookups }: Context, inventory: Inventory, upgrades: BranchUpgrade[]): Plan {
  const targets = upgrades
    .flatMap((upgrade) => upgrade.targets)
    .map(({ fate, from, to, ...target }) => ({
      ...target,
      from: fate === 'added' ? '' : from,
      to: fate === 'removed' ? '' : to,
    }));
  const draft = {
    ...choosing(),
    inventory,
    targets,
    baseline: null,
    resolved: null,
    managerMajor: null,
    trustProject: false,
  };
  return { ...planDocument(draft, lookups.freshness()), changes: upgrades.flatMap(({ changes }) => changes) };
}
