import { type Crossing, boundsOf } from '../crossing.ts';

/** What GitHub grants each hour to a caller without a token. */
const WITHOUT_TOKEN = 60;
/** What a major costs with all its sources, on average. */
const FULL_NEED = 5;

interface Claim {
  asked: number;
  hasBegun: boolean;
}

/**
 * Shares the API's hourly limit among the upgrades of one run. Each major upgrade has a claim until its guide has been
 * looked for.
 *
 * 1. Every claim has a few requests reserved, enough to find most guides.
 * 2. A claim may make more requests if that leaves the others their reserve.
 * 3. Any other request must leave the claims one more each. When requests are short, it first waits for the claims that
 * have begun.
 */
export class Allowance {
  #remaining: number;
  readonly #firstNeed: number;
  readonly #claims = new Map<string, Claim>();
  readonly #waiting: (() => void)[] = [];

  constructor(hasToken: boolean, hasFreeFiles: boolean) {
    this.#remaining = hasToken ? Infinity : WITHOUT_TOKEN;
    // One request lists the repository's files. Another reads the guide, unless files are free.
    this.#firstNeed = hasFreeFiles ? 1 : 2;
  }

  claim(crossing: Crossing, hasBegun: boolean): void {
    this.#claims.set(keyOf(crossing), { asked: this.#claims.get(keyOf(crossing))?.asked ?? 0, hasBegun });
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

  /** Takes in what an answer says is left. Earlier runs may have used some, and a server may have a higher limit. */
  learn(remaining: number): void {
    this.#remaining = remaining > WITHOUT_TOKEN ? remaining : Math.min(this.#remaining, remaining);
  }

  async turnOf(crossing: Crossing): Promise<void> {
    const isBehind = (): boolean =>
      !this.#claims.has(keyOf(crossing)) && [...this.#claims.values()].some(({ hasBegun }) => hasBegun);
    while (this.isShort && isBehind()) await new Promise<void>((resolve) => this.#waiting.push(resolve));
  }

  /** False where there is no room for the request. */
  spend(crossing: Crossing): boolean {
    const claim = this.#claims.get(keyOf(crossing));
    const kept = !claim
      ? this.#owed(this.#firstNeed + 1)
      : claim.asked < this.#firstNeed
        ? 0
        : this.#owed(this.#firstNeed);
    if (this.#remaining <= kept) return false;
    if (claim) claim.asked++;
    this.#remaining--;
    return true;
  }

  #owed(need: number): number {
    return [...this.#claims.values()].reduce((sum, { asked }) => sum + Math.max(0, need - asked), 0);
  }
}

function keyOf(crossing: Crossing): string {
  return `${crossing.packageName}@${boundsOf(crossing)[1]}`;
}
