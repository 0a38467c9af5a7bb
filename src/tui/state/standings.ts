import type { Vulnerability } from '../../advisories/advisories.schema.ts';
import { groupBy, oncePer } from '../../host/collections.ts';
import { parseSelection } from '../../plan/targets/selection.ts';
import type { GroupMembers, SurveyGroup, SurveyReport } from '../../survey/survey.schema.ts';
import { isBlocked } from '../../survey/blocks.ts';
import type { ListState, PlanRequest, Row, State } from './state.ts';

// What the survey and the advisories say about a row.

export interface Standing {
  group: GroupMembers;
  /** Null while the group waits for its verdict. */
  judged: SurveyGroup | null;
  /** The version of the row that the verdict is about. */
  version: string;
}

const standingsByName = oncePer(({ groups, waiting }: SurveyReport) =>
  groupBy(
    [
      ...groups.map((group) => ({ group, judged: group })),
      ...waiting.map((group) => ({ group, judged: null })),
    ].flatMap((standing) => standing.group.targets.map((target) => ({ ...standing, target, version: target.to }))),
    ({ target }) => target.name,
  ),
);

const rowsByName = oncePer((rows: Row[]) => groupBy(rows, ({ name }) => name));

const exposuresByName = oncePer(({ dependencies }: NonNullable<ListState['advisories']>) =>
  groupBy(dependencies, ({ name }) => name),
);

function isDeclaredIn({ declarations }: Row, workspaces: string[]): boolean {
  return declarations.some(({ workspace }) => workspaces.includes(workspace));
}

export function standingOf({ survey: { report } }: State, row: Row): Standing | undefined {
  const named = report ? standingsByName(report).get(row.name) : undefined;
  return named?.find(({ target }) => target.from === row.current && isDeclaredIn(row, target.workspaces));
}

/** The gravest first. */
export function advisoriesOf({ list: { advisories } }: State, row: Row): Vulnerability[] {
  const named = advisories ? exposuresByName(advisories).get(row.name) : undefined;
  return (
    named?.find(({ version, workspaces }) => version === row.current && isDeclaredIn(row, workspaces))?.advisories ?? []
  );
}

/** The advisories that stay because of the hold on this row. */
export function curesHeldBy({ list }: State, row: Row): ListState['heldCures'] {
  return row.held ? list.heldCures.filter(({ cure }) => cure?.held?.name === row.name) : [];
}

/** The rows and versions that the survey's selections mean. */
export function picksFor({ rows }: ListState, selections: string[]): PlanRequest['picks'] {
  return selections
    .map(parseSelection)
    .flatMap(({ name, workspace, wish }) =>
      (rowsByName(rows).get(name) ?? []).flatMap((row) =>
        wish.kind === 'version' && (workspace === null || isDeclaredIn(row, [workspace]))
          ? { row, version: wish.version }
          : [],
      ),
    );
}

export function highestClearOf(state: State, row: Row): string | undefined {
  const selections = standingOf(state, row)?.judged?.highestClear ?? [];
  return picksFor(state.list, selections).find((pick) => pick.row.id === row.id)?.version;
}

/** The groups that must land before this one, however indirectly. */
export function groupsBefore({ survey: { report } }: State, group: GroupMembers): GroupMembers[] {
  const all: GroupMembers[] = report ? [...report.groups, ...report.waiting] : [];
  const reached = new Set([group]);
  for (const { after } of reached) for (const other of all) if (after.includes(other.id)) reached.add(other);
  return [...reached].slice(1);
}

/** The words by which the filter finds a row's standing. */
export function tagsOf(state: State, row: Row): string[] {
  const group = standingOf(state, row)?.judged;
  const tags = [
    row.held ? 'held' : group && (isBlocked(group) ? 'blocked' : group.verdict),
    advisoriesOf(state, row).length > 0 && 'vulnerable',
  ];
  return tags.flatMap((tag) => tag || []);
}
