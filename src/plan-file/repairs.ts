import { sortedBy, sortedUnique } from '../host/collections.ts';
import { counted, firstFew, plainLine } from '../host/plain-text.ts';
import type { Finding, Site } from '../impact/findings.schema.ts';
import { hunksOf } from './hunks.ts';
import type { Plan } from './plan.schema.ts';
import type { FileChange, PlannedEdit, PlannedRepairs } from './repairs.schema.ts';

export interface FileDiff {
  path: string;
  isNew: boolean;
  isRemoved: boolean;
  diff: string;
}

export function hasRepairs({ repairs }: Plan): boolean {
  return repairs.files.length + repairs.packages.length > 0;
}

/** The names of the packages that the plan adds because a target lacks them. */
export function suppliedBy({ repairs }: Plan): string[] {
  return sortedUnique(repairs.edits.flatMap(({ files, packages = [] }) => (files.length > 0 ? [] : packages)));
}

/** A copy of the plan with these source edits in place of its own. An earlier release refuses format 2. */
export function withPlannedRepairs(plan: Plan, { files, edits, packages }: PlannedRepairs): Plan {
  const repairs = {
    files: sortedBy(
      files.filter(({ before, after }) => before !== after),
      ({ path }) => path,
    ),
    edits: sortedBy(
      edits,
      (edit) => edit.files.join(),
      ({ summary }) => summary,
      ({ id }) => id,
    ),
    packages: sortedBy(packages, ({ file, name }) => `${file} ${name}`),
  };
  const next = { ...plan, repairs };
  return { ...next, executor: { ...plan.executor, planFormat: hasRepairs(next) ? 2 : 1 } };
}

/** Combines two sets of changes, where the second starts from the result of the first. */
export function inSuccession(first: FileChange[], second: FileChange[]): FileChange[] {
  const changes = new Map(first.map((change) => [change.path, change]));
  for (const change of second)
    changes.set(change.path, { ...(changes.get(change.path) ?? change), after: change.after });
  return [...changes.values()].filter(({ before, after }) => before !== after);
}

export function diffOf({ path, before, after }: FileChange): FileDiff {
  return { path, isNew: before === null, isRemoved: after === null, diff: hunksOf(before ?? '', after ?? '') };
}

/** The diffs are made from the text that would be written, so a plan can't misdescribe its edits. */
export function repairDiffs({ repairs }: Plan): FileDiff[] {
  return repairs.files.map(diffOf);
}

export function titleOf({
  path,
  isNew,
  isRemoved,
}: Pick<FileDiff, 'path' | 'isNew'> & { isRemoved?: boolean }): string {
  return plainLine(isNew ? `${path} (new)` : isRemoved ? `${path} (removed)` : path);
}

/** A finding without the places that these edits repair. An edit only counts for its own files or workspace. */
export function unanswered(finding: Finding, edits: PlannedEdit[]): Finding {
  const own = edits.filter(({ findings }) => findings.includes(finding.id));
  const isAnswered = ({ file }: Site): boolean =>
    own.some(
      ({ files, workspace }) =>
        files.includes(file) || workspace === '.' || (workspace !== undefined && file.startsWith(`${workspace}/`)),
    );
  return { ...finding, sites: finding.sites.filter((site) => !isAnswered(site)) };
}

export function unansweredFindings({ review, repairs }: Plan): Finding[] {
  return review.findings
    .map((finding) => unanswered(finding, repairs.edits))
    .filter(({ impacted, sites }) => !impacted || sites.length > 0);
}

/** The sentence that tells a reader that a plan does more than move versions. */
export function repairsNotice(plan: Plan): string | null {
  const { files, packages } = plan.repairs;
  const paths = firstFew(sortedUnique(files.map(({ path }) => path)), 5);
  const deeds = [
    ...(files.length > 0 ? [`edits ${counted(files.length, 'source file')} (${paths})`] : []),
    ...(packages.length > 0 ? [`adds ${sortedUnique(packages.map(({ name }) => name)).join(', ')}`] : []),
  ];
  return hasRepairs(plan) ? plainLine(`This plan also ${deeds.join(' and ')}. Read each diff.`) : null;
}
