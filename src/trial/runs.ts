import type { ScriptFailure, Unreliable } from './try.schema.ts';

/** Used in place of a script's name when the install itself failed. */
export const INSTALL = 'install';

/** Installs these groups' upgrades afresh, and gives the failures among these scripts, or that of the install. */
export type RunGroups<Group> = (groups: Group[], scripts: string[]) => Promise<ScriptFailure[]>;

/** Ends a search that has relied on a script which turns out to flake. */
export class Flake extends Error {}

const BASELINE_PROBES = 3;

/** Remembers every run, and from those which scripts are reliable enough to judge a plan. */
export class Runs<Group> {
  count = 0;
  readonly unreliable = new Map<string, Unreliable>();
  readonly #all: Group[];
  readonly #scripts: string[];
  readonly #run: RunGroups<Group>;
  readonly #latest = new Map<string, ScriptFailure[]>();

  constructor(all: Group[], scripts: string[], run: RunGroups<Group>) {
    this.#all = all;
    this.#scripts = scripts;
    this.#run = run;
  }

  /** Runs all scripts without the plan and with it, and gives the failures with it. */
  async begin(): Promise<ScriptFailure[]> {
    const failures = await this.#fresh([], this.#scripts);
    for (const failure of failures) this.#distrust(failure, 'fails');
    if (failures.length > 0) await this.#fresh([], this.#scripts);
    return this.#all.length === 0 ? failures : this.#fresh(this.#all, this.#scripts);
  }

  /** The first failure that counts, by the last run of these groups or else by a new one. */
  async failure(groups: Group[]): Promise<ScriptFailure | undefined> {
    const known = this.unreliable.has(INSTALL) ? [] : this.#latest.get(this.#keyOf(groups));
    return known ? known.find(({ script }) => !this.unreliable.has(script)) : this.again(groups);
  }

  /** Like `failure`, but always by a new run. It throws a `Flake` if that contradicts the last run. */
  async again(groups: Group[]): Promise<ScriptFailure | undefined> {
    const trusted = this.#scripts.filter((script) => !this.unreliable.has(script));
    const distrusted = this.unreliable.size;
    const failures = await this.#fresh(groups, trusted);
    if (this.unreliable.size === distrusted) return failures[0];

    const flaking = [...this.unreliable.keys()].slice(distrusted);
    const isUnexplained = (): boolean =>
      flaking.some((script) => this.unreliable.get(script)?.behaviour === 'flakes-with-plan');
    for (let probe = 0; probe < BASELINE_PROBES && isUnexplained(); probe++) await this.#fresh([], flaking);
    throw new Flake();
  }

  async #fresh(groups: Group[], scripts: string[]): Promise<ScriptFailure[]> {
    this.count++;
    const key = this.#keyOf(groups);
    const [before, now] = [this.#latest.get(key), await this.#run(groups, scripts)];
    const earlier = before?.filter(({ script }) => script === INSTALL || scripts.includes(script)) ?? now;
    const both = [...earlier, ...now];
    const differing = both.filter(({ script }) => both.filter((other) => other.script === script).length === 1);
    // Where one install failed, nothing is known of that run's scripts.
    const install = differing.find(({ script }) => script === INSTALL);
    for (const failure of install ? [install] : differing)
      this.#distrust(failure, groups.length === 0 ? 'flakes' : 'flakes-with-plan');
    this.#latest.set(key, now);
    return now;
  }

  #distrust(failure: ScriptFailure, behaviour: Unreliable['behaviour']): void {
    this.unreliable.set(failure.script, { ...failure, behaviour });
  }

  #keyOf(groups: Group[]): string {
    return groups.map((group) => this.#all.indexOf(group)).join();
  }
}
