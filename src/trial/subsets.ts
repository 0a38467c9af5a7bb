/**
 * The first item whose addition makes `holds` true, in about log n calls. It must be false of none of the items, and
 * true of all.
 */
export async function turningPoint<T>(items: T[], holds: (first: T[]) => Promise<boolean>): Promise<number> {
  let [low, high] = [0, items.length - 1];
  while (low < high) {
    const middle = Math.floor((low + high) / 2);
    if (await holds(items.slice(0, middle + 1))) high = middle;
    else low = middle + 1;
  }
  return low;
}

/**
 * Finds the subsets of a plan that can be planned by themselves. It learns which group needs which from each refusal.
 */
export class Subsets<Group> {
  readonly #all: Group[];
  readonly #canPlan: (groups: Group[]) => Promise<boolean>;
  readonly #needs: [group: Group, needed: Group][] = [];

  constructor(all: Group[], canPlan: (groups: Group[]) => Promise<boolean>) {
    this.#all = all;
    this.#canPlan = async (groups) => groups.length === 0 || groups.length === all.length || canPlan(groups);
  }

  /** The groups, and those that they can't be planned without. */
  async with(groups: Group[]): Promise<Group[]> {
    const closed = this.#closure(groups);
    return (await this.#learnsFrom(closed)) ? this.with(groups) : closed;
  }

  /** The groups less some, and less those that can't be planned without them. */
  async without(groups: Group[], removed: Group[]): Promise<Group[]> {
    const rest = this.#closure(groups.filter((group) => !removed.some((gone) => this.needs(group, gone))));
    return (await this.#learnsFrom(rest)) ? this.without(groups, removed) : rest;
  }

  /** Whether a group is known to need another. Each group needs itself. */
  needs(group: Group, other: Group): boolean {
    return this.#closure([group]).includes(other);
  }

  #closure(groups: Group[]): Group[] {
    const found = new Set(groups);
    for (const member of found) for (const [group, needed] of this.#needs) if (group === member) found.add(needed);
    return this.#all.filter((group) => found.has(group));
  }

  /** If the groups can't be planned, finds one group at fault and another that it needs. No script runs for this. */
  async #learnsFrom(groups: Group[]): Promise<boolean> {
    if (await this.#canPlan(groups)) return false;
    const at = await turningPoint(groups, async (first) => !(await this.#canPlan(this.#closure(first))));
    const refused = this.#closure(groups.slice(0, at + 1));
    const others = this.#all.filter((group) => !refused.includes(group));
    this.#needs.push([groups[at] as Group, await this.#lacking(refused, others)]);
    return true;
  }

  async #lacking(refused: Group[], others: Group[]): Promise<Group> {
    const mends = (more: Group[]): Promise<boolean> => this.#canPlan(this.#closure([...refused, ...more]));
    const likely = others[await turningPoint(others, mends)] as Group;
    // Bisection is misled where another group has a need of its own.
    for (const other of new Set([likely, ...others])) if (await mends([other])) return other;
    return likely;
  }
}
