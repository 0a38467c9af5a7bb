import picomatch from 'picomatch';
import Range from 'semver/classes/range.js';
import gt from 'semver/functions/gt.js';
import major from 'semver/functions/major.js';
import satisfies from 'semver/functions/satisfies.js';
import valid from 'semver/functions/valid.js';
import { oncePer, remembered, uniqueBy } from '../host/collections.ts';
import type { ReleaseAgeLimit } from '../managers/manager.ts';
import { type RegistrySpecifier, splitDescriptor } from '../managers/specifier.ts';
import { type Release, type ReleaseIndex, isPrerelease } from '../registry/packument.ts';

/** A range or a tag that a version must be inside. */
export type Bound = Pick<RegistrySpecifier, 'range' | 'isTag'>;

export const LATEST: Bound = { range: 'latest', isTag: true };

/** How far a package may move: inside its declared range, or counted from its current version, whatever is declared. */
export type Level = 'range' | 'patch' | 'minor' | 'latest';

/** The versions that one package can move to from one version. */
export class Offer {
  readonly index: ReleaseIndex;
  readonly current: string | null;
  /** False for a version that `only` has left out. */
  readonly takes: (version: string) => boolean;
  /** The releases above the current one that suit it, highest first, whatever their age. */
  readonly #newer: Release[];
  readonly #packageName: string;
  readonly #ageLimit: ReleaseAgeLimit | null;
  readonly #ranges = new Map<string, Range>();
  readonly #wanted = new Map<string, string | null>();
  readonly #now = Date.now();

  constructor(
    packageName: string,
    index: ReleaseIndex,
    current: string | null,
    ageLimit: ReleaseAgeLimit | null,
    takes: (version: string) => boolean = () => true,
  ) {
    this.takes = takes;
    this.index = index;
    this.current = current;
    this.#packageName = packageName;
    const ofScope = packageName.startsWith('@') ? ageLimit?.scopes?.[packageName.replace(/\/.*/, '')] : undefined;
    const milliseconds = ofScope ?? ageLimit?.milliseconds;
    this.#ageLimit = ageLimit && milliseconds ? { ...ageLimit, milliseconds } : null;

    const own = this.release(current);
    const takesPrereleases = current === null || isPrerelease(current);
    const above: Release[] = [];
    for (const release of index.releases.toReversed()) {
      if (own ? release === own : current !== null && !gt(release.version, current)) break;
      above.push(release);
    }
    const isDeprecated = own?.deprecated !== undefined;
    // If every later stable release is deprecated, the prerelease that is tagged `latest` is offered.
    const isAbandoned =
      isDeprecated && above.every(({ version, deprecated }) => isPrerelease(version) || deprecated !== undefined);
    this.#newer = above.filter(
      ({ version, deprecated }) =>
        (takesPrereleases || !isPrerelease(version) || (isAbandoned && version === index.tags.latest)) &&
        (isDeprecated || deprecated === undefined) &&
        takes(version),
    );
  }

  /** The same offer with fewer versions. */
  only(takes: (version: string) => boolean): Offer {
    const both = (version: string): boolean => this.takes(version) && takes(version);
    return new Offer(this.#packageName, this.index, this.current, this.#ageLimit, both);
  }

  release(version: string | null | undefined): Release | undefined {
    return this.index.releases.findLast((release) => release.version === version);
  }

  /** The suitable releases above the current one that are old enough, highest first. */
  newer(): Release[] {
    return this.#newer.filter((release) => !this.isTooYoung(release));
  }

  /** The version that an install takes inside all the bounds, and never below the current one. */
  wanted(declared: Bound[]): string | null {
    const bounds = uniqueBy(declared, ({ range }) => range);
    const key = bounds.map(({ range }) => range).join('\n');
    return remembered(this.#wanted, key, () => this.#highest(this.newer(), bounds)?.version ?? this.current);
  }

  /** The newest version up to the `latest` tag, and never below the current one. */
  latest(): string | null {
    return this.wanted([LATEST]);
  }

  /** The highest release that only the age limit keeps from being `latest` or `wanted`. */
  withheld(bounds: Bound[]): Release | undefined {
    if (!this.#ageLimit) return undefined;
    return [[LATEST], bounds]
      .map((each) => this.#highest(this.#newer, each))
      .find((release) => release && this.isTooYoung(release));
  }

  /** A tag allows every version up to the one that it names. */
  allows({ range, isTag }: Bound, version: string): boolean {
    if (!isTag) return this.#parsed(range).test(version);
    const tagged = valid(this.index.tags[range]);
    return tagged === null ? range === 'latest' : !gt(version, tagged);
  }

  /** As in npm, a range that allows the version tagged `latest` takes nothing above it, unless that one is deprecated. */
  stopsAtLatest(bounds: Bound[]): boolean {
    const tagged = this.release(this.index.tags.latest);
    if (!tagged || tagged.deprecated !== undefined) return false;
    return bounds.every((bound) => !bound.isTag && this.allows(bound, tagged.version));
  }

  /** A release with no known time is not held back: it is flagged instead. */
  isTooYoung({ version, time }: Release): boolean {
    if (!this.#ageLimit || time === undefined || this.#now - Date.parse(time) >= this.#ageLimit.milliseconds)
      return false;
    return this.ageLimitOf(version) !== null;
  }

  ageLimitOf(version: string): ReleaseAgeLimit | null {
    const isExempt = this.#ageLimit?.exempt.some((entry) => {
      const { name, rest } = splitDescriptor(entry);
      return (
        name !== '' &&
        picomatch.isMatch(this.#packageName, name) &&
        (rest === null || satisfies(version, rest.replace(/^npm:/, '')))
      );
    });
    return isExempt ? null : this.#ageLimit;
  }

  #highest(releases: Release[], declared: Bound[]): Release | undefined {
    const bounds = this.stopsAtLatest(declared) ? [...declared, LATEST] : declared;
    // Thousands of releases may lie above a range, so a binary search skips them.
    const ranges = bounds.filter(({ isTag }) => !isTag).map(({ range }) => this.#parsed(range));
    let [start, end] = [0, releases.length];
    while (start < end) {
      const middle = (start + end) >> 1;
      if (ranges.some((range) => liesAbove(range, (releases[middle] as Release).version))) start = middle + 1;
      else end = middle;
    }
    return releases.slice(start).find(({ version }) => bounds.every((bound) => this.allows(bound, version)));
  }

  #parsed(range: string): Range {
    return remembered(this.#ranges, range, () => new Range(range, { loose: true }));
  }
}

/**
 * Whether the version lies above every alternative of the range. semver's `gtr` won't do, because it also says that of
 * prereleases inside the range.
 */
function liesAbove({ set }: Range, version: string): boolean {
  return set.every((comparators) =>
    comparators.some(({ operator, value, semver }) => value !== '' && operator[0] !== '>' && gt(version, semver)),
  );
}

/** A survey asks about the same packages for many groups. */
const firstOffers = oncePer((_index: ReleaseIndex) => new Map<ReleaseAgeLimit | null, Offer>());

/** What an install would take where nothing is locked: the newest in range, a deprecated one only as a last resort. */
export function newestInRange(
  packageName: string,
  index: ReleaseIndex,
  specifier: RegistrySpecifier,
  ageLimit: ReleaseAgeLimit | null,
): string | null {
  if (specifier.isTag) return valid(index.tags[specifier.range]);
  const offer = remembered(firstOffers(index), ageLimit, () => new Offer(packageName, index, null, ageLimit));
  return (
    offer.wanted([specifier]) ??
    index.releases.findLast(({ version }) => offer.allows(specifier, version))?.version ??
    null
  );
}

/**
 * The newest version up to a level, and never below the current one. As for `^`, a major is the first number that is
 * not zero. Only `latest` takes a prerelease, where the offer has one.
 */
export function newestUpTo(offer: Offer, level: Level, declared: Bound[]): string | null {
  const { current } = offer;
  if (current === null) return null;
  const from = (operator: string): Bound => ({ range: operator + current.replace(/[-+].*/, ''), isTag: false });
  const inside = (...bounds: Bound[]): string => offer.wanted(bounds) ?? current;
  const installed = declared.length > 0 ? inside(...declared) : current;
  const to = {
    range: () => inside(...declared, from('^')),
    patch: () => inside(from('~'), from('^')),
    minor: () => inside(from('^')),
    // The tag can lie below the current version, or below what the range takes.
    latest: () => [inside(LATEST), inside(from('^')), installed].reduce((a, b) => (gt(a, b) ? a : b)),
  }[level]();
  // The level `range` takes nothing above what an install would take. And a declared tag can't resolve to a version
  // below the tagged one.
  const isRefused = gt(to, installed) ? level === 'range' : gt(installed, to) && declared.some(({ isTag }) => isTag);
  return isRefused || (level !== 'latest' && isPrerelease(to)) ? current : to;
}

/** The difference of the majors, and at least 1 where latest is newer and outside `^current`. */
export function majorsBehind(current: string, latest: string): number {
  if (!gt(latest, current)) return 0;
  return major(latest) - major(current) || (satisfies(latest, `^${current}`, { includePrerelease: true }) ? 0 : 1);
}
