import { groupBy, sortedBy, uniqueBy } from '../host/collections.ts';
import { type Assessment, canMove } from './assessment.ts';
import type { DependencyRow } from './dependency-rows.ts';
import type { Candidate, ListReport } from './list.schema.ts';
import { compareVersions, ranked } from './ranking.ts';
import type { UsageCounts } from './reach.ts';

export interface AssessedRow {
  row: DependencyRow;
  assessment: Assessment;
}

/** One ranked candidate for each package and version that can move, or whose availability is unknown. */
export function candidatesOf(
  rows: AssessedRow[],
  reachOf: (name: string, workspaces: string[]) => UsageCounts,
): Candidate[] {
  const listed = rows.filter(({ assessment }) => assessment.availability === 'unknown' || canMove(assessment));
  const groups = groupBy(listed, ({ row, assessment }) =>
    JSON.stringify([row.name, row.packageName, assessment.current, assessment.availability]),
  );
  const rowsByName = groupBy(rows, ({ row }) => row.name);
  const candidates = [...groups.values()].map((group): Candidate => {
    const { row, assessment } = group[0];
    const declarations = group
      .flatMap((each) => each.row.declarations)
      .map(({ workspace, field, range, catalog }) => ({ workspace, field, range, catalog }));
    return {
      name: row.name,
      packageName: row.packageName,
      ...assessment,
      sharesName: rowsByName.get(row.name)?.length !== group.length,
      // The lowest is the one that every declaration allows.
      wanted: group.map((each) => each.assessment.wanted).sort(compareVersions)[0] ?? null,
      ...reachOf(
        row.name,
        declarations.map(({ workspace }) => workspace),
      ),
      declarations: sortedBy(
        declarations,
        ({ workspace }) => workspace,
        ({ field }) => field,
      ),
    };
  });
  return ranked(candidates);
}

export function noticesOf(rows: AssessedRow[]): ListReport['notices'] {
  const notices = rows
    .filter(({ assessment }) => !canMove(assessment))
    .flatMap(({ row, assessment }) => assessment.flags.map((flag) => ({ name: row.name, ...flag })));
  return sortedBy(
    uniqueBy(notices, ({ name, message }) => `${name} ${message}`),
    ({ name }) => name,
    ({ message }) => message,
  );
}

/**
 * The selections that move one candidate to a version. Where the name is also locked at another version, they name the
 * candidate's own workspaces, so that the other copies stay.
 */
export function selectionsFor(
  candidate: Pick<Candidate, 'name' | 'declarations' | 'sharesName'>,
  version: string,
): string[] {
  const selection = `${candidate.name}@${version}`;
  return candidate.sharesName
    ? [...new Set(candidate.declarations.map(({ workspace }) => `${workspace}:${selection}`))]
    : [selection];
}
