import satisfies from 'semver/functions/satisfies.js';
import type { RegistrySpecifier } from '../../managers/specifier.ts';

/**
 * What is written once a package is at `version`. A range that allows it stays. Otherwise it is the exact version, as
 * apm never invents a range: only the user's own range or operator gives one.
 */
export function specifierFor(
  written: string,
  { prefix, range, isTag }: RegistrySpecifier,
  version: string,
  user: { range: string | null; keepOperator: boolean; tagAllows: boolean },
): string {
  if (user.range !== null) return prefix + user.range;
  if (isTag ? user.tagAllows : satisfies(version, range, { loose: true })) return written;
  const operator = user.keepOperator ? (/^\s*([\^~])\s*v?\d[\w.+-]*\s*$/.exec(range)?.[1] ?? '') : '';
  return prefix + operator + version;
}
