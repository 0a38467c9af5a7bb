import { ApmError } from '../../host/errors.ts';
import { STOP_SIGNALS } from '../../host/interruptible.ts';
import type { ProjectOptions } from '../../library/context.ts';
import type { ApplyJob, ApplyOffer, ApplyResult } from '../state/apply-state.ts';

export async function applyOfferOf(
  { plan, base, withFixes }: Extract<ApplyJob, { name: 'preview-apply' }>,
  options: ProjectOptions,
): Promise<ApplyOffer> {
  const [{ previewApply }, { previewFix }] = await Promise.all([
    import('../../library/apply.ts'),
    import('../../library/fix.ts'),
  ]);
  if (base !== null) {
    const take = plan.repairs.edits.map(({ id }) => id);
    const preview = await previewFix({ base }, { ...options, take, onlyTaken: take.length > 0 });
    return { preview, commandWithScripts: null };
  }
  const preview = withFixes
    ? await previewFix(plan, options)
    : { plan, apply: await previewApply(plan, options), edits: [], suggestions: [], sources: [] };
  const { installCommand } = await previewApply(plan, { ...options, runScripts: true });
  return { preview, commandWithScripts: installCommand };
}

/** Applies and verifies. Every signal to the process, a repeated one too, is a quit that waits for the rollback. */
export async function runApply(
  { preview, runScripts }: Extract<ApplyJob, { name: 'apply' }>,
  options: ProjectOptions,
  report: (result: ApplyResult) => void,
): Promise<void> {
  const { fix, unappliedFix } = await import('../../library/fix.ts');
  const signalled = (): void => report({ type: 'apply-signalled' });
  for (const name of STOP_SIGNALS) process.on(name, signalled);
  try {
    report({ type: 'apply-outcome', outcome: await fix(preview, { ...options, runScripts }) });
  } catch (error) {
    if (!options.signal?.aborted || error instanceof ApmError) throw error;
    // An abort rejects only before the first write.
    report({ type: 'apply-outcome', outcome: unappliedFix(preview.plan, 'declined') });
  } finally {
    for (const name of STOP_SIGNALS) process.off(name, signalled);
  }
}
