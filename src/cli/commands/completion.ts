import { Argument, type Command, Option } from 'commander';
import type { NameKind } from '../../library/names.ts';
import { action } from '../action.ts';

export function defineCompletion(program: Command): void {
  program
    .command('completion')
    .description('print the script that completes commands, flags and package names in a shell')
    .addArgument(new Argument('<shell>').choices(['bash', 'zsh', 'fish']))
    .addOption(
      new Option('--names <kind>', 'for the script itself')
        .choices(['dependencies', 'workspaces', 'scripts'])
        .hideHelp(),
    )
    .action(
      action<{ names?: NameKind }>(async ({ names, ...options }, [shell = '']) => {
        const script = names
          ? (await (await import('../../library/names.ts')).namesToComplete(names, options)).join('\n')
          : (await import('../completion-scripts.ts')).completionScript(program, shell);
        return { document: { schemaVersion: 1, shell, script }, text: () => script, isVerbatim: true, exitStatus: 0 };
      }),
    );
}
