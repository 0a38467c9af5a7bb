import { uniqueBy } from '../host/collections.ts';
import { counted } from '../host/plain-text.ts';
import type { Task } from '../host/task.ts';
import type { LockGraph } from '../managers/lock-graph.ts';
import type { Moves } from '../managers/resolver.ts';
import type { Baseline } from './baseline.ts';
import { blocker } from './blockers.ts';
import { changedSources, changedSourcesIn } from './changed-sources.ts';
import { withCulprits } from './culprits.ts';
import { needsManager } from './estimate-limits.ts';
import { estimateFrom } from './estimate.ts';
import { keepingHeld, passedHolds } from './held-in-place.ts';
import { tooYoung, unknownSources, unselectedMoves } from './lock-audit.ts';
import { type Conflict, conflictsIn, missingPeers } from './peers/conflicts.ts';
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
  /** Skip resolving a round that is certain to add more choices. This is off if a planner needs the lock. */
  foresees: boolean;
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

/** What the packages of a round publish. */
interface Reading {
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

  // If the registry serves a different package under this name, nothing from it is read, not even for analysis.
  const chosenSources = await changedSources(baseline, choices);
  if (chosenSources.blockers.length > 0) return { settled: end(null, chosenSources), additions: [] };
  const reading = await read(round, targets);
  const foreseen = round.foresees ? await foresee(round, reading, moves) : [];
  if (foreseen.length > 0) return { settled: end(null), additions: foreseen };

  const result = await resolveWithinHolds(round, moves);
  if (Array.isArray(result)) {
    const blockers = reading.notes.blockers.length > 0 ? reading.notes.blockers : await explainFailures(round, result);
    return { settled: end(null, { blockers }), additions: [] };
  }
  const { graph, unknown } = await withPeers(result.graph, baseline.registry);
  const sources = await changedSourcesIn(baseline, graph);
  if (sources.blockers.length > 0) return { settled: end(null, sources), additions: [] };

  const resolved = { ...result, graph };
  const granted = await askPlanners(round, reading, graph);
  const verdict = await judge(round, reading, resolved, granted);
  return { settled: end(resolved, granted, reading.notes, { unknown }, sources, verdict), additions: verdict.choices };
}

async function read({ baseline, choices }: Round, targets: Target[]): Promise<Reading> {
  const [each, standing] = await Promise.all([
    Promise.all(targets.map((target) => readPublished(baseline.registry, target))),
    standingRequests(baseline, choices),
  ]);
  const published = each.map(({ target }) => target);
  const warnings = [...platformWarnings(baseline.root, published), ...standing.warnings];
  const notes = choosing(...each, { blockers: hostBlockers(published), warnings });
  return { published, standing: standing.requests, notes };
}

/**
 * The additions that can be predicted from metadata. They save a run of the manager on choices that would change
 * anyway.
 */
async function foresee(round: Round, reading: Reading, moves: Moves): Promise<Choice[]> {
  const { baseline } = round;
  if (reading.notes.blockers.length > 0) return [];
  if (!round.withCompanions) return (await askPlanners(round, reading, baseline.graph)).choices;

  const { graph } = await estimateFrom(baseline, moves);
  if ((await needsManager(baseline, graph)) || (await changedSourcesIn(baseline, graph)).blockers.length > 0) return [];
  const granted = await askPlanners(round, reading, graph);
  return (await weigh(round, granted, graph, conflictsIn(baseline, graph).fresh)).choices;
}

/** Resolves once more where the manager has moved a held package along, this time with that package pinned. */
async function resolveWithinHolds(round: Round, moves: Moves): Promise<Resolved | Blocker[]> {
  const { baseline, choices } = round;
  const result = await round.resolve(moves);
  const staying = Array.isArray(result) ? [] : await keepingHeld(baseline, choices, result.graph);
  if (staying.length === 0) return result;
  const pinned = await round.resolve((await workFor(baseline, [...choices, ...staying], round.keepOperator)).moves);
  return Array.isArray(pinned) ? result : pinned;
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

async function askPlanners(round: Round, { published, standing }: Reading, after: LockGraph): Promise<Choosing> {
  const { baseline, choices, planners, signal } = round;
  const input = { round: round.number, targets: published, before: baseline.graph, after, signal };
  const requests = await Promise.all(planners.map((planner) => planner.requests(input)));
  return grantRequests(baseline, choices, [...requests.flat(), ...standing]);
}

/** Returns the choices that must be added. If there are none, its blockers are final. */
async function judge(
  round: Round,
  { published, notes }: Reading,
  { graph: after, peerRefusal }: Resolved,
  granted: Choosing,
): Promise<Choosing> {
  const { baseline, choices } = round;
  const { fresh, inherited, incidental } = conflictsIn(baseline, after);
  const warnings = [
    ...inherited,
    ...incidental,
    ...missingPeers(baseline, after),
    ...unselectedMoves(baseline, after, published),
    ...(await passedHolds(baseline, choices, after)),
  ];

  if (notes.blockers.length > 0) return choosing({ warnings });
  const weighed = await weigh(round, granted, after, fresh);
  if (weighed.choices.length > 0) return choosing({ warnings }, weighed);

  const foreign = platformBlockers(baseline.graph, after, published);
  const isUnexplained = peerRefusal !== null && fresh.length + inherited.length + foreign.length === 0;
  const refusal = isUnexplained ? [withLikelyCauses(baseline, choices, blocker('resolver-failed', peerRefusal))] : [];
  return choosing({
    blockers: [...weighed.blockers, ...unknownSources(baseline, after), ...foreign, ...refusal],
    warnings: [...warnings, ...(await tooYoung(baseline, after))],
  });
}

/** The choices to add for the requests and the peer conflicts, or where there are none, the conflicts' blockers. */
async function weigh(
  { baseline, choices, withCompanions }: Round,
  granted: Choosing,
  after: LockGraph,
  fresh: Conflict[],
): Promise<Choosing> {
  if (granted.choices.length > 0 && !withCompanions) return choosing({ choices: granted.choices });
  // A request that can't be met has a blocker already, which must hide no other package's conflict.
  const conflicts = fresh.filter(({ name }) => !granted.blockers.some((each) => each.package === name));
  const requested = [...granted.choices, ...(withCompanions ? await acceptedRemedies(baseline, granted.blockers) : [])];
  const { blockers, companions } = await judgeConflicts(baseline, withChoices(choices, requested), conflicts, after);
  const additions = withChoices(requested, withCompanions ? companions : []);
  return choosing(additions.length > 0 ? { choices: additions } : { blockers });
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
