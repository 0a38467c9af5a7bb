import picomatch from 'picomatch';
import gt from 'semver/functions/gt.js';
import major from 'semver/functions/major.js';
import satisfies from 'semver/functions/satisfies.js';
import valid from 'semver/functions/valid.js';
import type { ReleaseAgeLimit } from '../managers/manager.ts';
import { type RegistrySpecifier, splitDescriptor } from '../managers/specifier.ts';
import type { Release, ReleaseIndex } from '../registry/packument.ts';

/** The versions that one package can move to from one version. */
export class Offer {
  readonly index: ReleaseIndex;
  readonly current: string | null;
  /** The releases above the current one that suit it, highest first, whatever their age. */
  readonly #newer: Release[];
  readonly #packageName: string;
  readonly #ageLimit: ReleaseAgeLimit | null;
  readonly #now = Date.now();

  constructor(packageName: string, index: ReleaseIndex, current: string | null, ageLimit: ReleaseAgeLimit | null) {
    this.index = index;
    this.current = current;
    this.#packageName = packageName;
    const ofScope = packageName.startsWith('@') ? ageLimit?.scopes?.[packageName.replace(/\/.*/, '')] : undefined;
    const milliseconds = ofScope ?? ageLimit?.milliseconds;
    this.#ageLimit = ageLimit && milliseconds ? { ...ageLimit, milliseconds } : null;
    const takesPrereleases = current === null || isPrerelease(current);
    const takesDeprecated = this.release(current)?.deprecated !== undefined;
    const suitable = index.releases.filter(
      ({ version, deprecated }) =>
        (takesPrereleases || !isPrerelease(version)) && (takesDeprecated || deprecated === undefined),
    );
    this.#newer = suitable
      .slice(suitable.findLastIndex(({ version }) => current !== null && !gt(version, current)) + 1)
      .reverse();
  }

  release(version: string | null | undefined): Release | undefined {
    return this.index.releases.find((release) => release.version === version);
  }

  /** The suitable releases above the current one that are old enough, highest first. */
  newer(): Release[] {
    return this.#newer.filter((release) => !this.isTooYoung(release));
  }

  /** The newest version inside all the specifiers, and never below the current one. */
  wanted(specifiers: Pick<RegistrySpecifier, 'range' | 'isTag'>[]): string | null {
    return (
      this.newer().find(({ version }) => specifiers.every((specifier) => this.allows(specifier, version)))?.version ??
      this.current
    );
  }

  /** The newest version up to the `latest` tag, and never below the current one. */
  latest(): string | null {
    return this.wanted([{ range: 'latest', isTag: true }]);
  }

  /** The highest release that only the age limit keeps from being `latest` or `wanted`. */
  withheld(specifiers: RegistrySpecifier[]): Release | undefined {
    const highestIn = (all: Pick<RegistrySpecifier, 'range' | 'isTag'>[]): Release | undefined =>
      this.#newer.find(({ version }) => all.every((specifier) => this.allows(specifier, version)));
    return [highestIn([{ range: 'latest', isTag: true }]), highestIn(specifiers)].find(
      (release) => release && this.isTooYoung(release),
    );
  }

  /** A tag allows every version up to the one that it names. */
  allows({ range, isTag }: Pick<RegistrySpecifier, 'range' | 'isTag'>, version: string): boolean {
    if (!isTag) return satisfies(version, range, { loose: true });
    const tagged = valid(this.index.tags[range]);
    return tagged === null ? range === 'latest' : !gt(version, tagged);
  }

  /** A release with no known time is not held back: it is flagged instead. */
  isTooYoung({ version, time }: Release): boolean {
    const limit = this.ageLimitOf(version);
    return limit !== null && time !== undefined && this.#now - Date.parse(time) < limit.milliseconds;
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
}

/** What an install would take where nothing is locked: the newest in range, a deprecated one only as a last resort. */
export function newestInRange(
  packageName: string,
  index: ReleaseIndex,
  specifier: RegistrySpecifier,
  ageLimit: ReleaseAgeLimit | null,
): string | null {
  const offer = new Offer(packageName, index, null, ageLimit);
  if (specifier.isTag) return valid(index.tags[specifier.range]);
  return (
    offer.wanted([specifier]) ??
    index.releases.findLast(({ version }) => offer.allows(specifier, version))?.version ??
    null
  );
}

export function isPrerelease(version: string): boolean {
  return /^[^+]*-/.test(version);
}

/** The difference of the majors, and at least 1 where latest is newer and outside `^current`. */
export function majorsBehind(current: string, latest: string): number {
  if (!gt(latest, current)) return 0;
  return Math.max(
    major(latest) - major(current),
    satisfies(latest, `^${current}`, { includePrerelease: true }) ? 0 : 1,
  );
}
