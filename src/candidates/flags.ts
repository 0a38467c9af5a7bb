import gt from 'semver/functions/gt.js';
import satisfies from 'semver/functions/satisfies.js';
import { uniqueBy } from '../host/collections.ts';
import { plainLine } from '../host/plain-text.ts';
import type { RegistrySpecifier } from '../managers/specifier.ts';
import { type Release, isPrerelease } from '../registry/packument.ts';
import type { Flag } from './list.schema.ts';
import type { Offer } from './targets.ts';

/** What the user should know about the versions on offer. */
export function flagsOf(packageName: string, offer: Offer, specifiers: RegistrySpecifier[]): Flag[] {
  const flags: Flag[] = [];
  const offered = [offer.wanted(specifiers), offer.latest()].filter((version) => version !== offer.current);
  for (const release of [...new Set([offer.current, ...offered])].flatMap((version) => offer.release(version) ?? [])) {
    const { version, deprecated } = release;
    if (deprecated !== undefined)
      flags.push({ code: 'deprecated', version, message: `${version} is deprecated: ${plainLine(deprecated)}` });
    if (version === offer.current) continue;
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
    offer.takes(tagged.version) &&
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

/** `@types/babel__core` describes `@babel/core`. Any other package describes itself. */
export function typedPackageOf(name: string): string {
  return name.replace(/^@types\/(.+?)__/, '@$1/').replace(/^@types\//, '');
}

export function typesPackageOf(name: string): string {
  return `@types/${name.replace(/^@/, '').replace('/', '__')}`;
}
