import SemVer from 'semver/classes/semver.js';
import compare from 'semver/functions/compare.js';
import parse from 'semver/functions/parse.js';

/** One package's move from one version to another. */
export interface Crossing {
  /** The key in the manifest. */
  name: string;
  packageName: string;
  from: string;
  to: string;
  /** Only those of its notes are read that cost no request to GitHub's API. */
  sparesRequests?: boolean;
}

/** Whether a release is after the lower version, up to the higher. A downgrade crosses those that it undoes. */
export function crosses(crossing: Crossing, version: string): boolean {
  const [lower, higher] = boundsOf(crossing);
  return compare(version, lower) > 0 && compare(version, higher) <= 0;
}

export function boundsOf({ from, to }: Crossing): [lower: string, higher: string] {
  return compare(from, to) <= 0 ? [from, to] : [to, from];
}

/** Whether semver lets this release break: 2.0.0, 0.3.0, 0.0.4, or a prerelease of one. */
export function isMajor(version: string): boolean {
  const { major, minor, patch } = parse(version) ?? {};
  return major === 0 ? minor === 0 || patch === 0 : minor === 0 && patch === 0;
}

/** The first release of a version's major: 2.0.0 for 2.3.1, and 0.3.0 for 0.3.1. */
export function firstOfMajor(version: string): string {
  const { major, minor, patch } = parse(version) ?? {};
  return major ? `${major}.0.0` : minor ? `0.${minor}.0` : `0.0.${patch}`;
}

export function crossesMajor(crossing: Crossing): boolean {
  return crosses(crossing, firstOfMajor(boundsOf(crossing)[1])) || isMajor(boundsOf(crossing)[1]);
}

/** The same, for a move whose ends may be no versions. */
export function isMajorMove(crossing: Crossing): boolean {
  return parse(crossing.from) !== null && parse(crossing.to) !== null && crossesMajor(crossing);
}

/** The published releases that should have notes. Of the prereleases, that is only one that is moved to. */
export function releasesCrossed(crossing: Crossing, published: string[]): string[] {
  const [lower, higher] = boundsOf(crossing).map((version) => new SemVer(version)) as [SemVer, SemVer];
  const stable = published.filter((version) => !version.includes('-'));
  return [...new Set([...stable, higher.raw])]
    .map((version) => new SemVer(version))
    .filter((version) => version.compare(lower) > 0 && version.compare(higher) <= 0)
    .sort(compare)
    .map(({ raw }) => raw);
}

/**
 * The last release of each major that a move leaves behind, oldest first. Maintainers often name a successor only there,
 * and remove the old name in the next.
 */
export function partingReleases(crossing: Crossing, published: string[]): string[] {
  const crossed = compare(crossing.from, crossing.to) < 0 ? releasesCrossed(crossing, published) : [];
  return crossed.filter((version, at) => firstOfMajor(version) !== firstOfMajor(crossed[at + 1] ?? version));
}
