import { sortedUnique } from '../host/collections.ts';
import { ApmError } from '../host/errors.ts';
import type { Verdict } from '../impact/verdict.schema.ts';
import type { Target } from '../plan/resolution.schema.ts';
import { parseSelection } from '../plan/targets/selection.ts';
import type { Project } from '../project/project.ts';
import type { CheckReport } from './check.schema.ts';
import { marksFor } from './marks.ts';
import type { Plan, Review } from './plan.schema.ts';
import { repositoryIdentity, sourceDigests } from './repository.ts';

type Checked = Pick<CheckReport, 'targets' | 'sources'> &
  Pick<Review, 'verdicts' | 'findings' | 'coverage' | 'impactMap' | 'checklist'>;

export function notChecked(targets: Target[]): Review {
  const empty = {
    changedSources: [],
    verdicts: [],
    findings: [],
    coverage: null,
    impactMap: null,
    impactMapConfirmed: false,
    checklist: [],
    marks: [],
  };
  return { status: 'not checked', notChecked: sortedUnique(targets.map(({ name }) => name)), ...empty };
}

export function refuseForeignReport(report: CheckReport, project: Project): void {
  if (report.repository === repositoryIdentity(project)) return;
  throw new ApmError('foreign-report', 'The check report was made in another repository.', {
    hint: 'Run `apm check --json` in this one, or plan with --with-check.',
  });
}

/** Gives each name that has no version the version that the report checked. */
export function selectionsFromReport(texts: string[], report: CheckReport): string[] {
  return texts.flatMap((text) => {
    const { name, wish, workspace } = parseSelection(text);
    const checked = wish.kind === 'bare' ? report.targets.filter((target) => target.name === name) : [];
    const versions = sortedUnique(checked.map(({ to }) => to));
    if (versions.length <= 1) return versions[0] ? [`${text}@${versions[0]}`] : [text];
    return checked.flatMap(({ to, workspaces }) =>
      workspaces.filter((path) => (workspace ?? path) === path).map((path) => `${path}:${name}@${to}`),
    );
  });
}

/** A copy of the plan with those entries of the report whose versions and workspaces match its targets. */
export function withCheck(plan: Plan, report: Checked, project: Project, importingFiles: string[] = []): Plan {
  const isCovered = ({ name, from, to, workspaces }: Target): boolean =>
    workspaces.every((path) =>
      report.targets.some(
        (entry) => entry.name === name && entry.from === from && entry.to === to && entry.workspaces.includes(path),
      ),
    );
  const unchecked = new Set(plan.targets.filter((target) => !isCovered(target)).map(({ name }) => name));
  const covered = plan.targets.filter(({ name }) => !unchecked.has(name));
  if (covered.length === 0) return { ...plan, review: notChecked(plan.targets) };

  const isKept = (name: string, workspaces: string[] = []): boolean =>
    covered.some(
      (target) =>
        target.name === name &&
        (workspaces.length === 0 ||
          workspaces.some((path) => target.workspaces.includes(path) || target.workspaces.includes(plan.root))),
    );
  const findings = report.findings.filter((finding) => isKept(finding.package, finding.workspaces));
  const checklist = report.checklist.filter((item) => isKept(item.package));
  const ids = new Set([...findings, ...checklist].map(({ id }) => id));
  // The map describes all that the report checked, so it holds only for a plan of the same targets.
  const isSameUpgrade =
    unchecked.size === 0 &&
    report.targets.every(({ name, workspaces }) => workspaces.every((path) => isKept(name, [path])));

  const recorded = new Map(report.sources.map(({ path, digest }) => [path, digest]));
  const changedSources = sourceDigests(project, [...recorded.keys(), ...importingFiles])
    .filter(({ path, digest }) => recorded.get(path) !== digest)
    .map(({ path }) => path);
  const outOfDate = {
    code: 'source-changed',
    message: `The source has changed since the check, so its findings may be out of date: ${changedSources.join(', ')}.`,
  };
  return {
    ...plan,
    warnings: [
      ...plan.warnings.filter(({ code }) => code !== outOfDate.code),
      ...(changedSources.length > 0 ? [outOfDate] : []),
    ],
    review: {
      status: unchecked.size === 0 ? 'checked' : 'partly checked',
      notChecked: sortedUnique(unchecked),
      changedSources,
      verdicts: report.verdicts
        .filter(({ name, from, to }) => covered.some((one) => one.name === name && one.from === from && one.to === to))
        .map((verdict) => verdictInPlan(verdict, plan, changedSources.length > 0)),
      findings,
      coverage: report.coverage,
      impactMap: isSameUpgrade ? report.impactMap : null,
      impactMapConfirmed: false,
      checklist,
      marks: marksFor(plan.review, findings).filter(({ id }) => ids.has(id)),
    },
  };
}

/** Gives a plan of some of another's targets the findings and marks that the other has for them. */
export function withReviewOf(part: Plan, { review, targets }: Plan, project: Project): Plan {
  const checked = targets.filter(({ name }) => !review.notChecked.includes(name));
  const reviewed = withCheck({ ...part, review }, { ...review, targets: checked, sources: [] }, project);
  return { ...reviewed, review: { ...reviewed.review, changedSources: review.changedSources } };
}

/**
 * A ready plan is known to install, whatever the report said. If the source has changed since the check, only `breaks`
 * stands.
 */
function verdictInPlan(verdict: Verdict, { status }: Plan, isOutOfDate: boolean): Verdict {
  const planned = status === 'ready' ? { ...verdict, installs: true, needs: [] } : verdict;
  if (!isOutOfDate || verdict.verdict === 'breaks') return planned;
  return {
    ...planned,
    verdict: 'unknown',
    reasons: [{ code: 'out-of-date', message: 'The source has changed since the check.' }],
  };
}
