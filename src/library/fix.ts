import { admit } from '../apply/admission/admit.ts';
import type { ApplyPreview } from '../apply/apply.schema.ts';
import type { Checkout } from '../apply/checkout.ts';
import { changedBetween, stampsOf } from '../apply/edits/stamps.ts';
import { editedFiles, resultOf, unappliedFix } from '../apply/edits/summary.ts';
import { workList } from '../apply/edits/work-list.ts';
import type { FixSummary } from '../apply/fix/fix.schema.ts';
import { stateOf } from '../apply/journal/file-states.ts';
import { refuseBusyProject } from '../apply/journal/lock.ts';
import { prepare } from '../apply/preparation.ts';
import { refuseUnknownScripts } from '../apply/verify/scripts.ts';
import { messageOf } from '../host/errors.ts';
import type { Answer } from '../impact/analysis.ts';
import { validateResources } from '../impact/workers/memory.ts';
import type { Plan } from '../plan-file/plan.schema.ts';
import type { FileChange } from '../plan-file/repairs.schema.ts';
import { parseSelection } from '../plan/targets/selection.ts';
import { type Project, findWorkspace } from '../project/project.ts';
import { readableText } from '../project/readable-text.ts';
import { withAnalysis } from './analysis.ts';
import { type ApplyOptions, apply, previewApply } from './apply.ts';
import { openContext } from './context.ts';
import { type PlanOptions, plan as makePlan } from './plan.ts';
import {
  type Draft,
  type DraftOptions,
  type FixWork,
  draftRepairs,
  openFindings,
  refuseUnknownIds,
} from './repair-draft.ts';
import { type RepairOptions, Repairer, subjectOf } from './repairer.ts';
import { verifyKnowing } from './verify.ts';

export { unappliedFix };

export type FixOptions = ApplyOptions & RepairOptions & DraftOptions;

/** What `fix` would do. Hand it to `fix` as it is. */
export interface FixPreview
  extends Pick<FixWork, 'edits' | 'suggestions'>, Partial<Omit<FixWork, 'edits' | 'suggestions'>> {
  /** With the edits, so that it can be saved and applied like any other. */
  plan: Plan;
  /** Its files include the edited sources, with their diffs. Its `breaking` is what the edits leave. */
  apply: ApplyPreview;
  /** Each edited file's whole text, before and after. */
  sources: FileChange[];
}

/** For each preview, the check of its edits and the state of the files that it was made of. */
const checks = new WeakMap<FixPreview, { answer: Answer; stamps: Map<string, string>; written: FileChange[] }>();

/** The plan that `apm fix` starts from: a name alone means its latest version. */
export function planFix(selections: string | string[], options: Omit<PlanOptions, 'selections'> = {}): Promise<Plan> {
  const toLatest = (text: string): string => (parseSelection(text).wish.kind === 'bare' ? `${text}@latest` : text);
  return makePlan({ ...options, selections: [selections].flat().map(toLatest) });
}

/** Finds the source edits that mend what a ready plan breaks, and proves each with a new check. It writes nothing. */
export async function previewFix(given: Plan, options: FixOptions = {}): Promise<FixPreview> {
  if (given.targets.length === 0)
    return { plan: given, apply: await previewApply(given, options), edits: [], suggestions: [], sources: [] };
  return withDraft(given, options, async (draft, { subject: { checkout } }, stamps) => {
    const { plan, answer, work } = draft;
    const { preview, changes } = await prepare(plan, checkout, options);
    const unanalysed = answer.coverage.skipped.map(({ reason, message }) => ({ code: reason, message }));
    const result = {
      ...work,
      plan,
      apply: {
        ...preview,
        notChecked: [],
        breaking: openFindings(plan, answer.findings).filter(({ level }) => level === 'breaking'),
        warnings: [...preview.warnings, ...unanalysed],
      },
      sources: changes.filter(({ path }) => preview.editedSources.includes(path)),
    };
    checks.set(result, { answer, stamps, written: changes });
    return result;
  });
}

/** The summary that `fix` would give, with the status `previewed`, and the plan with its edits. It writes nothing. */
export async function dryRunFix(given: Plan, options: FixOptions = {}): Promise<{ summary: FixSummary; plan: Plan }> {
  if (given.status === 'blocked' || given.targets.length === 0)
    return { summary: unappliedFix(given, given.status === 'blocked' ? 'blocked' : 'up-to-date'), plan: given };
  return withDraft(given, options, async (draft, repairer) => ({
    summary: await previewed(draft, repairer),
    plan: draft.plan,
  }));
}

export async function previewed({ plan, answer, work }: Draft, repairer: Repairer): Promise<FixSummary> {
  const { check: impact } = await repairer.judge(plan, answer);
  return {
    ...unappliedFix(plan, 'previewed'),
    ...work,
    ...editedFiles(await sourcesOf(plan, repairer.subject.checkout)),
    result: resultOf([impact], work),
    added: plan.repairs.packages,
    impact,
  };
}

/** Applies a previewed plan and its edits under one journal, without asking, and then verifies the result. */
export async function fix(preview: FixPreview, options: FixOptions = {}): Promise<FixSummary> {
  const { plan, sources, apply: expected, ...work } = preview;
  if (plan.targets.length === 0) return unappliedFix(plan, 'up-to-date');
  const { breaking, notChecked } = expected;
  const applied = { ...(await apply(plan, options)), breaking, notChecked };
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
    let textOf = (_path: string): string => '';
    const report = await verifyKnowing(plan, options, (project) => {
      textOf = (path) => readableText(project, path);
      // An install script can write files that the listing leaves out.
      return applied.install.ranScripts ? null : standingAnswer(preview, project);
    });
    const result = resultOf(report.checks, summary);
    const remaining = report.coverage
      ? workList(openFindings(plan, report.findings), summary.remaining, textOf)
      : summary.remaining;
    const impact = report.checks.find(({ name }) => name === 'impact') ?? null;
    return { ...summary, status: result, result, remaining, impact, verify: report };
  } catch (error) {
    // The project has changed by now, and the caller must hear that whatever stopped the verification.
    const warning = { code: 'not-verified', message: `The verification did not finish: ${messageOf(error)}` };
    return { ...summary, apply: { ...applied, warnings: [...applied.warnings, warning] } };
  }
}

async function withDraft<T>(
  plan: Plan,
  options: FixOptions,
  use: (draft: Draft, repairer: Repairer, stamps: Map<string, string>) => Promise<T>,
): Promise<T> {
  validateResources(options);
  // An edit must do no harm anywhere, so every workspace is checked.
  const context = await openContext({ ...options, workspace: undefined });
  const { project } = context;
  refuseBusyProject(project.directory);
  const stamps = stampsOf(project.directory, project.files);
  const subject = await subjectOf(context, plan);
  refuseUnknownScripts(findWorkspace(project, options.workspace ?? plan.root), options.scripts ?? []);
  return withAnalysis(context, subject.upgrade.root, options, async (analysis) => {
    const repairer = new Repairer(subject, analysis, options);
    const draft = await draftRepairs(repairer, options);
    refuseUnknownIds(options.take ?? [], [draft]);
    return use(draft, repairer, stamps);
  });
}

/** The edited files as they would be written: a manifest with its moves too. */
async function sourcesOf(plan: Plan, checkout: Checkout): Promise<FileChange[]> {
  const edited = plan.repairs.files.map(({ path }) => path);
  return edited.length === 0 ? [] : (await admit(plan, checkout)).changes.filter(({ path }) => edited.includes(path));
}

/** The preview's check, where nothing has changed since but the files that were written, and those as planned. */
function standingAnswer(preview: FixPreview, { directory, files }: Project): Answer | null {
  const checked = checks.get(preview);
  const isAsPlanned = (path: string): boolean =>
    checked?.written.some((change) => change.path === path && stateOf(directory, change) === 'after') === true;
  return checked && changedBetween(checked.stamps, stampsOf(directory, files)).every(isAsPlanned)
    ? checked.answer
    : null;
}
