import { admit } from '../apply/admission/admit.ts';
import type { ApplyPreview } from '../apply/apply.schema.ts';
import { editedFiles, resultOf, unappliedFix } from '../apply/edits/summary.ts';
import { editedText, inLineOrder, workList } from '../apply/edits/work-list.ts';
import type { FixSummary } from '../apply/fix/fix.schema.ts';
import { lastAppliedPlan, noteRepaired } from '../apply/journal/applied-plan.ts';
import { refuseBusyProject } from '../apply/journal/lock.ts';
import { prepare } from '../apply/preparation.ts';
import { type Impact, openFindings } from '../apply/verify/impact.ts';
import { joinedChecks, joinedVerifications } from '../apply/verify/joined.ts';
import { refuseUnknownScripts } from '../apply/verify/scripts.ts';
import { verifyPlan } from '../apply/verify/verification.ts';
import type { VerifyReport } from '../apply/verify/verify.schema.ts';
import { ApmError, messageOf } from '../host/errors.ts';
import { validateResources } from '../impact/workers/memory.ts';
import type { Plan } from '../plan-file/plan.schema.ts';
import type { FileChange } from '../plan-file/repairs.schema.ts';
import { parseSelection } from '../plan/targets/selection.ts';
import { findWorkspace } from '../project/project.ts';
import { readableText } from '../project/readable-text.ts';
import { withAnalysis } from './analysis.ts';
import { type ApplyOptions, apply, openCheckout } from './apply.ts';
import { type Context, openContext } from './context.ts';
import { type PlanOptions, plan as makePlan } from './plan.ts';
import {
  type DraftOptions,
  type FixWork,
  type RepairDraft,
  draftRepairs,
  joinedDrafts,
  refuseUnknownIds,
} from './repair-draft.ts';
import { type RepairOptions, type RepairSubject, Repairer, type Subjects, repairSubjectOf } from './repairer.ts';
import { onStillSource } from './still-source.ts';
import { verify } from './verify.ts';

export { unappliedFix };

const NOT_VERIFIED = 'not-verified';

export type FixOptions = ApplyOptions & RepairOptions & DraftOptions;

/**
 * The upgrades to repair. They come from a plan, or from what the locks have changed since the merge base with a git
 * revision.
 */
export type FixSource = Plan | { base: string };

/** What `fix` would do. Hand it to `fix` as it is. */
export interface FixPreview extends Partial<FixWork> {
  /** With the edits, so that it can be saved and applied like any other. */
  plan: Plan;
  /** The git revision, where a branch is repaired. */
  base?: string;
  edits: FixWork['edits'];
  suggestions: FixWork['suggestions'];
  /** Its files include the edited sources, with their diffs. Its `breaking` is what the edits leave. */
  apply: ApplyPreview;
  /** Each edited file's whole text, before and after. */
  sources: FileChange[];
}

/**
 * The plan that `apm fix` starts from. A name alone means its latest version. If the last apply already moved these
 * packages and their repair is unfinished, it returns that plan.
 */
export async function planFix(
  selections: string | string[],
  options: Omit<PlanOptions, 'selections'> = {},
): Promise<Plan> {
  const texts = [selections].flat();
  const toLatest = (text: string): string => (parseSelection(text).wish.kind === 'bare' ? `${text}@latest` : text);
  const plan = await makePlan({ ...options, selections: texts.map(toLatest) });
  if (plan.status !== 'ready' || plan.targets.length > 0) return plan;
  return (await unfinishedPlan(await openContext(options), texts)) ?? plan;
}

/** Finds the source edits that mend what an upgrade breaks, and proves each with a new check. It writes nothing. */
export async function previewFix(source: FixSource, options: FixOptions = {}): Promise<FixPreview> {
  const upgrades = await subjectsOf(source, options);
  const drafts = await forEachSubject(upgrades, options, (repairer) => draftRepairs(repairer, options));
  refuseUnknownIds(options.take ?? [], drafts);
  const { plan, work } = joinedDrafts(upgrades.plan, drafts);
  const base = 'base' in source ? source.base : undefined;
  const { preview, changes } = await prepare(plan, upgrades.checkout, installChoice(base, options));
  const answers = drafts.map(({ answer }) => answer);
  const unanalysed = answers
    .flatMap(({ coverage }) => coverage.skipped)
    .map(({ reason, message }) => ({ code: reason, message }));
  const left = answers.flatMap(({ findings }) => openFindings(plan, findings));
  return {
    ...work,
    plan,
    base,
    apply: {
      ...preview,
      notChecked: [],
      breaking: left.filter(({ level }) => level === 'breaking'),
      warnings: [...preview.warnings, ...unanalysed],
    },
    sources: changes.filter(({ path }) => preview.editedSources.includes(path)),
  };
}

/** The summary that `fix` would give, with the status `previewed`, and the plan with its edits. It writes nothing. */
export async function dryRunFix(
  source: FixSource,
  options: FixOptions = {},
): Promise<{ summary: FixSummary; plan: Plan }> {
  if ('status' in source && source.status === 'blocked')
    return { summary: unappliedFix(source, 'blocked'), plan: source };
  const upgrades = await subjectsOf(source, options);
  if (upgrades.subjects.length === 0)
    return { summary: unappliedFix(upgrades.plan, 'up-to-date'), plan: upgrades.plan };
  const drafts = await forEachSubject(upgrades, options, async (repairer) => {
    const draft = await draftRepairs(repairer, options);
    return { ...draft, judged: await repairer.judge(draft.plan, draft.answer) };
  });
  refuseUnknownIds(options.take ?? [], drafts);
  const whole = joinedDrafts(upgrades.plan, drafts);
  const judged = drafts.map((draft) => draft.judged);
  return { summary: await previewed(whole, judged, upgrades), plan: whole.plan };
}

export async function previewed(
  { plan, work }: Pick<RepairDraft, 'plan' | 'work'>,
  judged: Impact[],
  { context, checkout }: Pick<RepairSubject, 'context' | 'checkout'>,
): Promise<FixSummary> {
  const checks = joinedChecks(judged.map(({ check }) => check));
  const faults = workList(
    judged.flatMap(({ newFaults }) => newFaults),
    [],
    editedText(plan, context.project),
  );
  // An edited manifest is shown as it would be written, with its new versions too.
  const edited = plan.repairs.files.map(({ path }) => path);
  const { changes } = edited.length > 0 ? await admit(plan, checkout) : { changes: [] };
  return {
    ...unappliedFix(plan, 'previewed'),
    ...work,
    ...editedFiles(changes.filter(({ path }) => edited.includes(path))),
    result: resultOf(checks, work),
    added: plan.repairs.packages,
    remaining: inLineOrder([...work.remaining, ...faults]),
    toJudge: judged.flatMap(({ toJudge }) => toJudge),
    impact: checks[0] ?? null,
  };
}

/** Applies a previewed plan and its edits under one journal, without asking, and then verifies the result. */
export async function fix(preview: FixPreview, options: FixOptions = {}): Promise<FixSummary> {
  const { plan, base, sources, apply: expected, ...work } = preview;
  if (plan.targets.length === 0) return unappliedFix(plan, 'up-to-date');
  const { breaking, notChecked } = expected;
  const applied = { ...(await apply(plan, { ...options, ...installChoice(base, options) })), breaking, notChecked };
  if (applied.status === 'rolled-back') return { ...unappliedFix(plan, 'rolled-back'), apply: applied };

  const summary = {
    ...unappliedFix(plan, 'incomplete'),
    ...work,
    ...editedFiles(sources),
    result: 'incomplete' as const,
    added: plan.repairs.packages,
    apply: applied,
  };
  try {
    return await verifyFix(preview, summary, options);
  } catch (error) {
    // The project has changed by now, and the caller must hear that whatever stopped the verification.
    const warning = { code: NOT_VERIFIED, message: `The verification did not finish: ${messageOf(error)}` };
    return { ...summary, apply: { ...applied, warnings: [...applied.warnings, warning] } };
  }
}

/** The summary of an applied fix, as the source now stands. */
export async function verifyFix(
  { plan, base }: Pick<FixPreview, 'plan' | 'base'>,
  summary: FixSummary,
  options: FixOptions = {},
): Promise<FixSummary> {
  const report = await (base === undefined
    ? verify(plan, options)
    : onStillSource(options, (endReading) => verifyBranch(base, options, endReading)));
  const { project } = await openContext(options);
  const result = resultOf(report.checks, summary);
  if (result === 'fixed') noteRepaired(project.directory, plan);
  const remaining = report.coverage
    ? workList([...openFindings(plan, report.findings), ...report.newFaults], summary.remaining, (path) =>
        readableText(project, path),
      )
    : summary.remaining;
  const impact = report.checks.find(({ name }) => name === 'impact') ?? null;
  const applied = summary.apply && {
    ...summary.apply,
    warnings: summary.apply.warnings.filter(({ code }) => code !== NOT_VERIFIED),
  };
  return {
    ...summary,
    status: result,
    result,
    remaining,
    toJudge: report.toJudge,
    impact,
    apply: applied,
    verify: report,
  };
}

async function unfinishedPlan(context: Context, selections: string[]): Promise<Plan | null> {
  const last = lastAppliedPlan(context.project.directory);
  const names = selections.map((text) => parseSelection(text).name);
  if (!last || last.isRepaired || !last.plan.targets.some(({ name }) => names.includes(name))) return null;
  try {
    return (await admit(last.plan, await openCheckout(context, last.plan.root))).movesPackages ? null : last.plan;
  } catch (error) {
    // The project has changed since, so that plan no longer applies.
    if (error instanceof ApmError) return null;
    throw error;
  }
}

async function subjectsOf(
  source: FixSource,
  options: FixOptions,
): Promise<Subjects & Pick<RepairSubject, 'context' | 'checkout'>> {
  validateResources(options);
  // An edit must do no harm anywhere, so every workspace is checked.
  const context = await openContext({ ...options, workspace: 'base' in source ? options.workspace : undefined });
  refuseBusyProject(context.project.directory);
  const { plan, subjects } =
    'base' in source
      ? await (await import('./branch-subjects.ts')).branchSubjects(context, source.base)
      : { plan: source, subjects: source.targets.length > 0 ? [await repairSubjectOf(context, source)] : [] };
  refuseUnknownScripts(findWorkspace(context.project, options.workspace ?? plan.root), options.scripts ?? []);
  return { plan, subjects, context, checkout: await openCheckout(context, plan.root) };
}

async function forEachSubject<T>(
  { subjects }: Subjects,
  options: FixOptions,
  work: (repairer: Repairer) => Promise<T>,
): Promise<T[]> {
  const results: T[] = [];
  for (const subject of subjects) {
    const { context, upgrade } = subject;
    results.push(
      await withAnalysis(context, upgrade.root, options, (analysis) => work(new Repairer(subject, analysis, options))),
    );
  }
  return results;
}

/** A branch is verified by its locks. What is installed only matters if a script is to run. */
async function verifyBranch(base: string, options: FixOptions, endReading: () => Promise<void>): Promise<VerifyReport> {
  const upgrades = await subjectsOf({ base }, options);
  let haveScriptsRun = false;
  const reports = await forEachSubject(upgrades, options, (repairer) => {
    const { plan, checkout, context } = repairer.subject;
    const scripts = plan.root === upgrades.plan.root ? (options.scripts ?? []) : [];
    return verifyPlan(plan, checkout, {
      scripts,
      workspace: findWorkspace(context.project, options.workspace ?? plan.root),
      expectsInstall: scripts.length > 0 && options.install !== false,
      async recheck() {
        const checked = await repairer.recheck(plan, await repairer.ask(plan));
        if (!haveScriptsRun) await endReading();
        haveScriptsRun ||= scripts.length > 0;
        return checked;
      },
    });
  });
  return joinedVerifications(upgrades.plan, reports);
}

/** Repairing a branch never installs or builds anything. */
function installChoice(
  base: string | undefined,
  { install, runScripts }: FixOptions,
): Pick<FixOptions, 'install' | 'runScripts'> {
  return base === undefined ? { install, runScripts } : { install: false, runScripts: false };
}
