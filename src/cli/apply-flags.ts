import { Command, Option } from 'commander';
import type { InstallChoice } from '../apply/preparation.ts';
import { withAnalysisFlags } from './options.ts';

export interface ConsentFlags extends InstallChoice {
  yes?: boolean;
  json?: boolean;
}

export function withInstallFlags(command: Command): Command {
  return command
    .option('--no-install', 'write the files, and leave node_modules alone')
    .option('--run-scripts', 'let packages and the project run their install scripts')
    .addOption(
      new Option('--ignore-scripts', 'run none, even where that leaves a package unbuilt').conflicts('runScripts'),
    )
    .hook('preAction', () => {
      if (command.getOptionValue('ignoreScripts')) command.setOptionValue('runScripts', false);
    });
}

/** The flags of `check`, but for those of the checklist's model: verifying makes no new checklist. */
export function withVerifyFlags(command: Command): Command {
  for (const option of withAnalysisFlags(new Command()).options)
    if (['notes', 'maxMemory', 'workers'].includes(option.attributeName())) command.addOption(option);
  return command.option('--script <names...>', "also run these of the project's scripts");
}
