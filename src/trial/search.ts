import { groupBy } from '../host/collections.ts';
import { Flake, INSTALL, type RunGroups, Runs } from './runs.ts';
import { Subsets, turningPoint } from './subsets.ts';
import type { ScriptFailure, TryReport, Unreliable } from './try.schema.ts';

export interface Experiments<Group> {
  run: RunGroups<Group>;
  canPlan(groups: Group[]): Promise<boolean>;
}

export interface Culprit<Group> {
  /** Several where they fail only together. Groups that can't be planned apart are one part. */
  parts: Group[][];
  failure: ScriptFailure;
}

export interface SearchOutcome<Group> {
  status: TryReport['status'];
  culprits: Culprit<Group>[];
  /** The groups that passed a run together. Null if the scripts are too unreliable to say. */
  kept: Group[] | null;
  unreliable: Unreliable[];
  runs: number;
}

/**
 * Finds the groups that make scripts fail.
 *
 * 1. A script counts only while it passes without the plan, and gives the same result whenever a run is repeated.
 * 2. Bisection finds the group that turns a pass into a failure. If that passes alone, the groups before it are
 *    bisected for its partner, and so on.
 * 3. A culprit has failed twice in a row, and then passed without each of its groups. A flake rarely does that.
 * 4. The search goes on among the rest, until they pass.
 * 5. Half of two packages that belong together can look like a culprit, so each is offered its place again.
 */
export async function findCulprits<Group>(
  all: Group[],
  scripts: string[],
  { run, canPlan }: Experiments<Group>,
): Promise<SearchOutcome<Group>> {
  const runs = new Runs(all, scripts, run);
  const subsets = new Subsets(all, canPlan);
  const fails = async (groups: Group[]): Promise<boolean> => !!(await runs.failure(await subsets.with(groups)));

  async function suspectsAmong(pool: Group[]): Promise<Group[]> {
    const found: Group[] = [];
    for (let candidates = pool; candidates.length > 0;) {
      const at = await turningPoint(candidates, (first) => fails([...found, ...first]));
      const failing = [...found, ...candidates.slice(0, at + 1)];
      found.push(candidates[at] as Group);
      candidates = candidates.slice(0, at);
      if (await runs.again(await subsets.with(found))) break;
      // A partner is worth looking for only if the failure comes again.
      await runs.again(await subsets.with(failing));
    }
    return subsets.with(found);
  }

  async function confirmed(suspects: Group[]): Promise<Culprit<Group>> {
    await runs.failure(suspects);
    const failure = await runs.again(suspects);
    if (!failure) throw new Flake();
    for (const group of suspects) {
      const rest = await subsets.without(suspects, [group]);
      if (await runs.again(rest)) return confirmed(rest);
    }
    const isOnlyNeeded = (group: Group): boolean =>
      suspects.some((other) => subsets.needs(other, group) && !subsets.needs(group, other));
    const blamed = suspects.filter((group) => !isOnlyNeeded(group));
    return {
      parts: [...groupBy(blamed, (group) => blamed.find((other) => subsets.needs(group, other))).values()],
      failure,
    };
  }

  const withoutAll = (culprits: Culprit<Group>[]): Promise<Group[]> =>
    subsets.without(
      all,
      culprits.flatMap(({ parts }) => parts.flat()),
    );

  async function search(): Promise<Culprit<Group>[]> {
    let culprits: Culprit<Group>[] = [];
    for (let pool = all; await fails(pool); pool = await withoutAll(culprits))
      culprits.push(await confirmed(await suspectsAmong(pool)));
    for (const culprit of culprits) if (!(await fails(await withoutAll([culprit])))) return [culprit];
    for (const culprit of culprits) {
      const others = culprits.filter((other) => other !== culprit);
      if (!(await fails(await withoutAll(others)))) culprits = others;
    }
    return culprits;
  }

  const withPlan = await runs.begin();
  const culprits = await despiteFlakes(search);
  const unreliable = [...runs.unreliable.values()];
  const failsAnyway = ({ script, behaviour }: Unreliable): boolean =>
    behaviour === 'flakes' ||
    (behaviour === 'fails' && withPlan.some((failure) => script === INSTALL || failure.script === script));
  const result = { culprits, unreliable, runs: runs.count };
  if (culprits.length > 0) return { ...result, status: 'failed', kept: await withoutAll(culprits) };
  if (unreliable.some(failsAnyway)) return { ...result, status: 'baseline-failed', kept: null };
  return withPlan.length > 0 ? { ...result, status: 'failed', kept: null } : { ...result, status: 'passed', kept: all };
}

/**
 * Searches again after each flake. Every flake excludes one more script, so this ends. Earlier runs are not repeated.
 */
async function despiteFlakes<T>(search: () => Promise<T>): Promise<T> {
  try {
    return await search();
  } catch (error) {
    if (error instanceof Flake) return despiteFlakes(search);
    throw error;
  }
}
