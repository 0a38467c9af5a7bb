import { resolve } from 'node:path';
import { type Command, Option } from 'commander';
import type { FixSummary } from '../../apply/fix/fix.schema.ts';
import { ApmError } from '../../host/errors.ts';
import { interruptible } from '../../host/interruptible.ts';
import type { Task } from '../../host/task.ts';
import type { FixOptions, FixSource } from '../../library/fix.ts';
import type { Plan } from '../../plan-file/plan.schema.ts';
import { type CommandOutcome, action } from '../action.ts';
import { type ConsentFlags, withInstallFlags, withVerifyFlags } from '../apply-flags.ts';
import { type CommonFlags, type SelectionFlags, addNames, withSelectionFlags } from '../options.ts';

type Settings = SelectionFlags & ConsentFlags & FixOptions & { dryRun?: boolean; out?: string };
type FixFlags = Settings & { only?: string[]; script?: string[]; plan?: string; base?: string };

const EXIT_STATUS: Record<Exclude<FixSummary['status'], 'previewed'>, CommandOutcome['exitStatus']> = {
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
    .description('upgrade packages: plan, apply, make the source edits that a check confirms, and verify')
    .argument('[selection...]', 'name (its latest version), name@1.2.3 or apps/web:name@^2.0.0')
    .option('--only <name>', 'the same as naming the package', addNames)
    .option('--plan <file>', 'start from a saved plan, applied or not')
    .addOption(
      new Option(
        '--base <ref>',
        'repair what the locks have changed since the merge base with this git revision',
      ).conflicts('out'),
    )
    .addOption(
      new Option('--dry-run', 'show the edits and the work that is left, and change nothing').conflicts('script'),
    )
    .option('--out <file>', 'save the plan with its edits')
    .option('--take <id>', "also make this edit or a finding's edits, or run this migration (repeatable)", addNames)
    .option('--run-migrations', "run the packages' own published migrations, in a copy")
    .option('-y, --yes', 'go ahead without being asked');

  withVerifyFlags(withInstallFlags(withSelectionFlags(command))).action(
    action<FixFlags>(async ({ only = [], script, plan: file, base, ...flags }, args) => {
      const selections = [...new Set([...args, ...only])];
      if ([selections[0], file, base].filter((one) => one !== undefined).length !== 1) {
        throw new ApmError('wrong-call', 'Give one of these: the packages to fix, --plan or --base.', {
          hint: 'For example `apm fix NAME`, `apm fix NAME@2.0.0 OTHER`, `apm fix --plan FILE` or `apm fix --base main`.',
        });
      }
      const options = { ...flags, scripts: script };
      const source = base === undefined ? await planOf(selections, file, options) : { base };
      const blocked = 'status' in source && source.status === 'blocked' ? source : null;
      const summary = await (options.dryRun || blocked ? dryRun(source, options) : confirmedFix(source, options));
      const outcome = summary.status === 'previewed' ? (summary.result ?? 'incomplete') : summary.status;
      const call = { ...options, command: options.dryRun ? 'fix --dry-run' : 'fix' };
      const text = async (): Promise<string> =>
        blocked
          ? `${(await import('../text/plan.ts')).planText(blocked, {}, call)}\n\nNothing was changed.`
          : (await import('../text/fix.ts')).fixSummaryText(summary, { out: options.out, base });
      return { document: summary, text, exitStatus: EXIT_STATUS[outcome] };
    }),
  );
}

async function planOf(selections: string[], file: string | undefined, options: Settings): Promise<Plan> {
  return file === undefined
    ? (await import('../../library/fix.ts')).planFix(selections, options)
    : (await import('../../plan-file/documents.ts')).readPlan(file);
}

async function dryRun(source: FixSource, options: Settings): Promise<FixSummary> {
  const { summary, plan } = await (
    await import('../../library/fix.ts')
  ).dryRunFix(source, { ...options, withCheck: options.out !== undefined });
  await save(plan, options);
  return summary;
}

async function confirmedFix(source: FixSource, options: Settings & CommonFlags & Task): Promise<FixSummary> {
  const { fix, previewFix, unappliedFix } = await import('../../library/fix.ts');
  const { fixPreviewText } = await import('../text/fix.ts');
  const { consent } = await import('../consent.ts');
  const preview = await previewFix(source, { ...options, withCheck: options.out !== undefined });
  await save(preview.plan, options);
  const isIdle = preview.apply.status === 'already-applied' && !preview.apply.installCommand;
  const choice = isIdle ? {} : await consent(fixPreviewText(preview), preview.apply.installScripts, options);
  if (!choice) return unappliedFix(preview.plan, 'declined');
  return interruptible((signal) => fix(preview, { ...options, ...choice, signal }));
}

async function save(plan: Plan, { out }: Settings): Promise<void> {
  if (out) await (await import('../../plan-file/documents.ts')).savePlan(plan, resolve(out));
}
