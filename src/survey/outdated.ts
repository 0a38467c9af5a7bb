import type { Baseline } from '../plan/baseline.ts';
import { type Choice, type Choosing, withChoices, withoutRepeats } from '../plan/targets/choice.ts';
import { type KeptBack, type Level, chooseUpTo } from '../plan/targets/levels.ts';

/** What one install root has to survey. */
export interface Outdated extends Pick<Choosing, 'unknown'> {
  /** As if the user had selected each. */
  choices: Choice[];
  /** Those of them that apm may not take by itself. */
  held: KeptBack[];
}

/**
 * Every move up to the level. Moves that a hold or the project's Node rules out are included, so that their verdicts
 * can show why.
 */
export async function outdatedIn(baseline: Baseline, level: Level, workspace: string | null): Promise<Outdated> {
  const { choices, keptBack, unknown } = await chooseUpTo(baseline, level, workspace);
  const all = withoutRepeats(
    withChoices(
      choices,
      keptBack.map(({ choice }) => choice),
    ),
  );
  return { choices: all.map(asSelected), held: keptBack.filter(({ by }) => by !== 'node'), unknown };
}

function asSelected(choice: Choice): Choice {
  return { ...choice, origin: 'selected', requestedBy: null, reason: 'selected' };
}
