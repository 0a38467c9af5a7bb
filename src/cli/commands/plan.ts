import { resolve } from 'node:path';
import { type Command, Option } from 'commander';
import type { Level } from '../../plan/targets/levels.ts';
import type { SourceLines } from '../../reports/sources.ts';
import { action } from '../action.ts';
import {
  type AnalysisFlags,
  type SelectionFlags,
  addNames,
  targetOption,
  withAnalysisFlags,
  withSelectionFlags,
} from '../options.ts';

interface PlanFlags extends SelectionFlags, AnalysisFlags {
  out?: string;
  check?: string;
  withCheck?: boolean;
  target?: Level;
  without?: string[];
  clear?: boolean;
  secure?: boolean;
  verbose?: boolean;
}

export function definePlan(program: Command): void {
  const command = program
    .command('plan')
    .description('work out an upgrade, and change nothing; with no selection, all that stay inside their ranges')
    .argument('[selections...]', 'name, name@1.2.3, name@latest, name@^2.0.0 or apps/web:name@1.2.3')
    .addOption(
      targetOption('how far the names move, or with none every package; range by default, and latest with --clear'),
    )
    .option('--without <names>', 'with no selection, leave these packages out (with commas, or repeated)', addNames)
    .addOption(new Option('--clear', 'take all that a survey calls clear, and check it as a whole').conflicts('check'))
    .option('--secure', 'take the cures for advisories that stay inside the declared ranges')
    .option('--out <file>', 'save the plan')
    .addOption(
      new Option('--check <report>', 'take the findings from a saved `apm check --json`').conflicts('withCheck'),
    )
    .option('--with-check', 'run a check now, and take its findings')
    .option('--verbose', 'every finding and warning, as `apm show` prints them');

  withAnalysisFlags(withSelectionFlags(command)).action(
    action<PlanFlags>(async ({ out, check, verbose, ...options }, selections) => {
      const { plan } = await import('../../library/plan.ts');
      const documents = out || check ? await import('../../plan-file/documents.ts') : undefined;
      const document = await plan({
        ...options,
        selections,
        check: check ? documents?.readCheckReport(check) : undefined,
      });
      if (out) await documents?.savePlan(document, resolve(out));
      const isComplete = document.unknown.length === 0 && (document.review.coverage?.skipped.length ?? 0) === 0;
      return {
        document,
        text: async () => {
          const { planEnding, planText } = await import('../text/plan.ts');
          const { showText } = await import('../text/show.ts');
          const isSweep = selections.length === 0 && !(check || options.clear || options.secure);
          const call = { ...options, out, isSweep };
          const text = verbose
            ? showText(document, call)
            : planText(document, { sources: await sourcesOf(options) }, call);
          return `${text}\n\n${planEnding(document, out)}`;
        },
        exitStatus: document.status === 'blocked' ? 1 : isComplete ? 0 : 3,
      };
    }),
  );
}

async function sourcesOf({ cwd = process.cwd() }: { cwd?: string }): Promise<SourceLines> {
  const { findProjectDirectory } = await import('../../project/find-root.ts');
  return new (await import('../../reports/sources.ts')).SourceLines(await findProjectDirectory(cwd));
}
