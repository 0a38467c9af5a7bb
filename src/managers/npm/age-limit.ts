import picomatch from 'picomatch';
import gte from 'semver/functions/gte.js';
import { DAY } from '../../host/limits.ts';
import type { RunResult } from '../../host/processes.ts';
import type { Stage } from '../resolver.ts';

const KNOWS_MIN_RELEASE_AGE = '11.10.0';
const KNOWS_EXEMPTIONS = '11.17.0';

/** Up to 11.14, npm refuses `before` and `min-release-age` together, wherever each is set. So only one is ever used. */
export function ageFlags({ managerVersion, registryConfig }: Stage, milliseconds: number): string[] {
  if (gte(managerVersion, KNOWS_MIN_RELEASE_AGE) && !registryConfig.before)
    return [`--min-release-age=${milliseconds / DAY}`];
  return [`--before=${new Date(Date.now() - milliseconds).toISOString()}`];
}

/** Whether an npm that knows no exemptions has refused a version of an exempt package. */
export function refusedExempt({ managerVersion, releaseAge }: Stage, { stderr }: RunResult): boolean {
  const name = /No matching version found for (@?[^@\s]+)@.* with a date before/.exec(stderr)?.[1];
  return (
    name !== undefined && !gte(managerVersion, KNOWS_EXEMPTIONS) && picomatch.isMatch(name, releaseAge?.exempt ?? [])
  );
}
