import compareLoose from 'semver/functions/compare-loose.js';
import valid from 'semver/functions/valid.js';
import { compareText } from '../host/collections.ts';
import type { Candidate } from './list.schema.ts';

type Ranked = Pick<Candidate, 'majorsBehind' | 'importingFiles' | 'callSites' | 'name' | 'current' | 'packageName'>;

/** The furthest behind and most used first. An unknown distance comes after every known one. */
export function ranked<T extends Ranked>(candidates: T[]): T[] {
  return candidates.toSorted(
    (a, b) =>
      (b.majorsBehind ?? -1) - (a.majorsBehind ?? -1) ||
      b.importingFiles - a.importingFiles ||
      b.callSites - a.callSites ||
      compareText(a.name, b.name) ||
      compareVersions(a.current, b.current) ||
      compareText(a.packageName, b.packageName),
  );
}

/** By semver, with whatever is not semver first. */
export function compareVersions(a: string | null, b: string | null): number {
  const [left, right] = [valid(a), valid(b)];
  const bySemver = left && right ? compareLoose(left, right) : Number(left !== null) - Number(right !== null);
  return bySemver || compareText(a ?? '', b ?? '');
}
