import gt from 'semver/functions/gt.js';
import satisfies from 'semver/functions/satisfies.js';
import { limitsOn, suited, within } from '../candidates/limits.ts';
import { LATEST } from '../candidates/targets.ts';
import { searchClean } from '../impact/clean-search.ts';
import type { Baseline } from '../plan/baseline.ts';
import type { Target } from '../plan/resolution.schema.ts';
import type { Choice } from '../plan/targets/choice.ts';
import { heldBySetting } from '../plan/targets/settings.ts';
import { offerOf } from '../plan/targets/versions.ts';

/**
 * Tries some choices with their companions. It returns every target that moves, or null unless the result installs and
 * is clear.
 */
export type Probe = (choices: Choice[]) => Promise<Target[] | null>;

/**
 * The furthest that a group can go and be clear, given that it can't go all the way.
 *
 * 1. The leader is bisected. Members on its version follow it, and the resolution brings the others that it needs.
 * 2. Each member that is still where it was is then bisected inside its own major.
 */
export async function highestClearOf(
  baseline: Baseline,
  names: string[],
  choices: Choice[],
  probe: Probe,
): Promise<Choice[]> {
  const steps = new Map(await Promise.all(choices.map(async (one) => [one, await stepsOf(baseline, one)] as const)));
  const open = new Set(choices);
  let taken: Choice[] = [];
  for (const name of names) {
    const own = [...open].filter((choice) => choice.name === name);
    const inStep = [...open].filter(({ from, to }) => own.some((one) => one.from === from && one.to === to));
    const isWhole = inStep.length === choices.length;
    const versions = [...new Set(own.flatMap((choice) => steps.get(choice) ?? []))].filter((version) =>
      own.some(({ from }) => name === names[0] || satisfies(version, `^${from}`)),
    );
    const clear = new Map<string | null, Choice[]>();
    const best = await searchClean(
      versions.sort((a, b) => (gt(a, b) ? 1 : -1)),
      async (version) => {
        if (isWhole && own.every(({ to }) => to === version)) return false;
        const moving = inStep.flatMap((one) => (steps.get(one)?.includes(version) ? { ...one, to: version } : []));
        const targets = await probe([...taken, ...moving]);
        const reached = targets && choicesAt(targets, choices, steps);
        if (reached) clear.set(version, reached);
        return reached !== null;
      },
    );
    taken = clear.get(best) ?? taken;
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
