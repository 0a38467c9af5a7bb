import type { DependencyAdvisories, Vulnerability } from '../advisories/advisories.schema.ts';
import { gravestFirst } from '../advisories/advisory.ts';
import { sortedUnique, uniqueBy } from '../host/collections.ts';
import type { GroupMembers } from './survey.schema.ts';

type Exposures = Pick<DependencyAdvisories, 'dependencies'>;

/** The advisories on a group's locked versions and on all that they bring in, the gravest first. */
export function advisoriesOn({ root, targets }: GroupMembers, { dependencies }: Exposures): Vulnerability[] {
  const own = dependencies.filter(
    (one) => one.root === root && targets.some(({ name, from }) => name === one.name && from === one.version),
  );
  const all = own.flatMap(({ advisories }) => advisories);
  return gravestFirst(uniqueBy(all, ({ id, name, version }) => `${id} ${name}@${version}`));
}

/** The direct dependencies that lead to an advisory. Where `among` has any names, only those. */
export function vulnerableNames({ dependencies }: Exposures, among: string[] = []): string[] {
  return sortedUnique(dependencies.map(({ name }) => name)).filter(
    (name) => among.length === 0 || among.includes(name),
  );
}
