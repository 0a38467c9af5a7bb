import { resolve } from 'node:path';
import { type Command, Option } from 'commander';
import type { FixSummary } from '../../apply/fix/fix.schema.ts';
import { ApmError } from '../../host/errors.ts';
import { interruptible } from '../../host/interruptible.ts';
import type { Task } from '../../host/task.ts';
import type { FixOptions } from '../../library/fix.ts';
import type { Plan } from '../../plan-file/plan.schema.ts';
import { type Outcome, action } from '../action.ts';
import { type ConsentFlags, withInstallFlags, withVerifyFlags } from '../apply-flags.ts';
import { type CommonFlags, type SelectionFlags, addNames, withSelectionFlags } from '../options.ts';

type Settings = SelectionFlags & ConsentFlags & FixOptions & { dryRun?: boolean; out?: string };
type FixFlags = Settings & { only?: string[]; script?: string[]; plan?: string };

const EXIT_STATUS: Record<Exclude<FixSummary['status'], 'previewed'>, Outcome['exitStatus']> = {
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
      new Option('--dry-run', 'show the edits and the work that is left, and change nothing').conflicts('script'),
    )
    .option('--out <file>', 'with --dry-run, save the plan with its edits')
    .option('--take <id>', 'also make this offered edit, or run this optional migration (repeatable)', addNames)
    .option('--run-migrations', "run the packages' own published migrations, in a copy")
    .option('-y, --yes', 'go ahead without being asked');

  withVerifyFlags(withInstallFlags(withSelectionFlags(command))).action(
    action<FixFlags>(async ({ only = [], script, plan: file, ...flags }, args) => {
      const selections = [...new Set([...args, ...only])];
      if (selections.length > 0 === (file !== undefined)) {
        throw new ApmError('wrong-call', 'Name the packages to fix, or a plan, but not both.', {
          hint: 'For example `apm fix NAME`, `apm fix NAME@2.0.0 OTHER` or `apm fix --plan FILE`.',
        });
      }
      if (flags.out !== undefined && !flags.dryRun) throw new ApmError('wrong-call', '--out goes with --dry-run.');
      const options = { ...flags, scripts: script };
      const plan =
        file === undefined
          ? await (await import('../../library/fix.ts')).planFix(selections, options)
          : (await import('../../plan-file/documents.ts')).readPlan(file);
      const isDry = options.dryRun || plan.status === 'blocked' || plan.targets.length === 0;
      const summary = await (isDry ? dryRun(plan, options) : confirmedFix(plan, options));
      const outcome = summary.status === 'previewed' ? (summary.result ?? 'incomplete') : summary.status;
      return { document: summary, text: () => textOf(summary, plan, options), exitStatus: EXIT_STATUS[outcome] };
    }),
  );
}

async function dryRun(given: Plan, options: Settings): Promise<FixSummary> {
  const { summary, plan } = await (await import('../../library/fix.ts')).dryRunFix(given, options);
  if (options.out) await (await import('../../plan-file/documents.ts')).savePlan(plan, resolve(options.out));
  return summary;
}

async function confirmedFix(plan: Plan, options: Settings & CommonFlags & Task): Promise<FixSummary> {
  const { fix, previewFix, unappliedFix } = await import('../../library/fix.ts');
  const { fixPreviewText } = await import('../text/fix.ts');
  const { consent } = await import('../consent.ts');
  const preview = await previewFix(plan, options);
  const isIdle = preview.apply.status === 'already-applied' && !preview.apply.installCommand;
  const choice = isIdle ? {} : await consent(fixPreviewText(preview), preview.apply.installScripts, options);
  if (!choice) return unappliedFix(plan, 'declined');
  return interruptible((signal) => fix(preview, { ...options, ...choice, signal }));
}

async function textOf(summary: FixSummary, plan: Plan, { out }: Settings): Promise<string> {
  if (summary.status === 'blocked')
    return `${(await import('../text/plan.ts')).planText(plan)}\n\nNothing was changed.`;
  const text = (await import('../text/fix.ts')).fixSummaryText(summary);
  return out ? `${text}\nSaved to ${out}. \`apm apply\` writes it with its edits.` : text;
}
