import { sortedUnique } from '../host/collections.ts';
import { counted } from '../host/plain-text.ts';
import type { Baseline } from './baseline.ts';
import { blocker } from './blockers.ts';
import { type RoundSettings, type Settled, runRound } from './round.ts';
import { type Choice, withChoices } from './targets/choice.ts';
import { withWhatFollows } from './targets/leaving-out.ts';

export interface FixedPointSettings extends RoundSettings {
  rounds: number;
}

/**
 * Resolves the choices, and adds what they need until nothing more is asked for.
 *
 * 1. Each round starts again from the baseline, so the result does not depend on the way there.
 * 2. Each round asks every planner once. What they request is added, with who asked.
 * 3. Peer conflicts are judged only once the planners are content, since a request often ends one. With
 *    `withCompanions`, their remedies are added as soon as they are known.
 * 4. The search ends where nothing is added or resolved, and with the last round.
 */
export async function settle(baseline: Baseline, first: Choice[], settings: FixedPointSettings): Promise<Settled> {
  let choices = first;
  for (let round = 1; ; round++) {
    settings.signal?.throwIfAborted();
    const message = `Resolving ${counted(choices.length, 'package')} in staging, round ${round} of at most ${settings.rounds}`;
    settings.onProgress?.({ stage: 'resolve', message });
    const foresees = settings.foresees && round < settings.rounds;
    const { settled, additions } = await runRound({ ...settings, foresees, number: round, baseline, choices });
    if (additions.length === 0)
      return { ...settled, blockers: await withWhatFollows(baseline, choices, settled.blockers) };
    if (round === settings.rounds) {
      const names = sortedUnique(additions.map(({ name }) => name)).join(', ');
      const text = `After ${counted(round, 'round')}, packages still ask for more: ${names}. Select them too, or allow more rounds with \`apm config rounds N\`.`;
      return { ...settled, blockers: [...settled.blockers, blocker('no-convergence', text)] };
    }
    choices = withChoices(choices, additions);
  }
}
