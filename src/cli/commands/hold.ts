import { type Command, Option } from 'commander';
import { ApmError } from '../../host/errors.ts';
import { action } from '../action.ts';

interface HoldFlags {
  reason?: string;
  until?: string;
  release?: string;
}

export function defineHold(program: Command): void {
  program
    .command('hold')
    .description('keep a package where it is, or within a range; with no package, list the holds')
    .argument('[package]', 'name, or name@range')
    .option('--reason <text>', 'why it is held')
    .option('--until <date>', 'the last day of the hold, as 2027-06-01')
    .addOption(new Option('--release <name>', 'lift the hold on this package').conflicts(['reason', 'until']))
    .action(
      action<HoldFlags>(async ({ reason, until, release, ...options }, [selection]) => {
        if (selection === undefined && (reason ?? until) !== undefined)
          throw new ApmError('invalid-option', 'Name the package to hold.');
        if (selection !== undefined && release !== undefined)
          throw new ApmError('invalid-option', 'Either hold a package or release one, not both.');
        const { hold, holds, releaseHold } = await import('../../library/hold.ts');
        const document = await (selection !== undefined
          ? hold(selection, { ...options, reason: reason ?? '', until })
          : release !== undefined
            ? releaseHold(release, options)
            : holds(options));
        return { document, text: async () => (await import('../text/hold.ts')).holdText(document), exitStatus: 0 };
      }),
    );
}
