import { type JsonObject, malformed, objectOf, stringOf, stringsOf } from '../../../host/json.ts';
import { DAY, MINUTE } from '../../../host/limits.ts';
import type { ReleaseAgeLimit, RootFolder } from '../../manager.ts';
import { BERRY_RC } from '../generation.ts';
import { hasFeature, lockFormatIn, projectRelease } from './releases.ts';

export const AGE_GATE = 'npmMinimalAgeGate';

const UNITS: Record<string, number> = { ms: 1, s: 1000, m: MINUTE, h: 60 * MINUTE, d: DAY, w: 7 * DAY };

export function ageGateOf(root: RootFolder, rc: JsonObject): ReleaseAgeLimit | null {
  const milliseconds = gateIn(rc) ?? (hasDefaultGate(root, rc) ? DAY : 0);
  const scopes = Object.entries(objectOf(rc.npmScopes)).flatMap(([scope, settings]): [string, number][] => {
    const gate = gateIn(objectOf(settings));
    return gate === null ? [] : [[`@${scope}`, gate]];
  });
  if (milliseconds === 0 && scopes.every(([, gate]) => gate === 0)) return null;
  return {
    milliseconds,
    exempt: stringsOf(rc.npmPreapprovedPackages),
    scopes: Object.fromEntries(scopes),
    setting: AGE_GATE,
  };
}

/** The gate in milliseconds, where these settings have one. A bare number counts minutes. */
export function gateIn(settings: JsonObject): number | null {
  const written = stringOf(settings[AGE_GATE]);
  if (written === null) return null;
  const [, amount, unit] = /^(\d*\.?\d+)([a-z]*)$/.exec(written) ?? [];
  const milliseconds = Number(amount) * (UNITS[unit || 'm'] ?? Number.NaN);
  if (Number.isNaN(milliseconds)) throw malformed(BERRY_RC, `${AGE_GATE} must be a duration, such as 90 or 3d`);
  return milliseconds;
}

/** Releases with a default age gate turn it off for locks in an older format. */
function hasDefaultGate(root: RootFolder, rc: JsonObject): boolean {
  const format = lockFormatIn(root.directory);
  if (format !== null) return Number(format) >= 10;
  const release = projectRelease(root, rc);
  return release === null || hasFeature(release, 'defaultAgeGate');
}
