import { groupBy, sortedUnique } from '../../host/collections.ts';
import type { Diagnostic } from '../../host/diagnostic.schema.ts';
import { digestOfValue } from '../../host/digest.ts';
import { LANES } from '../costs/import-reach.ts';
import { estimatedIf, negated, sumOf } from '../costs/measures.ts';
import type { SnapshotView } from '../costs/view.ts';
import { type LaneCopy, type LanePart, copiesIn, hasSupposedLanes, reachedIn } from '../queries/lane-parts.ts';
import type { Comparison, Lane, PackageShift, Shift } from '../report.schema.ts';
import type { KINDS_OF_CHANGE } from '../wording.ts';

type Sides<T> = [before: T[], after: T[]];

/** Packages are matched by name, and copies by version and content, because lock keys change between locks. */
export function compareViews(before: SnapshotView, after: SnapshotView): Comparison {
  for (const view of [before, after]) view.refuseIfOutline('compare');
  const copies = withContentInKeys([copiesIn(before), copiesIn(after)]);
  const reached: Sides<LanePart> = [reachedIn(before), reachedIn(after)];
  const [wasSupposed, isSupposed] = [hasSupposedLanes(before), hasSupposedLanes(after)];
  const inLane = (lane: Lane, sides: Sides<LanePart>): Shift => {
    const shift = shiftOf(sides.map((parts) => parts.filter((part) => part.lane === lane)) as Sides<LanePart>);
    return {
      before: estimatedIf(wasSupposed, shift.before),
      after: estimatedIf(isSupposed, shift.after),
      change: estimatedIf(wasSupposed || isSupposed, shift.change),
    };
  };
  return {
    schemaVersion: 1,
    before: { snapshotId: before.snapshot.snapshotId, context: before.snapshot.context },
    after: { snapshotId: after.snapshot.snapshotId, context: after.snapshot.context },
    ...packageChanges(copies),
    bytes: shiftOf(copies),
    lanes: LANES.map((lane) => ({ lane, bytes: inLane(lane, copies), reached: inLane(lane, reached) })),
    diagnostics: mismatches(before, after),
  };
}

function packageChanges(copies: Sides<LaneCopy>): Pick<Comparison, (typeof KINDS_OF_CHANGE)[number] | 'laneChanges'> {
  const [was, is] = [groupBy(copies[0], ({ name }) => name), groupBy(copies[1], ({ name }) => name)];
  const packages = sortedUnique([...was.keys(), ...is.keys()]).map((name) => ({
    name,
    from: was.get(name) ?? [],
    to: is.get(name) ?? [],
  }));
  const changed = packages.filter(({ from, to }) => unmatched([from, to]).flat().length > 0);
  const shifts = (fits: (from: number, to: number) => boolean): PackageShift[] =>
    changed
      .filter(({ from, to }) => fits(from.length, to.length))
      .map(({ name, from, to }) => ({
        name,
        from: versionsOf(from),
        to: versionsOf(to),
        bytes: shiftOf([from, to]).change,
      }));
  return {
    added: shifts((from) => from === 0),
    removed: shifts((_, to) => to === 0),
    moved: shifts((from, to) => from === to),
    duplicated: shifts((from, to) => from > 0 && to > from),
    deduplicated: shifts((from, to) => to > 0 && to < from),
    laneChanges: packages.flatMap(({ name, ...sides }) => {
      const [from, to] = [earliestLane(sides.from), earliestLane(sides.to)];
      return from && to && from !== to ? [{ name, from, to }] : [];
    }),
  };
}

/** Content tells two copies of a version apart only where every copy of it, on both sides, has been read. */
function withContentInKeys(sides: Sides<LaneCopy>): Sides<LaneCopy> {
  const unread = new Set(sides.flat().flatMap(({ key, content }) => (content === null ? key : [])));
  return sides.map((side) =>
    side.map((copy) => (unread.has(copy.key) ? copy : { ...copy, key: `${copy.key} ${copy.content}` })),
  ) as Sides<LaneCopy>;
}

/** What is left of each side once equal parts are paired off. */
function unmatched<T extends LanePart>([before, after]: Sides<T>): Sides<T> {
  const left = groupBy(before, ({ key }) => key);
  const gained = after.filter(({ key }) => left.get(key)?.pop() === undefined);
  return [[...left.values()].flat(), gained];
}

/** What did not change cancels out, so a change can be exact where neither total is known. */
function shiftOf(sides: Sides<LanePart>): Shift {
  const total = (parts: LanePart[]): Shift['before'] => sumOf(parts.map(({ size }) => size));
  const [lost, gained] = unmatched(sides);
  return { before: total(sides[0]), after: total(sides[1]), change: sumOf([total(gained), negated(total(lost))]) };
}

function versionsOf(copies: LaneCopy[]): string[] {
  return copies.map(({ version }) => version).sort(new Intl.Collator('en', { numeric: true }).compare);
}

function earliestLane(copies: LaneCopy[]): Lane | undefined {
  return LANES.find((lane) => copies.some((copy) => copy.lane === lane));
}

function mismatches({ snapshot: before }: SnapshotView, { snapshot: after }: SnapshotView): Diagnostic[] {
  const differences = [
    ...(digestOfValue(before.context) === digestOfValue(after.context) ? [] : ['context']),
    ...(before.scope === after.scope ? [] : ['scope']),
  ];
  return differences.map((what) => ({
    code: `${what}-differs`,
    message: `The snapshots differ in ${what}, which may be the cause of some changes.`,
  }));
}
