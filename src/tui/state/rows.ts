import type { Candidate, ListReport } from '../../candidates/list.schema.ts';
import { compareVersions } from '../../candidates/ranking.ts';
import type { Level } from '../../candidates/targets.ts';
import { oncePer } from '../../host/collections.ts';
import { placeOf, withList, withPlace } from './changes.ts';
import type { ListState, PlanRequest, Row, State } from './state.ts';

/** The id leaves the version out, because without a lock that is known only after the look-up. */
const rowOf = oncePer((candidate: Candidate): Row => {
  const [first] = candidate.declarations;
  return { id: `${candidate.name} ${first?.workspace} ${first?.field}`, transitive: false, ...candidate };
});

/** A row for a package that only the lock names. Nothing is known of its newer versions until the picker asks. */
export function transitiveRow({ name, versions }: { name: string; versions: string[] }): Row {
  return {
    id: name,
    transitive: true,
    name,
    packageName: name,
    current: versions.join(', '),
    currentSource: 'lock',
    wanted: null,
    latest: null,
    majorsBehind: null,
    importingFiles: 0,
    callSites: 0,
    availability: 'known',
    cause: null,
    declarations: [],
    sharesName: false,
    use: 'no-import-found',
    symbols: [],
    toolingSites: 0,
    tooling: [],
    flags: [],
    highestForNode: null,
    newestPatch: null,
    newestMinor: null,
    upTo: null,
    held: null,
  };
}

/** The lowest first. Only a transitive row has more than one. */
export function lockedVersions(row: Row): string[] {
  return row.current?.split(', ') ?? [];
}

export function isPending(row: Row): boolean {
  return row.cause?.code === 'pending';
}

export function inRangeTarget(row: Row): string | null {
  return row.wanted === row.current ? null : row.wanted;
}

export function latestTarget(row: Row): string | null {
  return row.latest === row.current ? null : row.latest;
}

/** The newest version that a hold and the project's Node allow. Where they allow none, the user can still ask for latest. */
function offeredTarget(row: Row): string | null {
  return row.upTo?.latest ?? latestTarget(row);
}

/** What the arrows step through, the lowest first. */
export function targetsOf(row: Row): string[] {
  const versions = [inRangeTarget(row), row.upTo?.minor, row.upTo?.latest, latestTarget(row)];
  return [...new Set(versions.flatMap((version) => version ?? []))].sort(compareVersions);
}

/** The version that a check, or the release notes, of a row are about. */
export function versionInQuestion(list: ListState, row: Row): string | null {
  return list.choices.get(row.id) ?? offeredTarget(row);
}

export const picksOf = oncePer(({ rows, choices }: ListState): PlanRequest['picks'] =>
  rows.flatMap((row) => {
    const version = choices.get(row.id);
    return version === undefined ? [] : [{ row, version }];
  }),
);

export const tallyOf = oncePer((rows: Row[]) => ({
  movable: rows.filter((row) => inRangeTarget(row) ?? latestTarget(row)).length,
  majors: rows.filter(({ majorsBehind }) => majorsBehind).length,
  pending: rows.filter(isPending).length,
  failed: rows.filter((row) => row.availability === 'unknown' && !isPending(row)).length,
  held: rows.filter(({ held }) => held).length,
  range: upgradesUpTo('range', rows),
  minor: upgradesUpTo('minor', rows),
}));

/** Whether the declared ranges allow too little to be worth a column. */
export function isMostlyPinned(rows: Row[]): boolean {
  const { range, minor } = tallyOf(rows);
  return minor.size > 2 * range.size;
}

/** What a level takes, by the id of each row. It leaves out what a hold or the project's Node forbids. */
function upgradesUpTo(level: Level, rows: Row[]): Map<string, string> {
  return new Map(rows.flatMap(({ id, upTo }) => (upTo?.[level] ? [[id, upTo[level]]] : [])));
}

export function withChoice(state: State, row: Row, version: string | null): State {
  const choices = new Map(state.list.choices);
  if (version === null) choices.delete(row.id);
  else choices.set(row.id, version);
  return withList(state, { choices });
}

/** Once the user has moved, rows hold still until the list is whole, and then take their rank. */
export function withReport(state: State, report: ListReport, isWhole: boolean): State {
  const { cursor } = placeOf(state, 'select');
  const { rows: before } = state.list;
  const ranked = [...before.filter(({ transitive }) => transitive), ...report.candidates.map(rowOf)];
  const rows = isWhole || cursor === null ? ranked : inOrderOf(before, ranked);

  const ids = new Set(rows.map(({ id }) => id));
  const fromCursor = before.slice(before.findIndex(({ id }) => id === cursor));
  const nearest = cursor === null ? null : (fromCursor.find(({ id }) => ids.has(id))?.id ?? null);
  return withPlace(withList(state, { report, rows }), { cursor: nearest }, 'select');
}

function inOrderOf(before: Row[], fresh: Row[]): Row[] {
  const freshById = new Map(fresh.map((row) => [row.id, row]));
  const known = new Set(before.map(({ id }) => id));
  const asCurrent = (row: Row): Row => ({
    ...row,
    availability: 'known',
    cause: null,
    wanted: row.current,
    latest: row.current,
    upTo: null,
  });
  return [...before.map((row) => freshById.get(row.id) ?? asCurrent(row)), ...fresh.filter(({ id }) => !known.has(id))];
}
