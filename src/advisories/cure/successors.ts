import SemVer from 'semver/classes/semver.js';
import { Offer } from '../../candidates/targets.ts';
import { remembered, sortedBy } from '../../host/collections.ts';
import { labelOf } from '../../managers/lock-graph.ts';
import { lookupError } from '../../registry/lookup.ts';
import { type Release, isPrerelease } from '../../registry/packument.ts';
import type { Registry } from '../../registry/registry.ts';
import { flawOf } from '../advisory.ts';
import { type PackageVersion, askAdvisories } from '../service.ts';

/** A release above a locked version. */
export interface SuccessorVersion {
  version: string;
  flaws: Set<string>;
  /** Whether it has a flaw that the locked version lacks. */
  bringsAnother: boolean;
  /** The setting that it is too recent for. */
  withheldBy: string | null;
}

/** The releases that a cure may move to. A look-up that fails throws. */
export class Successors {
  readonly #registry: Registry;
  readonly #known = new Map<string, Promise<SuccessorVersion[]>>();

  constructor(registry: Registry) {
    this.#registry = registry;
  }

  /** The releases above a locked version, the smallest step first. Within one major, deprecated releases come last. */
  of(locked: PackageVersion): Promise<SuccessorVersion[]> {
    return remembered(this.#known, labelOf(locked), () => this.#lookUp(locked));
  }

  async offerOf({ name, version }: PackageVersion): Promise<Offer> {
    const index = await this.#registry.releases(name, { prereleases: isPrerelease(version) });
    if (!index.ok) throw lookupError(name, index);
    return new Offer(name, index.value, version, this.#registry.releaseAge);
  }

  async #lookUp(locked: PackageVersion): Promise<SuccessorVersion[]> {
    const { name } = locked;
    const offer = await this.offerOf(locked);
    const current = new SemVer(locked.version, { loose: true });
    const newer = offer.index.releases.filter(
      ({ version }) => current.compare(version) < 0 && (!isPrerelease(version) || isPrerelease(locked.version)),
    );
    // A reply holds only the advisories on the versions that were sent.
    const answers = await askAdvisories(this.#registry, [locked, ...newer.map(({ version }) => ({ name, version }))], {
      insists: true,
    });
    const flawsOf = (version: string): Set<string> => {
      const answer = answers.get(labelOf({ name, version }));
      if (answer?.ok === false) throw lookupError(`the advisories on later releases of ${name}`, answer);
      return new Set(answer?.value.map(flawOf));
    };
    const today = flawsOf(locked.version);
    return sortedBy(newer, lineOf, ({ deprecated }) => Number(deprecated !== undefined)).map((release) => {
      const { version } = release;
      const flaws = flawsOf(version);
      const withheldBy = offer.isTooYoung(release) ? (offer.ageLimitOf(version)?.setting ?? null) : null;
      return { version, flaws, bringsAnother: [...flaws].some((flaw) => !today.has(flaw)), withheldBy };
    });
  }
}

/** A number by which releases sort by their major. Below 1.0.0, each minor counts as a major. */
function lineOf({ version }: Release): number {
  const { major, minor } = new SemVer(version);
  return major || -1 / (minor + 1);
}
