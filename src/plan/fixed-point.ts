import { sortedUnique, uniqueBy } from '../host/collections.ts';
import type { Task } from '../host/task.ts';
import { counted } from '../host/plain-text.ts';
import type { Moves } from '../managers/resolver.ts';
import type { Baseline } from './baseline.ts';
import { blocker } from './blockers.ts';
import { tooYoung, unknownSources, unselectedMoves } from './lock-audit.ts';
import { conflictsIn, missingPeers } from './peers/conflicts.ts';
import { judgeConflicts } from './peers/peer-blockers.ts';
import { withPeers } from './peers/published-peers.ts';
import type { Planner } from './planners/planner.ts';
import { hostBlockers, platformWarnings, readPublished } from './planners/published.ts';
import { grantRequests } from './planners/requests.ts';
import type { Blocker, Target } from './resolution.schema.ts';
import type { Resolved } from './staging/staging.ts';
import { type Choice, type Choosing, choosing, withChoices } from './targets/choice.ts';
import { workFor } from './targets/moves.ts';
import { chooseSelected } from './targets/selected.ts';
import { parseSelection } from './targets/selection.ts';
import { settingBlockers, withLikelyCauses } from './targets/settings.ts';

export interface FixedPointSettings extends Task {
  resolve(moves: Moves): Promise<Resolved | Blocker[]>;
  planners: Planner[];
  rounds: number;
  keepOperator: boolean;
  withCompanions: boolean;
  /** Resolve even what a patch or an override rules out, for analysis. */
  despiteSettings: boolean;
}

export interface Settled extends Choosing {
  targets: Target[];
  /** The last resolution, of exactly `targets`. Null where there is none. */
  resolved: Resolved | null;
}

/**
 * Resolves the choices, and adds what they need until nothing more is asked for.
 *
 * 1. Each round starts again from the baseline, so the result does not depend on the way there.
 * 2. Each round asks every planner once. What they request is added, with who asked.
 * 3. Peer conflicts are judged only once the planners are content, since a request often ends one. With
 *    `withCompanions`, their remedies are added as soon as they are known.
 * 4. Any other blocker ends the search, and so does the last round.
 */
export async function settle(baseline: Baseline, first: Choice[], settings: FixedPointSettings): Promise<Settled> {
  let choices = first;
  for (let round = 1; ; round++) {
    settings.signal?.throwIfAborted();
    const message = `Resolving ${counted(choices.length, 'package')} in staging, round ${round} of at most ${settings.rounds}`;
    settings.onProgress?.({ stage: 'resolve', message });
    const { settled, additions } = await runRound(baseline, choices, round, settings);
    if (additions.length === 0) return settled;
    if (round === settings.rounds) {
      const names = sortedUnique(additions.map(({ name }) => name)).join(', ');
      const text = `After ${counted(round, 'round')}, packages still ask for more: ${names}. Select them too, or allow more rounds with \`apm config rounds N\`.`;
      return { ...settled, blockers: [...settled.blockers, blocker('no-convergence', text)] };
    }
    choices = withChoices(choices, additions);
  }
}

async function runRound(
  baseline: Baseline,
  choices: Choice[],
  round: number,
  settings: FixedPointSettings,
): Promise<{ settled: Settled; additions: Choice[] }> {
  const { moves, targets, warnings } = await workFor(baseline, choices, settings.keepOperator);
  const ruledOut = choices.flatMap((choice) => settingBlockers(baseline, choice, choices));
  const end = (resolved: Resolved | null, ...parts: Partial<Choosing>[]): Settled => {
    const all = choosing({ warnings, blockers: ruledOut }, ...parts);
    return { ...all, choices, targets, resolved, blockers: uniqueBy(all.blockers, ({ message }) => message) };
  };
  if (ruledOut.length > 0 && !settings.despiteSettings) return { settled: end(null), additions: [] };

  // Both must end before either may throw, or a stage would be left running.
  const work = [
    settings.resolve(moves),
    Promise.all(targets.map((target) => readPublished(baseline.registry, target))),
  ] as const;
  await Promise.allSettled(work);
  const [result, published] = await Promise.all(work);
  const plannerTargets = published.map(({ target }) => target);
  const tooNew = hostBlockers(plannerTargets);
  if (Array.isArray(result))
    return {
      settled: end(null, {
        blockers: tooNew.length > 0 ? tooNew : result.map((failure) => withLikelyCauses(baseline, choices, failure)),
      }),
      additions: [],
    };

  const { graph: after, unknown } = await withPeers(result.graph, baseline.registry);
  const resolved = { ...result, graph: after };
  const input = { round, targets: plannerTargets, before: baseline.graph, after, signal: settings.signal };
  const requests = (await Promise.all(settings.planners.map((planner) => planner.requests(input)))).flat();
  const granted = await grantRequests(baseline, choices, requests);
  const { fresh, inherited } = conflictsIn(baseline, after);
  const found = [
    granted,
    ...published,
    {
      unknown,
      blockers: tooNew,
      warnings: [
        ...platformWarnings(baseline.root, plannerTargets),
        ...inherited,
        ...missingPeers(baseline, after),
        ...unselectedMoves(baseline, after, targets),
      ],
    },
  ];

  const offered = settings.withCompanions ? await acceptedRemedies(baseline, granted.blockers) : [];
  if (offered.length === 0 && granted.blockers.length + tooNew.length > 0)
    return { settled: end(resolved, ...found), additions: [] };
  const requested = [...granted.choices, ...offered];
  const judged =
    requested.length === 0 || settings.withCompanions
      ? await judgeConflicts(baseline, withChoices(choices, requested), fresh)
      : null;
  const additions = withChoices(requested, settings.withCompanions ? (judged?.companions ?? []) : []);
  if (additions.length > 0) return { settled: end(resolved, ...found), additions };

  const isUnexplained = resolved.peerRefusal !== null && fresh.length + inherited.length === 0;
  const refusal = isUnexplained ? [blocker('resolver-failed', resolved.peerRefusal ?? '')] : [];
  return {
    settled: end(resolved, ...found, {
      blockers: [...(judged?.blockers ?? []), ...unknownSources(baseline, after), ...refusal],
      warnings: await tooYoung(baseline, after),
    }),
    additions,
  };
}

async function acceptedRemedies(baseline: Baseline, blockers: Blocker[]): Promise<Choice[]> {
  const accepted = blockers.map(({ remedy, message }) =>
    chooseSelected(baseline, remedy.map(parseSelection), 'wanted', {
      origin: 'companion',
      requestedBy: null,
      reason: message,
    }),
  );
  return choosing(...(await Promise.all(accepted))).choices;
}
