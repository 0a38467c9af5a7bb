import type { DependencyRow, RegistryDeclaration } from '../../candidates/dependency-rows.ts';
import { groupBy } from '../../host/collections.ts';
import { siteKey } from '../../project/edited-root.ts';
import type { Baseline } from '../baseline.ts';
import type { Choice, Why } from './choice.ts';

/** A row with a version, narrowed to some of its declarations. */
export interface Declared {
  name: string;
  packageName: string;
  from: string;
  declarations: RegistryDeclaration[];
}

/** The declarations that a filter takes, and with them all that share a catalog entry, since those can't move apart. */
export function declaredWhere(
  { rows }: Baseline,
  takes: (declaration: RegistryDeclaration, row: DependencyRow) => boolean,
): Declared[] {
  const sites = new Set(
    rows.flatMap((row) => row.declarations.filter((each) => takes(each, row)).map(({ site }) => siteKey(site))),
  );
  return rows.flatMap(({ name, packageName, current, declarations }) => {
    const taken = declarations.filter(({ site }) => sites.has(siteKey(site)));
    return current === null || taken.length === 0 ? [] : [{ name, packageName, from: current, declarations: taken }];
  });
}

export function directChoice(declared: Declared, to: string, why: Why, range: string | null = null): Choice {
  return { ...declared, ...why, to, range, parents: [] };
}

/** One workspace's narrow range must not hold the others back. */
export function byRange(declared: Declared): Declared[] {
  return [...groupBy(declared.declarations, ({ range }) => range).values()].map((declarations) => ({
    ...declared,
    declarations,
  }));
}
