import Range from 'semver/classes/range.js';
import SemVer from 'semver/classes/semver.js';
import gt from 'semver/functions/gt.js';
import satisfies from 'semver/functions/satisfies.js';
import validRange from 'semver/ranges/valid.js';
import { type Limited, limitsOn, suited, within } from '../../candidates/limits.ts';
import { type Bound, LATEST, type Level, Offer, newestUpTo } from '../../candidates/targets.ts';
import { groupBy, oncePer, remembered } from '../../host/collections.ts';
import { lookupError } from '../../registry/lookup.ts';
import { type Release, type ReleaseIndex, isPrerelease } from '../../registry/packument.ts';
import type { Registry } from '../../registry/registry.ts';
import type { Baseline } from '../baseline.ts';
import type { Wish } from './selection.ts';

/** What a name alone means: what an install takes inside the declared range, or the newest version up to a level. */
export type BareName = 'wanted' | Exclude<Level, 'range'>;

/** A package at its current version, with the ranges that hold it. */
export interface VersionStanding {
  packageName: string;
  from: string;
  specifiers: Bound[];
  /** Narrows what a name alone can mean. */
  suit?: (offer: Offer) => Offer;
}

/** A plan can't go on without the versions of a package that it must move, so a failed look-up throws. */
export async function offerOf(
  registry: Registry,
  { packageName, from }: Omit<VersionStanding, 'specifiers'>,
  { prereleases = isPrerelease(from), fresh = false } = {},
): Promise<Offer> {
  const index = await registry.releases(packageName, { prereleases, fresh });
  if (!index.ok) throw lookupError(packageName, index);
  return new Offer(packageName, index.value, from, registry.releaseAge);
}

/**
 * The version that apm may take by itself, by the caller's search. One that needs a newer Node is a last resort. Where
 * only a hold stands in the way, `held` is what a selection could take.
 */
export async function takenUnasked(
  baseline: Baseline,
  limited: Limited,
  offer: Offer,
  find: (offer: Offer) => string | undefined | Promise<string | undefined>,
): Promise<{ to?: string; held?: { to: string; why: string } }> {
  const limits = await limitsOn(baseline, limited, offer);
  const holds = limits.filter(({ by }) => by === 'hold');
  const to = (await find(within(suited(baseline.root, limited, offer), limits))) ?? (await find(within(offer, holds)));
  if (to !== undefined || holds.length === 0) return { to };
  const free = await find(offer);
  const hold = free === undefined ? undefined : holds.find(({ allows }) => !allows(free));
  return free !== undefined && hold ? { held: { to: free, why: hold.why(free) } } : {};
}

/** The version that a wish means, or why there is none. */
export async function versionFor(
  registry: Registry,
  standing: VersionStanding,
  wish: Wish,
  bareName: BareName,
): Promise<{ version: string } | { refusal: string }> {
  const first = pick(await offerOf(registry, standing), standing, wish, bareName);
  if ('version' in first) return first;
  // The version may be a prerelease, or younger than the cached answer.
  return pick(await offerOf(registry, standing, { prereleases: true, fresh: true }), standing, wish, bareName);
}

function pick(
  offer: Offer,
  { packageName, from, specifiers, suit = (same) => same }: VersionStanding,
  wish: Wish,
  bareName: BareName,
): { version: string } | { refusal: string } {
  if (wish.kind === 'bare' && (bareName === 'patch' || bareName === 'minor'))
    return { version: newestUpTo(suit(offer), bareName, specifiers) ?? from };
  if (wish.kind === 'bare')
    return { version: suit(offer).wanted(bareName === 'wanted' ? specifiers : [LATEST]) ?? from };
  if (wish.kind === 'tag' && wish.tag === 'latest') return { version: offer.latest() ?? from };

  const written = wish.kind === 'range' ? wish.range : wish.kind === 'tag' ? wish.tag : wish.version;
  const range = wish.kind === 'tag' ? offer.index.tags[wish.tag] : written;
  const matching = offer.index.releases.filter(({ version }) => typeof range === 'string' && satisfies(version, range));
  const best = preferred(offer, matching, wish.kind === 'range' ? [wish.range] : []);
  const version = (best.at(-1) ?? matching.find((release) => release.version === from))?.version;
  // A range that holds the current version never takes it down.
  if (version) return { version: gt(from, version) && satisfies(from, range ?? '') ? from : version };
  const young = matching.at(-1);
  if (!young)
    return {
      refusal: `${packageName} has no ${wish.kind === 'range' ? 'version in' : wish.kind} ${written}. Its latest is ${offer.latest()}.`,
    };
  const limit = offer.ageLimitOf(young.version)?.setting;
  return {
    refusal: `${packageName}@${young.version} was published on ${young.time?.slice(0, 10)}, which is too recent for ${limit}. Select an older version, or wait.`,
  };
}

/** Those that an install of the ranges could take, and of them the ones that are not deprecated where there are any. */
function preferred(offer: Offer, releases: Release[], ranges: string[]): Release[] {
  const isCapped = ranges.length > 0 && offer.stopsAtLatest(ranges.map((range) => ({ range, isTag: false })));
  const oldEnough = releases.filter(
    (release) => !offer.isTooYoung(release) && (!isCapped || offer.allows(LATEST, release.version)),
  );
  const maintained = oldEnough.filter(({ deprecated }) => deprecated === undefined);
  return maintained.length > 0 ? maintained : oldEnough;
}

/** The order in which to try versions for the smallest step: the lowest major first, and in it the newest first. */
export function smallestStepFirst(versions: string[]): string[] {
  const ascending = versions.map((version) => new SemVer(version)).sort((a, b) => a.compare(b));
  const lines = groupBy(ascending, ({ major, minor }) => (major > 0 ? `${major}` : `0.${minor}`));
  return [...lines.values()].flatMap((line) => line.toReversed().map(({ raw }) => raw));
}

/** A survey asks for the same ranges in many groups, and some packages have thousands of releases. */
const matchesIn = oncePer((_index: ReleaseIndex) => new Map<string, Release[]>());

function releasesIn(index: ReleaseIndex, ranges: string[]): Release[] {
  return remembered(matchesIn(index), ranges.join('\n'), () => {
    const parsed = ranges.map((range) => new Range(range, { loose: true }));
    return index.releases.filter(({ version }) => parsed.every((range) => range.test(version)));
  });
}

/** The version to take for ranges that another package asks for: the smallest step up, or else the highest below. */
export function versionInRanges(offer: Offer, from: string, ranges: string[]): string | undefined {
  if (!ranges.every((range) => validRange(range, { loose: true }) !== null)) return undefined;
  const matching = releasesIn(offer.index, ranges).filter(({ version }) => offer.takes(version));
  const stable = matching.filter(({ version }) => !isPrerelease(version));
  const versions = preferred(offer, stable.length > 0 ? stable : matching, ranges).map(({ version }) => version);
  return smallestStepFirst(versions.filter((version) => gt(version, from)))[0] ?? versions.at(-1);
}
