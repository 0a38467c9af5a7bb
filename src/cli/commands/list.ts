import type { Command } from 'commander';
import { action } from '../action.ts';

export const listAction = action(async (options) => {
  const { list } = await import('../../library/list.ts');
  const report = await list(options);
  return {
    document: report,
    text: async () => (await import('../text/list.ts')).listText(report, process.stdout.columns || Infinity),
    exitStatus: report.complete ? 0 : 3,
  };
});

export function defineList(program: Command): void {
  program
    .command('list')
    .description('list upgrade candidates, the furthest behind and most used first')
    .action(listAction);
}
