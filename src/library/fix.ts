import { refuseUnsafePath } from '../apply/admission/paths.ts';
import type { ApplyPreview } from '../apply/apply.schema.ts';
import type { Checkout } from '../apply/checkout.ts';
import { cluesFor } from '../apply/fix/clues.ts';
import type { FixSummary, SourceEdit, Suggestion } from '../apply/fix/fix.schema.ts';
import { mend } from '../apply/fix/mending.ts';
import type { Change } from '../apply/journal/journal.schema.ts';
import { refuseBusyProject } from '../apply/journal/lock.ts';
import { prepare } from '../apply/preparation.ts';
import { refuseUnknownScripts } from '../apply/verify/scripts.ts';
import { gatherEvidence } from '../evidence/evidence.ts';
import { ApmError, messageOf } from '../host/errors.ts';
import { type TextFile, readTextFile } from '../host/files.ts';
import { LIMITS } from '../host/limits.ts';
import type { Plan } from '../plan-file/plan.schema.ts';
import { plannedUpgrade } from '../plan-file/planned-upgrade.ts';
import { withPlannedRepairs } from '../plan-file/repairs.ts';
import { parseSelection } from '../plan/targets/selection.ts';
import { findWorkspace } from '../project/project.ts';
import { withAnalysis } from './analysis.ts';
import { type ApplyOptions, apply, openCheckout } from './apply.ts';
import { openContext } from './context.ts';
import { type PlanOptions, plan as makePlan } from './plan.ts';
import { type VerifyOptions, verify } from './verify.ts';

export type FixOptions = ApplyOptions & VerifyOptions;

/** What `fix` would do. Hand it to `fix` as it is. */
export interface FixPreview {
  plan: Plan;
  /** Its files include the edited sources, with their diffs. Its `breaking` is what the edits leave. */
  apply: ApplyPreview;
  edits: SourceEdit[];
  suggestions: Suggestion[];
  /** Each edited file's whole text, before and after. */
  sources: Change[];
}

const STATUS_AFTER = { verified: 'fixed', failed: 'needs-work', incomplete: 'incomplete' } as const;

/** The plan that `apm fix` starts from: a name alone means its latest version. */
export function planFix(selection: string, options: Omit<PlanOptions, 'selections'> = {}): Promise<Plan> {
  const isBare = parseSelection(selection).wish.kind === 'bare';
  return makePlan({ ...options, selections: [isBare ? `${selection}@latest` : selection] });
}

/** Finds the source edits that mend what a ready plan breaks, and proves each with a new check. It writes nothing. */
export async function previewFix(plan: Plan, options: FixOptions = {}): Promise<FixPreview> {
  // An edit must do no harm anywhere, so every workspace is checked.
  const context = await openContext({ ...options, workspace: undefined });
  const checkout = await openCheckout(context, plan.root);
  const { project, task } = context;
  refuseBusyProject(project.directory);
  refuseUnknownScripts(findWorkspace(project, options.workspace ?? plan.root), options.scripts ?? []);
  const { preview } = await prepare(plan, checkout, options);
  if (preview.status === 'already-applied') return { plan, apply: preview, edits: [], suggestions: [], sources: [] };

  const upgrade = await plannedUpgrade(plan, checkout.inventory, checkout.registry);
  const { records } = await gatherEvidence(checkout.registry, plan.targets, { ...task, notes: options.notes });
  const clues = cluesFor(project, upgrade, checkout.registry, records);
  const { sources, edits, breaking, suggestions, skipped } = await withAnalysis(
    context,
    upgrade.root,
    options,
    (analysis) =>
      mend({
        ...task,
        clues,
        read: (path) => editableFile(checkout, path),
        ask: (overlay) => analysis.ask({ upgrade, overlay }),
      }),
  );
  const unanalysed = skipped.map(({ reason, message }) => ({ code: reason, message }));
  const edited = withPlannedRepairs(plan, {
    ...plan.repairs,
    files: sources.length > 0 ? sources : plan.repairs.files,
  });
  return {
    plan: edited,
    apply: {
      ...(await prepare(edited, checkout, options)).preview,
      notChecked: [],
      breaking,
      warnings: [...preview.warnings, ...unanalysed],
    },
    edits,
    suggestions,
    sources,
  };
}

/** Applies a previewed plan and its edits under one journal, without asking, and then verifies the result. */
export async function fix(preview: FixPreview, options: FixOptions = {}): Promise<FixSummary> {
  const { plan, edits, suggestions } = preview;
  if (preview.apply.status === 'already-applied') return unappliedFix(plan, 'up-to-date');
  const { breaking, notChecked } = preview.apply;
  const applied = { ...(await apply(plan, options)), breaking, notChecked };
  if (applied.status !== 'applied')
    return { ...unappliedFix(plan, applied.status === 'rolled-back' ? 'rolled-back' : 'up-to-date'), apply: applied };

  const summary = { ...unappliedFix(plan, 'incomplete'), edits, suggestions, remaining: breaking, apply: applied };
  try {
    const report = await verify(plan, options);
    const remaining = report.coverage ? report.findings.filter(({ impacted }) => impacted) : breaking;
    return { ...summary, status: STATUS_AFTER[report.status], remaining, verify: report };
  } catch (error) {
    // The project has changed by now, and the caller must hear that whatever stopped the verification.
    const warning = { code: 'not-verified', message: `The verification did not finish: ${messageOf(error)}` };
    return { ...summary, apply: { ...applied, warnings: [...applied.warnings, warning] } };
  }
}

/** The summary of a fix that changed nothing. */
export function unappliedFix({ targets, blockers }: Plan, status: FixSummary['status']): FixSummary {
  return {
    schemaVersion: 1,
    status,
    targets,
    blockers,
    edits: [],
    remaining: [],
    suggestions: [],
    apply: null,
    verify: null,
  };
}

function editableFile({ directory }: Checkout, path: string): TextFile | null {
  try {
    refuseUnsafePath(directory, path);
    return readTextFile(directory, path, LIMITS.sourceBytes);
  } catch (error) {
    // Its findings stay, as work for a person.
    if (error instanceof ApmError) return null;
    throw error;
  }
}
