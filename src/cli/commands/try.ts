import { dirname } from 'node:path';
import { Command } from 'commander';
import { ApmError } from '../../host/errors.ts';
import { exists } from '../../host/files.ts';
import { interruptible } from '../../host/interruptible.ts';
import { plainLine } from '../../host/plain-text.ts';
import type { Progress } from '../../host/task.ts';
import { action } from '../action.ts';
import { withInstallFlags } from '../apply-flags.ts';
import { asNumber } from '../options.ts';

interface TryFlags {
  script: string[];
  out?: string;
  timeout?: number;
  runScripts?: boolean;
  ignoreScripts?: boolean;
}

const EXIT_STATUS = { passed: 0, failed: 1, 'baseline-failed': 3 } as const;

export function defineTry(program: Command): void {
  const command = program
    .command('try')
    .description("run the project's scripts on a plan in a copy, and find the upgrades that fail them")
    .argument('<file>', 'a plan saved by `apm plan --out`')
    .requiredOption('--script <names...>', "the project's scripts to run, in order")
    .option('--out <file>', 'save the plan without the upgrades at fault')
    .option('--timeout <seconds>', 'the longest that one run of a script may take', asNumber);
  for (const option of withInstallFlags(new Command()).options)
    if (option.attributeName() !== 'install') command.addOption(option);

  command.action(
    action<TryFlags>(async ({ script, out, ignoreScripts, ...options }, [file = '']) => {
      const { readPlan, refuseToReplace, savePlan } = await import('../../plan-file/documents.ts');
      const { tryPlan } = await import('../../library/try.ts');
      const { scriptChoiceAfter } = await import('../consent.ts');
      const whole = readPlan(file);
      // Now, and not after an hour of runs.
      if (out) refuseToReplace(out, 'executor', 'plan');
      if (out && !exists('.', dirname(out)))
        throw new ApmError('no-such-folder', `There is no folder for ${out}.`, { hint: 'Check the path.' });
      const onProgress = process.stderr.isTTY ? options.onProgress : logRun;
      const trying = (runScripts?: boolean): ReturnType<typeof tryPlan> =>
        interruptible((signal) => tryPlan(whole, { ...options, scripts: script, runScripts, signal, onProgress }));
      const { report, plan } = await trying(ignoreScripts ? false : options.runScripts).catch(async (error) =>
        trying(await scriptChoiceAfter(error)),
      );
      if (out && plan) await savePlan(plan, out);
      return {
        document: report,
        text: async () => (await import('../text/try.ts')).tryText(report, file, out),
        exitStatus: EXIT_STATUS[report.status],
      };
    }),
  );
}

/** A search can take an hour, and CI services end a job that stays silent. */
function logRun({ stage, message }: Progress): void {
  if (stage === 'try') process.stderr.write(`${plainLine(message)}\n`);
}
