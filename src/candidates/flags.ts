import gt from 'semver/functions/gt.js';
import satisfies from 'semver/functions/satisfies.js';
import minVersion from 'semver/ranges/min-version.js';
import validRange from 'semver/ranges/valid.js';
import { remembered, uniqueBy } from '../host/collections.ts';
import { plainLine } from '../host/plain-text.ts';
import type { RegistrySpecifier } from '../managers/specifier.ts';
import { type Release, isPrerelease } from '../registry/packument.ts';
import type { Flag } from './list.schema.ts';
import type { Offer } from './targets.ts';

const lowestOfRange = new Map<string, string | null>();
const nodeVerdicts = new Map<string, boolean>();

/** The lowest Node that a range allows, or null where it is not a range. */
export function lowestNode(range: string | null | undefined): string | null {
  if (!range) return null;
  return remembered(
    lowestOfRange,
    range,
    () => (validRange(range, { loose: true }) && minVersion(range, { loose: true })?.version) ?? null,
  );
}

/**
 * Whether a release needs a newer Node than the lowest that the project's `engines` allows. A project that says `>=18`
 * names a major and not 18.0.0, so a release that runs on some 18.x fits.
 */
export function needsNewerNode({ node }: Release, projectNode: string | null): boolean {
  return remembered(nodeVerdicts, `${node}\n${projectNode}`, () => isAbove(node, projectNode));
}

function isAbove(releaseNode: string | undefined, projectNode: string | null): boolean {
  const floor = lowestNode(projectNode);
  const needed = floor && lowestNode(releaseNode);
  if (floor === null || needed === null) return false;
  const namesOnlyMajor = !new RegExp(`\\b${floor.split('.')[0]}\\.\\d`).test(projectNode ?? '');
  return !satisfies(needed, namesOnlyMajor ? `<=${floor.split('.')[0]}` : `<=${floor}`, { includePrerelease: true });
}

/** What the user should know about the versions on offer. */
export function flagsOf(
  packageName: string,
  offer: Offer,
  specifiers: RegistrySpecifier[],
  projectNode: string | null,
): Flag[] {
  const flags: Flag[] = [];
  const offered = [offer.wanted(specifiers), offer.latest()].filter((version) => version !== offer.current);
  for (const release of [...new Set([offer.current, ...offered])].flatMap((version) => offer.release(version) ?? [])) {
    const { version, deprecated } = release;
    if (deprecated !== undefined)
      flags.push({ code: 'deprecated', version, message: `${version} is deprecated: ${plainLine(deprecated)}` });
    if (version === offer.current) continue;
    if (needsNewerNode(release, projectNode)) {
      flags.push({
        code: 'needs-newer-node',
        version,
        message: `${version} needs Node ${release.node}, and the project's engines say ${projectNode}`,
      });
    }
    const limit = offer.ageLimitOf(version);
    if (limit && release.time === undefined) {
      flags.push({
        code: 'age-unknown',
        version,
        message: `${version}: age unknown, since the registry gives no time, so ${limit.setting} can't be applied`,
      });
    }
  }

  const tagged = offer.release(offer.index.tags.latest);
  if (tagged?.deprecated !== undefined && isTypesStub(packageName, tagged)) {
    flags.push({
      code: 'ships-own-types',
      version: tagged.version,
      message: `${typedPackageOf(packageName)} now ships its own types, and ${tagged.version} is only a stub`,
    });
  } else if (
    tagged?.deprecated !== undefined &&
    offer.current !== null &&
    satisfies(tagged.version, `>${offer.current}`)
  ) {
    flags.push({
      code: 'deprecated',
      version: tagged.version,
      message: `${tagged.version} is deprecated: ${plainLine(tagged.deprecated)}`,
    });
  }

  const offeredLatest = offer.latest();
  if (tagged && isPrerelease(tagged.version) && offer.current !== null && !isPrerelease(offer.current)) {
    const { version } = tagged;
    const howToTake = version === offeredLatest ? '' : `, which is taken only where it is selected`;
    const message = `the latest tag names the prerelease ${version}${howToTake}`;
    if (gt(version, offer.current)) flags.push({ code: 'prerelease', version, message });
  }

  const young = offer.withheld(specifiers);
  if (young?.time) {
    const message = `${young.version} is withheld by ${offer.ageLimitOf(young.version)?.setting}: it was published on ${new Date(young.time).toISOString().slice(0, 10)}`;
    flags.push({ code: 'withheld', version: young.version, message });
  }
  return uniqueBy(flags, ({ message }) => message);
}

export function isTypesStub(packageName: string, { deprecated }: Release): boolean {
  return packageName.startsWith('@types/') && /\bstub\b|own type/i.test(deprecated ?? '');
}

/** `@types/babel__core` describes `@babel/core`. */
export function typedPackageOf(typesName: string): string {
  return typesName.slice('@types/'.length).replace(/^(.+?)__/, '@$1/');
}

export function typesPackageOf(name: string): string {
  return `@types/${name.replace(/^@/, '').replace('/', '__')}`;
}
