import { Command, CommanderError, type Option } from 'commander';
import { allowEngineTuning } from '../host/engine-tuning.ts';
import { ownVersion } from '../host/own-version.ts';
import { defineApply } from './commands/apply.ts';
import { defineAudit } from './commands/audit.ts';
import { defineCache } from './commands/cache.ts';
import { defineCheck } from './commands/check.ts';
import { defineCompletion } from './commands/completion.ts';
import { defineConfig } from './commands/config.ts';
import { defineFix } from './commands/fix.ts';
import { defineHold } from './commands/hold.ts';
import { defineInspect } from './commands/inspect.ts';
import { defineList } from './commands/list.ts';
import { definePlan } from './commands/plan.ts';
import { definePreview } from './commands/preview.ts';
import { defineQualify } from './commands/qualify.ts';
import { defineServers } from './commands/servers.ts';
import { defineSession } from './commands/session.ts';
import { defineShow } from './commands/show.ts';
import { defineStatus } from './commands/status.ts';
import { defineSurvey } from './commands/survey.ts';
import { defineTry } from './commands/try.ts';
import { defineUsage } from './commands/usage.ts';
import { addExamples } from './examples.ts';
import { reportInterruption } from './interruption.ts';
import { withCommonFlags } from './options.ts';
import { printFailure, printText } from './output.ts';
import { overview } from './overview.ts';
import { exitOncePrinted, reportStrayFaults } from './stray-faults.ts';
import { refusedCall } from './wrong-calls.ts';

const COMMANDS = [
  defineSurvey,
  defineList,
  defineStatus,
  defineUsage,
  defineCheck,
  definePlan,
  defineSession,
  defineShow,
  defineApply,
  defineFix,
  defineTry,
  defineAudit,
  defineHold,
  defineInspect,
  definePreview,
  defineServers,
  defineQualify,
  defineConfig,
  defineCache,
  defineCompletion,
];

export async function main(args: string[]): Promise<void> {
  allowEngineTuning();
  reportStrayFaults(args.includes('--json'));
  // After a failure, don't wait for look-ups that are still running.
  if ((await runCommand(args)) === 'failed') exitOncePrinted();
}

/** Prints the command's outcome and sets the exit status. */
export async function runCommand(args: string[]): Promise<'done' | 'failed'> {
  const program = withCommonFlags(new Command('apm'))
    .description('Plan dependency upgrades, and see which lines they break before you install.')
    .option('-V, --version', 'output the version number')
    .on('option:version', printVersion)
    .helpCommand(true)
    .configureHelp({ showGlobalOptions: true, visibleGlobalOptions: commonOptionsOf })
    .configureOutput({ writeErr: () => undefined })
    .hook('preAction', reportInterruption)
    .exitOverride();
  for (const define of COMMANDS) define(program);
  addExamples(program);
  program.helpInformation = () => overview(program);

  try {
    await program.parseAsync(args, { from: 'user' });
    return 'done';
  } catch (error) {
    if (error instanceof CommanderError && error.exitCode === 0) return 'done';
    printFailure(error instanceof CommanderError ? refusedCall(program, error) : error, args.includes('--json'));
    return 'failed';
  }
}

/** The program's other options mean nothing after a command. */
function commonOptionsOf({ parent }: Command): Option[] {
  return parent ? [...withCommonFlags(new Command()).options] : [];
}

/** Commander's own flag wants the version before it is asked for, and finding it would slow every command. */
function printVersion(): never {
  printText(ownVersion());
  throw new CommanderError(0, 'commander.version', '');
}
