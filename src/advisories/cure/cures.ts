import satisfies from 'semver/functions/satisfies.js';
import type { DependencyRow } from '../../candidates/dependency-rows.ts';
import { remembered, sortedBy } from '../../host/collections.ts';
import { ApmError } from '../../host/errors.ts';
import { type LockGraph, labelOf, labelsIn } from '../../managers/lock-graph.ts';
import type { Baseline } from '../../plan/baseline.ts';
import type { Blocker } from '../../plan/resolution.schema.ts';
import type { Upgrade } from '../../plan/upgrade.ts';
import type { Hold, Holds } from '../../project/holds/holds.ts';
import { projectPath } from '../../project/install-root.ts';
import type { CureKind, NoCure, Vulnerability } from '../advisories.schema.ts';
import { usedBy } from '../chains.ts';
import type { PackageVersion } from '../service.ts';
import { BRINGS_ANOTHER, whyNoCure } from './no-cure.ts';
import { offendersIn, releasesLeadingTo } from './proof.ts';
import { selectionsForSteps, stepsOf } from './selections.ts';
import { type CureSearch, type CureStep, declarationsLocking, stepsAway } from './steps.ts';
import { Successors } from './successors.ts';

export interface Cure {
  kind: CureKind;
  steps: CureStep[];
  selections: string[];
  /** The selections for a second plan, where the first only makes room for the cure. */
  afterwards: string[];
  upgrade: Upgrade;
  /** A hold that forbids one of its moves. */
  held: (Hold & { name: string }) | null;
}

export interface CureSettings {
  baseline: Baseline;
  /** The one workspace in scope, or null for all. */
  workspace: string | null;
  holds: Holds;
  /** Whether a selection of this transitive package must name its workspace. */
  isPlaced(name: string): boolean;
  /** Resolves selections as a plan would, with the companions that they need. */
  resolve(selections: string[]): Promise<Upgrade>;
}

export type Goals = [Vulnerability, ...Vulnerability[]];

/** Whether `apm plan --secure` may take the cure without the user selecting it. */
export function isRoutine(cure: Cure | NoCure): boolean {
  return 'kind' in cure && ['lock', 'parent'].includes(cure.kind) && !cure.held && cure.upgrade.blockers.length === 0;
}

/**
 * What would block a plan of the cure. A failed resolution comes last, because the setting that caused it explains
 * more.
 */
export function blockersOf({ upgrade }: Cure): Blocker[] {
  return sortedBy(upgrade.blockers, ({ code }) => Number(code === 'resolver-failed'));
}

/** Each try excludes the releases that made the one before it fail. */
const MOST_TRIES = 8;

const GIVEN_UP: NoCure = {
  code: 'unknown',
  message: 'Its cure is unknown: none of the upgrades that apm tried clears it without bringing another.',
};

/** Finds the smallest upgrades that clear advisories in one install root, and proves each on the graph that it leads to. */
export class Cures {
  readonly #settings: CureSettings;
  /** The part of the baseline that the workspace in scope uses. */
  readonly #baseline: Baseline;
  readonly #successors: Successors;
  readonly #upgrades = new Map<string, Promise<Upgrade>>();

  constructor(settings: CureSettings) {
    const { baseline, workspace } = settings;
    this.#settings = settings;
    this.#successors = new Successors(baseline.registry);
    const graph = this.#inScope(baseline.graph);
    const paths = [...graph.importers.keys()].map((path) => projectPath(baseline.root, path));
    const rows = baseline.rows.flatMap((row): DependencyRow[] => {
      const [first, ...rest] = row.declarations.filter((each) => workspace === null || paths.includes(each.workspace));
      return first ? [{ ...row, declarations: [first, ...rest] }] : [];
    });
    this.#baseline = { ...baseline, graph, rows };
  }

  /**
   * One upgrade that clears all the goals and brings no other advisory, or why there is none. With `routineOnly`, it
   * tries no version that a hold or a declared range forbids.
   */
  async find(goals: Goals, { routineOnly = false } = {}): Promise<Cure | NoCure> {
    try {
      const atOnce = await this.#search(goals, routineOnly, false);
      if ('kind' in atOnce) return atOnce;
      const inTwo = await this.#search(goals, routineOnly, true);
      return 'kind' in inTwo ? inTwo : atOnce;
    } catch (error) {
      if (!(error instanceof ApmError)) throw error;
      return { code: 'unknown', message: `Its cure is unknown. ${error.message}` };
    }
  }

  selectionsFor(steps: CureStep[]): string[] {
    return selectionsForSteps(this.#settings.baseline, steps, this.#settings.isPlaced);
  }

  resolve(selections: string[]): Promise<Upgrade> {
    return remembered(this.#upgrades, selections.join(' '), () => this.#settings.resolve(selections));
  }

  async #search(goals: Goals, routineOnly: boolean, makesRoom: boolean): Promise<Cure | NoCure> {
    const { registry } = this.#baseline;
    const struck = new Set<string>();
    const allows = (from: PackageVersion, to: string): boolean =>
      !struck.has(`${from.name}@${to}`) && (!routineOnly || this.#isWithinLimits(from, to));
    const search = { baseline: this.#baseline, successors: this.#successors, allows };
    let blocked: Cure | undefined;
    for (let tries = 0; tries < MOST_TRIES; tries++) {
      const found = await stepsAway({ ...search, makesRoom }, goals);
      if (!Array.isArray(found))
        return blocked ?? (tries > 0 ? BRINGS_ANOTHER : whyNoCure(this.#successors, goals[0], found.stuckAt));
      const { steps, upgrade } = await this.#leanest(found, goals);
      const left = this.#leftBy(upgrade, goals);
      const later = makesRoom ? await this.#laterSteps(search, upgrade, left) : [];
      const offenders = [
        ...(await offendersIn(registry, upgrade, goals, steps)),
        ...(later.length > 0 ? [] : left.map(labelOf)),
      ];
      const conflicts = upgrade.blockers.flatMap(({ code, package: name }) => (code === 'peer-conflict' ? name : []));
      if (offenders.length === 0) {
        const cure = this.#cureOf(steps, later, upgrade, goals);
        if (conflicts.length === 0) return cure;
        blocked ??= cure;
      }

      const struckBefore = struck.size;
      for (const step of steps) {
        const { name } = step.from;
        const spoiled = await releasesLeadingTo(registry, offenders, step, upgrade.after);
        for (const version of conflicts.includes(name) ? [step.to, ...spoiled] : spoiled)
          struck.add(`${name}@${version}`);
      }
      if (struck.size === struckBefore) break;
    }
    return blocked ?? GIVEN_UP;
  }

  /**
   * Resolves with as few selections as possible. When a declared package moves, most managers also move it for the
   * parents that share its copy.
   */
  async #leanest(all: CureStep[], goals: Goals): Promise<{ steps: CureStep[]; upgrade: Upgrade }> {
    const resolved = async (steps: CureStep[]): Promise<{ steps: CureStep[]; upgrade: Upgrade }> => ({
      steps,
      upgrade: await this.resolve(this.selectionsFor(steps)),
    });
    const moveOf = ({ from, to }: CureStep): string => `${labelOf(from)} ${to}`;
    const declared = new Set(all.filter((step) => 'declaration' in step).map(moveOf));
    const lean = await resolved(all.filter((step) => 'declaration' in step || !declared.has(moveOf(step))));
    return this.#leftBy(lean.upgrade, goals).length === 0 ? lean : resolved(all);
  }

  #leftBy({ after }: Upgrade, goals: Goals): Vulnerability[] {
    const present = labelsIn(this.#inScope(after));
    return goals.filter((goal) => present.has(labelOf(goal)));
  }

  /** The moves in the lock alone that finish a cure, once this upgrade has made room for them. */
  async #laterSteps(search: CureSearch, { after }: Upgrade, left: Vulnerability[]): Promise<CureStep[]> {
    const baseline = { ...search.baseline, graph: this.#inScope(after), rows: [] };
    const steps = await stepsAway({ ...search, baseline }, left);
    return Array.isArray(steps) ? steps : [];
  }

  #cureOf(own: CureStep[], later: CureStep[], upgrade: Upgrade, goals: Goals): Cure {
    const { baseline, isPlaced } = this.#settings;
    const added = (origin: string): CureStep[] =>
      upgrade.targets.filter((target) => target.origin === origin).flatMap((target) => stepsOf(baseline, target));
    const steps = [...own, ...added('companion')];
    const holds = [...steps, ...added('required'), ...later].map(({ from, to }) => this.#holdAgainst(from, to));
    const declared = upgrade.targets.filter(({ transitive }) => !transitive);
    const kinds: [CureKind, boolean][] = [
      ['major', declared.some(({ from, to }) => !satisfies(to, `^${from}`, { includePrerelease: true }))],
      ['range', declared.some(({ edits }) => edits.length > 0)],
      ['parent', own.some(({ from }) => !goals.some((goal) => labelOf(goal) === labelOf(from)))],
    ];
    return {
      kind: kinds.find(([, applies]) => applies)?.[0] ?? 'lock',
      steps,
      selections: this.selectionsFor(steps),
      afterwards: selectionsForSteps({ ...baseline, graph: upgrade.after }, later, isPlaced),
      upgrade,
      held: holds.find((hold) => hold !== null) ?? null,
    };
  }

  #isWithinLimits(from: PackageVersion, to: string): boolean {
    const isInRange = declarationsLocking(this.#baseline, from).every(
      ({ specifier }) => specifier.isTag || satisfies(to, specifier.range, { loose: true }),
    );
    return isInRange && !this.#holdAgainst(from, to);
  }

  #holdAgainst({ name: packageName, version: from }: PackageVersion, to: string): Cure['held'] {
    const rows = this.#baseline.rows.filter((row) => row.packageName === packageName && row.current === from);
    for (const { name, declarations } of rows.length > 0 ? rows : [{ name: packageName, declarations: [] }]) {
      const hold = this.#settings.holds.on({ name, packageName, from, declarations }).find((one) => !one.allows(to));
      if (hold) return { ...hold, name };
    }
    return null;
  }

  #inScope(graph: LockGraph): LockGraph {
    return usedBy(this.#settings.baseline.root, graph, this.#settings.workspace);
  }
}
