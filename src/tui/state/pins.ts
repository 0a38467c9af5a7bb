import { compareVersions } from '../../candidates/ranking.ts';
import { withEffect, withList } from './changes.ts';
import type { ListState, State } from './state.ts';

const OPERATOR = /([\^~])\s*v?\d/;

/** A range that loses its `^` or `~`. */
export interface Pin {
  name: string;
  range: string;
  operator: string;
  version: string;
}

/** Null where nobody has said. */
export function keepsOperator({ keepOperator: { chosen, stored }, report }: ListState): boolean | null {
  return chosen ?? report?.settings.keepOperator ?? stored;
}

export function withOperatorKept(state: State, value: boolean): State {
  const chosen = withList(state, { keepOperator: { ...state.list.keepOperator, chosen: value } });
  return withEffect(chosen, { type: 'store-keep-operator', value });
}

/** The first pin to ask about. The selection tells of it before the plan does, so the user answers while they wait. */
export function pinInQuestion({ list, review: { request, plan } }: State): Pin | undefined {
  if (!request || keepsOperator(list) !== null) return undefined;
  const selected = request.picks
    .filter(({ row, version }) => row.wanted !== null && compareVersions(version, row.wanted) > 0)
    .flatMap(({ row, version }) => row.declarations.map(({ range }) => ({ name: row.name, range, version })));
  const planned = (plan?.targets ?? []).flatMap(({ name, to, edits }) =>
    edits.filter(({ after }) => !OPERATOR.test(after)).map(({ before }) => ({ name, range: before, version: to })),
  );
  return [...selected, ...planned]
    .map((rewrite) => ({ ...rewrite, operator: OPERATOR.exec(rewrite.range)?.[1] ?? '' }))
    .find(({ operator }) => operator !== '');
}
