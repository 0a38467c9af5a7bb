import { sortedBy, uniqueBy } from '../host/collections.ts';
import type { NotesGap } from '../evidence/evidence.schema.ts';
import { type Detection, type Gap, type Skip, UNTYPED, bySite, lineOf, placeOf } from './detection.ts';
import type { Coverage, Site } from './findings.schema.ts';
import { type Use, useAt } from './uses.ts';

/**
 * Gives a gap to each use that no detector checked, and adds the places that a detector reached but could not judge.
 */
export function settleUses(uses: Use[], detection: Detection, workspaceOf: (file: string) => string): Use[] {
  const { symptoms, checked, unchecked, skipped } = detection;
  const keyOf = (target: string, site: Site): string => `${target} ${lineOf(site)}`;
  const broken = new Set(
    symptoms.flatMap(({ level, target, sites }) =>
      level === 'breaking' ? sites.map((site) => keyOf(target, site)) : [],
    ),
  );
  const held = new Set(checked.map((place) => `${place.target ?? ''} ${placeOf(place)}`));
  const followed = new Set(checked.filter(({ works }) => works === '*').map(placeOf));
  const leads = new Set(symptoms.flatMap(({ level, sites }) => (level === 'possible' ? sites.map(placeOf) : [])));
  const unexplained = unchecked.filter((spot) => !spot.worksToday || !leads.has(placeOf(spot)));
  const blind = new Map(unexplained.map((spot) => [keyOf(spot.target, spot), spot]));
  for (const line of broken) blind.delete(line);

  const gapOf = (use: Use): Gap | undefined => {
    const { target, imports = [] } = use;
    const skip = skipped.find((one) => covers(one, use));
    if (skip) return skip;
    if (broken.has(keyOf(target, use))) return undefined;
    const spot = blind.get(keyOf(target, use));
    if (spot || held.has(`${target} ${placeOf(use)}`)) return spot;
    // If an import is broken, its uses count as checked, because that finding already covers them.
    const isHeld =
      held.has(` ${placeOf(use)}`) ||
      imports.some((site) => broken.has(keyOf(target, site)) || (use.isWhole && followed.has(placeOf(site))));
    return use.gap ?? (isHeld ? undefined : UNTYPED);
  };
  const lines = new Set(uses.map((use) => keyOf(use.target, use)));
  const further = [...blind].flatMap(([line, spot]) =>
    lines.has(line) ? [] : { ...useAt(spot, spot.target, workspaceOf(spot.file)), gap: spot },
  );
  return uniqueBy([...uses.map((use) => ({ ...use, gap: gapOf(use) })), ...further], ({ id }) => id);
}

function covers({ kind, name, targets }: Skip, { file, workspace, target }: Use): boolean {
  return targets.includes(target) && name === { file, workspace, package: target }[kind];
}

export function coverageOf(uses: Use[], skipped: Skip[], missingNotes: NotesGap[]): Coverage {
  const unchecked = bySite(uses).flatMap(({ file, line, column, via, target, workspace, gap }) =>
    gap ? { file, line, column, via, package: target, workspace, reason: gap.reason, message: gap.message } : [],
  );
  return {
    uses: uses.length,
    checked: uses.length - unchecked.length,
    unchecked,
    skipped: sortedBy(
      uniqueBy(skipped, ({ kind, name }) => `${kind} ${name}`),
      ({ kind }) => kind,
      ({ name }) => name,
    ).map(({ kind, name, reason, message }) => ({ kind, name, reason, message })),
    missingNotes,
  };
}

/** The coverage of several install roots. */
export function joinedCoverage(parts: Coverage[]): Coverage {
  const distinct = <T>(of: (part: Coverage) => T[]): T[] => uniqueBy(parts.flatMap(of), (one) => JSON.stringify(one));
  return {
    uses: parts.reduce((sum, { uses }) => sum + uses, 0),
    checked: parts.reduce((sum, { checked }) => sum + checked, 0),
    unchecked: parts.flatMap(({ unchecked }) => unchecked),
    skipped: distinct(({ skipped }) => skipped),
    missingNotes: distinct(({ missingNotes }) => missingNotes),
  };
}
