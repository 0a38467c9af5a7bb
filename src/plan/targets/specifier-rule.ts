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
  if (!user.keepOperator) return prefix + version;
  // A range with `||` promises support for each branch, so the new version is added as another, in the style of the
  // last.
  const branches = range.split('||');
  const operator = /^\s*([\^~])\s*v?\d[\w.+-]*\s*$/.exec(branches.at(-1) ?? '')?.[1] ?? '';
  const kept = branches.length > 1 ? range.trimEnd() + (/\s*\|\|\s*/.exec(range)?.[0] ?? '') : '';
  return prefix + kept + operator + version;
}
