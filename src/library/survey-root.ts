import pLimit from 'p-limit';
import gt from 'semver/functions/gt.js';
import { isMajorMove } from '../evidence/crossing.ts';
import { areNotesRationed } from '../evidence/evidence.ts';
import { sortedBy } from '../host/collections.ts';
import type { Analysis } from '../impact/analysis.ts';
import { worstOf } from '../impact/verdict-wording.ts';
import { turnOf } from '../impact/workers/lanes.ts';
import type { ResourceOptions } from '../impact/workers/memory.ts';
import type { Target } from '../plan/resolution.schema.ts';
import { type Choice, choosing } from '../plan/targets/choice.ts';
import { workFor } from '../plan/targets/moves.ts';
import { selectionsOf } from '../plan/targets/selection-text.ts';
import { type Upgrade, isEstimated } from '../plan/upgrade.ts';
import { type Group, groupsOf } from '../survey/groups.ts';
import { type Probed, highestClearOf } from '../survey/highest-clear.ts';
import { type Judgement, failedJudgement, hangsOnNotes, judgementOf, mayPass } from '../survey/judgement.ts';
import type { KnownSurveys } from '../survey/known.ts';
import type { Outdated } from '../survey/outdated.ts';
import type { GroupMembers, SurveyGroup, SurveyReport } from '../survey/survey.schema.ts';
import { askWithNotes, withAnalysis } from './analysis.ts';
import type { Context } from './context.ts';
import { repairableIn } from './repairable.ts';
import type { UpgradeResolver } from './upgrade.ts';

export type RootProgress = Pick<SurveyReport, 'groups' | 'waiting' | 'searching'>;

const MOST_OPEN_GROUPS = 32;

interface Inputs {
  context: Context;
  resolver: UpgradeResolver;
  outdated: Outdated;
  options: ResourceOptions & { names?: string[] };
  known: KnownSurveys;
  /**
   * `isLasting` is false once something has failed that might work on another try, so the result should not be stored
   * for good.
   */
  onProgress(progress: RootProgress, isLasting: boolean): Promise<void>;
  /** Hears of each version that the search for the highest clear one tries, as `name@version`. */
  onTry(label: string): void;
}

interface Entry extends Group {
  choices: Choice[];
  members: GroupMembers;
  result?: SurveyGroup;
  /** The members whose highest clear version is still to be found. */
  searched: string[];
  hadFailure?: boolean;
}

/**
 * Judges each group of one install root. For those that can't simply be taken, it then looks for the highest clear
 * version.
 */
export async function surveyRoot(inputs: Inputs): Promise<void> {
  const { context, resolver, options } = inputs;
  const entries = await entriesOf(inputs);
  const progress = (): RootProgress => ({
    groups: entries.flatMap(({ result }) => result ?? []),
    waiting: entries.flatMap(({ result, members }) => (result ? [] : members)),
    searching: entries.flatMap(({ searched, members }) => (searched.length > 0 ? members.id : [])),
  });
  const tell = (): Promise<void> => inputs.onProgress(progress(), !entries.some(({ hadFailure }) => hadFailure));
  await tell();

  const isRationed = areNotesRationed(
    resolver.baseline.registry,
    entries.flatMap(({ choices }) => choices),
  );
  let pending = sortedBy(entries, ({ members }) => turnOf(members.targets));
  // A group that outgrows its share of the memory gets all of it afterwards, as `check` would give it.
  for (const inLanes of [true, false]) {
    await withAnalysis(context, resolver.baseline.root, { ...options, inLanes }, async (analysis) => {
      const survey = new GroupSurvey(inputs, analysis, isRationed);
      const inTurn = pLimit(analysis.width);
      await Promise.all(
        pending.map(async (entry) => {
          await inTurn(() => survey.judge(entry).then(tell));
          // Once the first verdict is out, more groups are opened than the workers can take. They then have work while
          // this process resolves groups and counts repairs, and each finds a question about packages that it knows.
          inTurn.concurrency = Math.max(analysis.width, MOST_OPEN_GROUPS);
          if (entry.searched.length > 0) await inTurn(() => survey.search(entry).then(tell));
        }),
      );
    });
    pending = pending.filter(({ result }) => !result);
    if (pending.length === 0) break;
  }
}

async function entriesOf({
  context,
  resolver: { baseline },
  outdated,
  options: { names = [] },
}: Inputs): Promise<Entry[]> {
  const { root } = baseline;
  const idOf = (leader: string): string =>
    root.path === context.project.roots[0]?.path ? leader : `${root.path}:${leader}`;
  const { targets } = await workFor(baseline, outdated.choices, false);
  const groups = (await groupsOf(baseline, targets)).filter(
    (group) => names.length === 0 || group.names.some((name) => names.includes(name)),
  );
  return groups.map((group) => {
    const isOwn = ({ name }: { name: string }): boolean => group.names.includes(name);
    const choices = outdated.choices.filter(isOwn);
    const members = {
      id: idOf(group.names[0]),
      root: root.path,
      targets: targets.filter(isOwn).map(({ name, from, to, workspaces }) => ({ name, from, to, workspaces })),
      selections: selectionsOf(baseline, choices),
      after: group.after.map(idOf),
    };
    return { ...group, choices, members, searched: [] };
  });
}

class GroupSurvey {
  readonly #inputs: Inputs;
  readonly #analysis: Analysis;
  readonly #isRationed: boolean;

  constructor(inputs: Inputs, analysis: Analysis, isRationed: boolean) {
    this.#isRationed = isRationed;
    this.#inputs = inputs;
    this.#analysis = analysis;
  }

  async judge(entry: Entry): Promise<void> {
    const { context, resolver } = this.#inputs;
    const { names, choices, members } = entry;
    let judgement: Judgement;
    let holds: SurveyGroup['reasons'] = [];
    let isCountUnsure = false;
    try {
      const upgrade = await resolver.upgradeOf(choosing({ choices }), { by: 'metadata', withCompanions: false });
      const asked = await this.#ask(upgrade);
      const { answer } = asked;
      if (this.#analysis.width > 1 && answer.skipped.some(({ reason }) => reason === 'memory')) return;
      const ask: typeof asked.ask = async (...question) => {
        const trial = await asked.ask(...question);
        isCountUnsure ||= trial.skipped.some(({ reason }) => reason === 'memory');
        return trial;
      };
      const { repairable, warnings } = await repairableIn(context, upgrade, { ...asked, ask });
      isCountUnsure ||= warnings.length > 0;
      judgement = judgementOf(answer, names[0], repairable.length);
      holds = this.#holdsOn(upgrade);
    } catch (error) {
      context.task.signal?.throwIfAborted();
      judgement = failedJudgement(error, names[0]);
    }
    const { verdict, installs, reasons } = judgement;
    entry.hadFailure = isCountUnsure || mayPass(reasons);
    const isFree = verdict === 'clear' && installs !== false && holds.length === 0;
    entry.result = {
      ...members,
      ...judgement,
      reasons: [...reasons, ...holds],
      held: holds.length > 0,
      highestClear: isFree ? members.selections : [],
    };
    // A package with no use is unknown at every version, so there is nothing to search for.
    const unused = reasons.filter(({ code }) => code === 'no-use-found').map((reason) => reason.package);
    entry.searched = isFree ? [] : names.filter((name) => !unused.includes(name));
  }

  async search(entry: Entry): Promise<void> {
    const { context, resolver } = this.#inputs;
    const { baseline } = resolver;
    // A version that can't be judged is not clear.
    const unlessAborted = (): null => {
      context.task.signal?.throwIfAborted();
      entry.hadFailure = true;
      return null;
    };
    const refused = (reasons: { code: string }[]): null => {
      entry.hadFailure ||= mayPass(reasons);
      return null;
    };
    const probe = async (choices: Choice[]): Promise<Probed | null> => {
      const resolved = (by: 'estimate' | 'metadata'): Promise<Upgrade> =>
        resolver.upgradeOf(choosing({ choices }), { by, withCompanions: true });
      const risksOf = async (one: Upgrade): Promise<{ code: string }[]> =>
        (await this.#analysis.risksOf(one)).flatMap(({ reason: code }) => (code ? { code } : []));
      // A risk rules a version out, so the manager is only asked about one that has none.
      let upgrade = await resolved('estimate');
      if (isEstimated(upgrade) && (await risksOf(upgrade)).length === 0) upgrade = await resolved('metadata');
      const outside = { targets: upgrade.targets.filter(({ name }) => !entry.names.includes(name)) };
      if (upgrade.blockers.length + this.#holdsOn(outside).length > 0) return refused(upgrade.blockers);
      const risks = await risksOf(upgrade);
      if (risks.length > 0) return refused(risks);
      const isClear = async (): Promise<boolean> => {
        this.#inputs.onTry(choices.map(({ name, to }) => `${name}@${to}`).at(-1) ?? '');
        const { verdicts } = (await this.#ask(upgrade, true)).answer;
        if (worstOf(verdicts) === 'clear') return true;
        refused(verdicts.flatMap(({ reasons }) => reasons));
        return false;
      };
      return { targets: upgrade.targets, isClear: () => isClear().catch(unlessAborted).then(Boolean) };
    };
    const search = highestClearOf(baseline, entry.searched, entry.choices, (choices) =>
      probe(choices).catch(unlessAborted),
    );
    const highestClear = selectionsOf(baseline, (await search.catch(unlessAborted)) ?? []);
    entry.result &&= { ...entry.result, highestClear };
    entry.searched = [];
  }

  /** Where GitHub's requests are too few for all groups, they go to the majors that are clear unless their notes object. */
  async #ask(upgrade: Upgrade, isProbe: boolean = false): ReturnType<typeof askWithNotes> {
    const ask = async (spares: (target: Target) => boolean): ReturnType<typeof askWithNotes> => {
      const crossings = upgrade.targets.map((target) => ({ ...target, sparesRequests: spares(target) }));
      const asked = await askWithNotes(this.#inputs.context, upgrade, this.#analysis, { isProbe, crossings });
      this.#inputs.known.note(asked.answer.sightings);
      return asked;
    };
    const first = await ask(() => this.#isRationed);
    const reasons = first.answer.verdicts.flatMap((verdict) => verdict.reasons);
    return this.#isRationed && hangsOnNotes(reasons) ? ask((target) => !isMajorMove(target)) : first;
  }

  #holdsOn({ targets }: Pick<Upgrade, 'targets'>): SurveyGroup['reasons'] {
    return this.#inputs.outdated.held
      .filter(({ choice, taken }) =>
        targets.some(({ name, to }) => name === choice.name && (taken === null || gt(to, taken))),
      )
      .map(({ choice, by, message }) => ({ code: `kept-by-${by}`, message, package: choice.name }));
  }
}
