import { sortedBy, uniqueBy } from '../host/collections.ts';
import { ApmError } from '../host/errors.ts';
import type { Finding, Site } from '../impact/findings.schema.ts';
import { LEVELS } from '../impact/findings.ts';
import type { Mark, Plan, Review } from './plan.schema.ts';

export function markOf(plan: Plan, id: string): Mark {
  return plan.review.marks.find((mark) => mark.id === id) ?? { id, state: null, note: null };
}

/** A copy of the plan with the state or the note of one finding or checklist item changed. */
export function withMark(plan: Plan, id: string, change: Partial<Omit<Mark, 'id'>>): Plan {
  const { findings, checklist, marks } = plan.review;
  if (![...findings, ...checklist].some((item) => item.id === id)) {
    throw new ApmError('unknown-item', `The plan has no finding or checklist item with the id ${id}.`);
  }
  const changed = [...marks.filter((mark) => mark.id !== id), { ...markOf(plan, id), ...change }];
  const kept = changed.filter(({ state, note }) => state !== null || note);
  return { ...plan, review: { ...plan.review, marks: sortedBy(kept, (mark) => mark.id) } };
}

export function withImpactMapConfirmed(plan: Plan): Plan {
  return { ...plan, review: { ...plan.review, impactMapConfirmed: plan.review.impactMap !== null } };
}

/** The ids of the findings with sites, and of the checklist items, that have no state yet. */
export function unreviewed(plan: Plan): string[] {
  const { findings, checklist, marks } = plan.review;
  const marked = new Set(marks.filter(({ state }) => state !== null).map(({ id }) => id));
  return [...findings.filter(({ impacted }) => impacted), ...checklist]
    .map(({ id }) => id)
    .filter((id) => !marked.has(id));
}

/**
 * Carries a review's marks over to the findings of a new check. Findings saved before they had kinds are matched by
 * name and place.
 */
export function marksFor({ marks, findings: marked }: Review, findings: Finding[]): Mark[] {
  const carried = marks.flatMap((mark) => {
    const old = marked.find(({ id, kind }) => id === mark.id && kind === 'unclassified');
    const heirs = old && !findings.includes(old) ? findings.filter((finding) => succeeds(finding, old)) : [];
    return heirs.length > 0 ? heirs.map(({ id }) => ({ ...mark, id })) : mark;
  });
  return sortedBy(
    uniqueBy(carried, ({ id }) => id),
    ({ id }) => id,
  );
}

function succeeds(finding: Finding, old: Finding): boolean {
  if (finding.kind === 'release-note') return old.level === 'possible' && finding.note?.text === old.note?.text;
  const isNear = (site: Site): boolean =>
    old.sites.some(({ file, line }) => file === site.file && (old.symbol !== null || line === site.line));
  const isGraver = LEVELS.indexOf(finding.level) < LEVELS.indexOf(old.level);
  const isOtherSort = (finding.level === 'deprecated') !== (old.level === 'deprecated');
  return finding.symbol === old.symbol && !isGraver && !isOtherSort && finding.sites.some(isNear);
}

/** The ids of the findings and checklist items that someone has reviewed or found not to apply. */
export function judgedIds(...marked: Parameters<typeof marksFor>): Set<string> {
  return new Set(marksFor(...marked).flatMap(({ id, state }) => (state === null || state === 'needs-work' ? [] : id)));
}
