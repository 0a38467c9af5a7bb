import { Argument, type Command } from 'commander';
import { action } from '../action.ts';

export function defineCompletion(program: Command): void {
  program
    .command('completion')
    .description('print the script that completes commands and flags in a shell')
    .addArgument(new Argument('<shell>').choices(['bash', 'zsh', 'fish']))
    .action(
      action(async (_options, [shell = '']) => {
        const script = (await import('../completion-scripts.ts')).completionScript(program, shell);
        return { document: { schemaVersion: 1, shell, script }, text: () => script, exitStatus: 0 };
      }),
    );
}
