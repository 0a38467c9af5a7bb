import gt from 'semver/functions/gt.js';
import satisfies from 'semver/functions/satisfies.js';
import { limitsOn, suited, within } from '../candidates/limits.ts';
import { LATEST } from '../candidates/targets.ts';
import { remembered } from '../host/collections.ts';
import { searchClean } from '../impact/clean-search.ts';
import type { Baseline } from '../plan/baseline.ts';
import type { Target } from '../plan/resolution.schema.ts';
import type { Choice } from '../plan/targets/choice.ts';
import { heldBySetting } from '../plan/targets/settings.ts';
import { offerOf } from '../plan/targets/versions.ts';
import { isPartOf } from './groups.ts';

/** Resolves some choices with their companions. It returns null if metadata alone shows that the result is not free. */
export type Probe = (choices: Choice[]) => Promise<Probed | null>;

export interface Probed {
  /** Every target that moves. */
  targets: Target[];
  /** Analyses the project, which costs far more than resolving did. */
  isClear(): Promise<boolean>;
}

/**
 * The furthest that a group can go and be clear, given that it can't go all the way.
 *
 * 1. The leader is bisected. Members on its version follow it, and the resolution brings the others that it needs.
 * 2. Each member that is still where it was is then bisected inside its own major.
 *
 * Each search first finds the highest version that metadata allows, since that one is often clear.
 */
export async function highestClearOf(
  baseline: Baseline,
  names: string[],
  choices: Choice[],
  probe: Probe,
): Promise<Choice[]> {
  const steps = new Map(await Promise.all(choices.map(async (one) => [one, await stepsOf(baseline, one)] as const)));
  const open = new Set(choices);
  // The whole group has had its verdict already.
  const isJudged = (reached: Choice[]): boolean =>
    choices.every((one) => reached.some(({ declarations, to }) => declarations === one.declarations && to === one.to));
  let taken: Choice[] = [];
  for (const name of names) {
    const own = [...open].filter((choice) => choice.name === name);
    const inStep = [...open].filter((other) =>
      own.some((one) => (one.from === other.from && one.to === other.to) || isPartOf(other, one)),
    );
    const versions = [...new Set(own.flatMap((choice) => steps.get(choice) ?? []))].filter((version) =>
      own.some(({ from }) => name === names[0] || satisfies(version, `^${from}`)),
    );
    const tried = new Map<string, Promise<(Probed & { reached: Choice[] }) | null>>();
    const tryOf = (version: string): NonNullable<ReturnType<typeof tried.get>> =>
      remembered(tried, version, async () => {
        const moving = inStep.flatMap((one) => (steps.get(one)?.includes(version) ? { ...one, to: version } : []));
        const probed = await probe([...taken, ...moving]);
        const reached = probed && choicesAt(probed.targets, choices, steps);
        return reached && { ...probed, reached };
      });
    const verdicts = new Map<string, Promise<boolean>>();
    const isClear = (version: string): Promise<boolean> =>
      remembered(verdicts, version, async () => {
        const probed = await tryOf(version);
        return probed !== null && !isJudged(probed.reached) && probed.isClear();
      });
    versions.sort((a, b) => (gt(a, b) ? 1 : -1));
    const allowed = await searchClean(versions, async (version) => (await tryOf(version)) !== null);
    const lower = versions.slice(0, versions.indexOf(allowed ?? '') + 1);
    const best = allowed && ((await isClear(allowed)) ? allowed : await searchClean(lower, isClear));
    taken = (best && (await tryOf(best))?.reached) || taken;
    for (const choice of open)
      if (inStep.includes(choice) || taken.some(({ declarations }) => declarations === choice.declarations))
        open.delete(choice);
  }
  return taken;
}

/** The versions that apm may take by itself, ascending. */
async function stepsOf(baseline: Baseline, choice: Choice): Promise<string[]> {
  const offer = suited(baseline.root, choice, await offerOf(baseline.registry, choice));
  return within(offer, await limitsOn(baseline, choice, offer))
    .newer()
    .map(({ version }) => version)
    .filter((to) => !gt(to, choice.to) && offer.allows(LATEST, to) && !heldBySetting(baseline, { ...choice, to }))
    .reverse();
}

/** Null where a member would go to a version that is not on offer, or another group would have to come along. */
function choicesAt(targets: Target[], choices: Choice[], steps: Map<Choice, string[]>): Choice[] | null {
  const reached: Choice[] = [];
  for (const { name, from, to, origin, workspaces } of targets) {
    const members = choices.filter(
      (one) =>
        one.name === name &&
        one.from === from &&
        one.declarations.some(({ workspace }) => workspaces.includes(workspace)),
    );
    if (members.length === 0 ? origin === 'companion' : !members.every((one) => steps.get(one)?.includes(to)))
      return null;
    reached.push(...members.map((member) => ({ ...member, to })));
  }
  return reached;
}
