import { uniqueBy } from '../host/collections.ts';
import { counted } from '../host/plain-text.ts';
import type { Task } from '../host/task.ts';
import type { Moves } from '../managers/resolver.ts';
import type { Baseline } from './baseline.ts';
import { blocker } from './blockers.ts';
import { changedSources, changedSourcesIn } from './changed-sources.ts';
import { withCulprits } from './culprits.ts';
import { tooYoung, unknownSources, unselectedMoves } from './lock-audit.ts';
import { conflictsIn, missingPeers } from './peers/conflicts.ts';
import { judgeConflicts } from './peers/peer-blockers.ts';
import { withPeers } from './peers/published-peers.ts';
import type { Planner, PlannerRequest, PlannerTarget } from './planners/planner.ts';
import { hostBlockers, readPublished } from './planners/published.ts';
import { grantRequests } from './planners/requests.ts';
import { standingRequests } from './planners/standing-requests.ts';
import { platformBlockers, platformWarnings } from './platforms.ts';
import type { Blocker, Target } from './resolution.schema.ts';
import type { Resolved } from './staging/staging.ts';
import { type Choice, type Choosing, choosing, withChoices } from './targets/choice.ts';
import { workFor } from './targets/moves.ts';
import { chooseSelected } from './targets/selected.ts';
import { parseSelection } from './targets/selection.ts';
import { settingBlockers, withLikelyCauses } from './targets/settings.ts';

export interface RoundSettings extends Task {
  resolve(moves: Moves): Promise<Resolved | Blocker[]>;
  planners: Planner[];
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

interface Round extends RoundSettings {
  number: number;
  baseline: Baseline;
  choices: Choice[];
}

/** What the resolver made of a round's choices, with what their packages publish. */
interface Resolution {
  resolved: Resolved;
  published: PlannerTarget[];
  /** What the packages that stay go on requiring. */
  standing: PlannerRequest[];
  notes: Choosing;
}

/** Resolves the choices, asks the planners, and judges the result. `additions` are the choices for one more round. */
export async function runRound(round: Round): Promise<{ settled: Settled; additions: Choice[] }> {
  const { baseline, choices } = round;
  const { moves, targets, warnings } = await workFor(baseline, choices, round.keepOperator);
  const ruledOut = choices.flatMap((choice) => settingBlockers(baseline, choice, choices));
  const end = (resolved: Resolved | null, ...parts: Partial<Choosing>[]): Settled => {
    const all = choosing({ warnings, blockers: ruledOut }, ...parts);
    return { ...all, choices, targets, resolved, blockers: uniqueBy(all.blockers, ({ message }) => message) };
  };
  if (ruledOut.length > 0 && !round.despiteSettings) return { settled: end(null), additions: [] };

  // Nothing that a stranger's package says is read or followed, not even for analysis.
  const chosenSources = await changedSources(baseline, choices);
  if (chosenSources.blockers.length > 0) return { settled: end(null, chosenSources), additions: [] };
  const resolution = await resolveMoves(round, moves, targets);
  if (Array.isArray(resolution)) return { settled: end(null, { blockers: resolution }), additions: [] };
  const sources = await changedSourcesIn(baseline, resolution.resolved.graph);
  if (sources.blockers.length > 0) return { settled: end(null, sources), additions: [] };

  const granted = await askPlanners(round, resolution);
  const verdict = await judge(round, resolution, granted);
  return { settled: end(resolution.resolved, granted, resolution.notes, sources, verdict), additions: verdict.choices };
}

async function resolveMoves(round: Round, moves: Moves, targets: Target[]): Promise<Resolution | Blocker[]> {
  const { baseline, choices } = round;
  // All must end before any may throw, or a stage would be left running.
  const work = [
    round.resolve(moves),
    Promise.all(targets.map((target) => readPublished(baseline.registry, target))),
    standingRequests(baseline, choices),
  ] as const;
  await Promise.allSettled(work);
  const [result, read, standing] = await Promise.all(work);
  const published = read.map(({ target }) => target);
  const tooNew = hostBlockers(published);
  if (Array.isArray(result)) return tooNew.length > 0 ? tooNew : explainFailures(round, result);

  const { graph, unknown } = await withPeers(result.graph, baseline.registry);
  const warnings = [...platformWarnings(baseline.root, published), ...standing.warnings];
  const notes = choosing(...read, { unknown, blockers: tooNew, warnings });
  return { resolved: { ...result, graph }, published, standing: standing.requests, notes };
}

async function explainFailures(round: Round, failures: Blocker[]): Promise<Blocker[]> {
  const { baseline, choices } = round;
  const fails = async (names: string[]): Promise<boolean> => {
    round.onProgress?.({
      stage: 'resolve',
      message: `The resolver failed. Trying ${counted(names.length, 'package')}, to find the cause`,
    });
    const some = choices.filter(({ name }) => names.includes(name));
    return Array.isArray(await round.resolve((await workFor(baseline, some, round.keepOperator)).moves));
  };
  const [only, other] = failures;
  const names = choices.map(({ name }) => name);
  const blamed = only && !other ? [await withCulprits(only, names, fails)] : failures;
  return blamed.map((failure) => withLikelyCauses(baseline, choices, failure));
}

async function askPlanners(round: Round, { resolved, published, standing }: Resolution): Promise<Choosing> {
  const { baseline, choices, planners, signal } = round;
  const input = { round: round.number, targets: published, before: baseline.graph, after: resolved.graph, signal };
  const requests = await Promise.all(planners.map((planner) => planner.requests(input)));
  return grantRequests(baseline, choices, [...requests.flat(), ...standing]);
}

/** Its choices are what must be added. Where there are none, its blockers are the last word on the resolution. */
async function judge(round: Round, { resolved, published, notes }: Resolution, granted: Choosing): Promise<Choosing> {
  const { baseline, choices, withCompanions } = round;
  const { graph: after, peerRefusal } = resolved;
  const { fresh, inherited, incidental } = conflictsIn(baseline, after);
  const warnings = [
    ...inherited,
    ...incidental,
    ...missingPeers(baseline, after),
    ...unselectedMoves(baseline, after, published),
  ];

  if (notes.blockers.length > 0) return choosing({ warnings });
  // A request that can't be met has a blocker already, which must hide no other package's conflict.
  const conflicts = fresh.filter(({ name }) => !granted.blockers.some((each) => each.package === name));
  const offered = withCompanions ? await acceptedRemedies(baseline, granted.blockers) : [];
  const requested = [...granted.choices, ...offered];
  const judged =
    requested.length === 0 || withCompanions
      ? await judgeConflicts(baseline, withChoices(choices, requested), conflicts, after)
      : null;
  const additions = withChoices(requested, withCompanions ? (judged?.companions ?? []) : []);
  if (additions.length > 0) return choosing({ warnings, choices: additions });

  const foreign = platformBlockers(baseline.graph, after, published);
  const isUnexplained = peerRefusal !== null && fresh.length + inherited.length + foreign.length === 0;
  const refusal = isUnexplained ? [withLikelyCauses(baseline, choices, blocker('resolver-failed', peerRefusal))] : [];
  return choosing({
    blockers: [...(judged?.blockers ?? []), ...unknownSources(baseline, after), ...foreign, ...refusal],
    warnings: [...warnings, ...(await tooYoung(baseline, after))],
  });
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
