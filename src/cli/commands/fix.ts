import type { Command } from 'commander';
import type { FixSummary } from '../../apply/fix/fix.schema.ts';
import { ApmError } from '../../host/errors.ts';
import { interruptible } from '../../host/interruptible.ts';
import type { Task } from '../../host/task.ts';
import type { FixOptions } from '../../library/fix.ts';
import { type Outcome, action } from '../action.ts';
import { type ConsentFlags, withInstallFlags, withVerifyFlags } from '../apply-flags.ts';
import { type CommonFlags, type SelectionFlags, addNames, withSelectionFlags } from '../options.ts';

type FixFlags = SelectionFlags & ConsentFlags & FixOptions & { only?: string[]; script?: string[] };

const EXIT_STATUS: Record<FixSummary['status'], Outcome['exitStatus']> = {
  fixed: 0,
  'up-to-date': 0,
  'needs-work': 1,
  blocked: 1,
  declined: 1,
  'rolled-back': 1,
  incomplete: 3,
};

export function defineFix(program: Command): void {
  const command = program
    .command('fix')
    .description('upgrade one package: plan, apply, make the source edits that a check confirms, and verify')
    .argument('[selection...]', 'name (its latest version), name@1.2.3 or apps/web:name@^2.0.0')
    .usage('[options] <selection>')
    .option('--only <name>', 'the same as naming the package', addNames)
    .option('-y, --yes', 'go ahead without being asked');

  withVerifyFlags(withInstallFlags(withSelectionFlags(command))).action(
    action<FixFlags>(async ({ only = [], script, ...options }, args) => {
      const [selection, other] = new Set([...args, ...only]);
      if (selection === undefined || other !== undefined) {
        throw new ApmError('wrong-call', 'Name exactly one package to fix.', {
          hint: 'For example `apm fix NAME` or `apm fix NAME@2.0.0`. --with-companions moves what must go with it.',
        });
      }
      return runFix(selection, { ...options, scripts: script });
    }),
  );
}

async function runFix(selection: string, options: FixFlags & CommonFlags & Task): Promise<Outcome> {
  const { fix, planFix, previewFix, unappliedFix } = await import('../../library/fix.ts');
  const { fixPreviewText, fixSummaryText } = await import('../text/fix.ts');
  const { consent } = await import('../consent.ts');
  const plan = await planFix(selection, options);

  async function confirmedFix(): Promise<FixSummary> {
    if (plan.status === 'blocked') return unappliedFix(plan, 'blocked');
    const preview = await previewFix(plan, options);
    if (preview.apply.status === 'already-applied') return unappliedFix(plan, 'up-to-date');
    const choice = await consent(fixPreviewText(preview), preview.apply.installScripts, options);
    if (!choice) return unappliedFix(plan, 'declined');
    return interruptible((signal) => fix(preview, { ...options, ...choice, signal }));
  }
  const summary = await confirmedFix();
  return { document: summary, text: () => fixSummaryText(summary, plan), exitStatus: EXIT_STATUS[summary.status] };
}
