import type { Command } from 'commander';
import { action } from '../action.ts';

const EXIT_STATUS = { current: 0, outdated: 1, unknown: 3 } as const;

export function defineStatus(program: Command): void {
  program
    .command('status')
    .description('show install roots, their managers, and whether they are current')
    .action(
      action(async (options) => {
        const { status } = await import('../../library/status.ts');
        const report = await status(options);
        return {
          document: report,
          text: async () => (await import('../text/status.ts')).statusText(report),
          exitStatus: EXIT_STATUS[report.currency],
        };
      }),
    );
}
