import { compareVersions } from '../../candidates/ranking.ts';
import { firstFew } from '../../host/plain-text.ts';
import { withNotice } from './changes.ts';
import { withChoice } from './rows.ts';
import { groupsBefore, highestClearOf, picksFor, standingOf } from './standings.ts';
import type { Row, State } from './state.ts';

const NAMED = 4;

/** Chooses a row's version together with what the survey says must move with it, or before it. */
export function withGroupChoice(state: State, row: Row, version: string | null): State {
  const old = state.list.choices.get(row.id) ?? null;
  if (old === version) return state;
  const others = (selections: string[]): ReturnType<typeof picksFor> =>
    picksFor(state.list, selections).filter((pick) => pick.row.id !== row.id);

  const dropped = others(companyOf(state, row, old).together).filter(
    (pick) => state.list.choices.get(pick.row.id) === pick.version,
  );
  const emptied = dropped.reduce((next, pick) => withChoice(next, pick.row, null), withChoice(state, row, version));
  const { together, first } = companyOf(state, row, version);
  const added = others([...together, ...first]).filter(
    (pick) => compareVersions(pick.version, emptied.list.choices.get(pick.row.id) ?? null) > 0,
  );
  const chosen = added.reduce((next, pick) => withChoice(next, pick.row, pick.version), emptied);

  const [verb, picks] = added.length > 0 ? ['Selected', added] : ['Unselected', dropped];
  const names = firstFew(
    picks.map((pick) => pick.row.name),
    NAMED,
  );
  return picks.length > 0 ? withNotice(chosen, 'done', `${verb} with it: ${names}.`) : chosen;
}

function companyOf(state: State, row: Row, version: string | null): Record<'together' | 'first', string[]> {
  const standing = standingOf(state, row);
  if (standing?.version === version) {
    const first = groupsBefore(state, standing.group).flatMap(({ selections }) => selections);
    return { together: standing.group.selections, first };
  }
  return { together: (highestClearOf(state, row) === version && standing?.judged?.highestClear) || [], first: [] };
}
