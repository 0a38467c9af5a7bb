import { ApmError } from '../../host/errors.ts';
import { interruptible } from '../../host/interruptible.ts';
import type { ProjectOptions } from '../../library/context.ts';
import type { Plan } from '../../plan-file/plan.schema.ts';
import type { ApplyJob, ApplyOffer, ApplyResult } from '../state/apply-state.ts';

export async function offerOf(plan: Plan, withFixes: boolean, options: ProjectOptions): Promise<ApplyOffer> {
  const [{ previewApply }, { previewFix }] = await Promise.all([
    import('../../library/apply.ts'),
    import('../../library/fix.ts'),
  ]);
  const preview = withFixes
    ? await previewFix(plan, options)
    : { plan, apply: await previewApply(plan, options), edits: [], sources: [] };
  const { installCommand } = await previewApply(plan, { ...options, runScripts: true });
  return { preview, commandWithScripts: installCommand };
}

/** Applies and verifies. A signal to the process is taken as a quit, which waits for the rollback. */
export async function runApply(
  { preview, runScripts }: Extract<ApplyJob, { name: 'apply' }>,
  options: ProjectOptions,
  report: (result: ApplyResult) => void,
): Promise<void> {
  const { fix, unappliedFix } = await import('../../library/fix.ts');
  const outcome = await interruptible((signalled) => {
    signalled.addEventListener('abort', () => report({ type: 'apply-signalled' }));
    return fix(preview, { ...options, runScripts });
  }).catch((error: unknown) => {
    // An abort rejects only before the first write.
    if (options.signal?.aborted && !(error instanceof ApmError)) return unappliedFix(preview.plan, 'declined');
    throw error;
  });
  report({ type: 'apply-ended', outcome });
}
