import type { Command } from 'commander';
import { action } from '../action.ts';

export function defineUsage(program: Command): void {
  program
    .command('usage')
    .description('show where the source uses each dependency')
    .argument('[names...]', 'only these dependencies, with every site')
    .action(
      action(async (options, names) => {
        const { usage } = await import('../../library/usage.ts');
        const report = await usage({ ...options, names });
        return {
          document: report,
          text: async () => (await import('../text/usage.ts')).usageText(report, { sites: names.length > 0 }),
          exitStatus: report.warnings.length > 0 ? 3 : 0,
        };
      }),
    );
}
