import { type Crossing, boundsOf, isMajorMove } from '../crossing.ts';

/** What GitHub grants each hour to a caller without a token. */
const WITHOUT_TOKEN = 60;
/** What a major costs with all its sources, on average. */
const FULL_NEED = 5;
const MINOR_NEED = 2;

/**
 * Shares the API's hourly limit among the upgrades of one run. Each major upgrade has a claim until its guide has been
 * looked for.
 *
 * 1. Every claim has a few requests reserved, enough to find most guides.
 * 2. A claim may make more requests if that leaves the others their reserve.
 * 3. Any other request must leave the claims one more each. When requests are short, it first waits for them.
 * 4. An upgrade within one major only asks while there are plenty.
 */
export class Allowance {
  #remaining: number;
  readonly #firstNeed: number;
  /** How many requests each claim has made. */
  readonly #claims = new Map<string, number>();
  readonly #waiting: (() => void)[] = [];

  constructor(hasToken: boolean, hasFreeFiles: boolean) {
    this.#remaining = hasToken ? Infinity : WITHOUT_TOKEN;
    // One request lists the repository's files. Another reads the guide, unless files are free.
    this.#firstNeed = hasFreeFiles ? 1 : 2;
  }

  claim(crossing: Crossing): void {
    this.#claims.set(keyOf(crossing), this.#claims.get(keyOf(crossing)) ?? 0);
  }

  release(crossing: Crossing): void {
    this.#claims.delete(keyOf(crossing));
    for (const resume of this.#waiting.splice(0)) resume();
  }

  /** Whether too few requests are left for every claim to read every source. Guides then come first. */
  get isShort(): boolean {
    return this.#remaining < FULL_NEED * this.#claims.size;
  }

  /** Whether a request that will probably add little can be afforded. */
  get isPlenty(): boolean {
    return this.#remaining - this.#owed(FULL_NEED) > WITHOUT_TOKEN / 2;
  }

  /** Whether what is left is enough to read every source for these upgrades. */
  covers(crossings: Crossing[]): boolean {
    const needs = crossings.map((crossing) => (isMajorMove(crossing) ? FULL_NEED : MINOR_NEED));
    return needs.reduce((sum, need) => sum + need, 0) <= this.#remaining;
  }

  /** Takes in what an answer says is left. Earlier runs may have used some, and a server may have a higher limit. */
  learn(remaining: number): void {
    this.#remaining = remaining > WITHOUT_TOKEN ? remaining : Math.min(this.#remaining, remaining);
  }

  async turnOf(crossing: Crossing): Promise<void> {
    while (this.isShort && !crossing.sparesRequests && !this.#claims.has(keyOf(crossing)))
      await new Promise<void>((resolve) => this.#waiting.push(resolve));
  }

  /** False where there is no room for the request. */
  spend(crossing: Crossing): boolean {
    if (crossing.sparesRequests || (!isMajorMove(crossing) && !this.isPlenty)) return false;
    const asked = this.#claims.get(keyOf(crossing));
    const isReserved = asked !== undefined && asked < this.#firstNeed;
    if (this.#remaining <= (isReserved ? 0 : this.#owed(this.#firstNeed + Number(asked === undefined)))) return false;
    if (asked !== undefined) this.#claims.set(keyOf(crossing), asked + 1);
    this.#remaining--;
    return true;
  }

  #owed(need: number): number {
    return [...this.#claims.values()].reduce((sum, asked) => sum + Math.max(0, need - asked), 0);
  }
}

function keyOf(crossing: Crossing): string {
  return `${crossing.packageName}@${boundsOf(crossing)[1]}`;
}
