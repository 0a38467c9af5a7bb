import { type Command, Option } from 'commander';
import type { ApplySummary, InstallResult, UndoSummary } from '../../apply/apply.schema.ts';
import type { UndoChoice } from '../../apply/undo.ts';
import { interruptible } from '../../host/interruptible.ts';
import { action } from '../action.ts';
import { type ConsentFlags, withInstallFlags, withVerifyFlags } from '../apply-flags.ts';

const VERIFY_EXIT_STATUS = { verified: 0, failed: 1, incomplete: 3 } as const;

export function defineApply(program: Command): void {
  defineApplyFile(program);
  defineVerify(program);
  defineUndo(program);
}

function isSound({ status }: InstallResult): boolean {
  return status === 'done' || status === 'skipped';
}

function defineApplyFile(program: Command): void {
  const command = program
    .command('apply')
    .description('write a saved plan, and install exactly its lock')
    .argument('<file>', 'a plan saved by `apm plan --out`')
    .option('-y, --yes', 'go ahead without being asked');

  withInstallFlags(command).action(
    action<ConsentFlags>(async (options, [file = '']) => {
      const { readPlan } = await import('../../plan-file/documents.ts');
      const { apply, previewApply } = await import('../../library/apply.ts');
      const { applySummaryOf } = await import('../../apply/transaction.ts');
      const { applyPreviewText, applySummaryText } = await import('../text/apply.ts');
      const { consent } = await import('../consent.ts');
      const plan = readPlan(file);
      const preview = await previewApply(plan, options);

      async function confirmedApply(): Promise<ApplySummary> {
        if (preview.status === 'already-applied' && !preview.installCommand)
          return applySummaryOf(preview, 'already-applied');
        const choice = await consent(applyPreviewText(preview, plan), preview.installScripts, options);
        if (!choice) return applySummaryOf(preview, 'declined');
        return interruptible((signal) => apply(plan, { ...options, ...choice, signal }));
      }
      const summary = await confirmedApply();
      const isInPlace = ['applied', 'already-applied'].includes(summary.status) && isSound(summary.install);
      return { document: summary, text: () => applySummaryText(summary), exitStatus: isInPlace ? 0 : 1 };
    }),
  );
}

function defineVerify(program: Command): void {
  const command = program
    .command('verify')
    .description('prove that a plan is applied, and check the source again')
    .argument('<file>', 'the plan that was applied');

  withVerifyFlags(command).action(
    action<{ script?: string[] }>(async ({ script, ...options }, [file = '']) => {
      const { readPlan } = await import('../../plan-file/documents.ts');
      const { verify } = await import('../../library/verify.ts');
      const report = await verify(readPlan(file), { ...options, scripts: script });
      return {
        document: report,
        text: async () => (await import('../text/verify.ts')).verifyText(report),
        exitStatus: VERIFY_EXIT_STATUS[report.status],
      };
    }),
  );
}

function defineUndo(program: Command): void {
  const command = program
    .command('undo')
    .description('restore the files from before the last apply or fix, and reinstall')
    .option('--force', 'also restore files that were edited since, after copying each aside')
    .option('--discard', 'forget the last apply, and leave the files as they are')
    .addOption(new Option('-y, --yes', 'accepted for symmetry with apply: it changes nothing').hideHelp());

  withInstallFlags(command).action(
    action<UndoChoice>(async (options) => {
      const { undo } = await import('../../library/undo.ts');
      const { scriptChoiceAfter } = await import('../consent.ts');
      const undoing = (runScripts?: boolean): Promise<UndoSummary> =>
        interruptible((signal) => undo({ ...options, runScripts, signal }));
      const summary = await undoing(options.runScripts).catch(async (error) => undoing(await scriptChoiceAfter(error)));
      return {
        document: summary,
        text: async () => (await import('../text/apply.ts')).undoText(summary),
        exitStatus: isSound(summary.install) ? 0 : 1,
      };
    }),
  );
}
