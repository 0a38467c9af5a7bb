import type { Command } from 'commander';
import type { QualifyOptions } from '../../library/qualify.ts';
import { action } from '../action.ts';

export function defineQualify(program: Command): void {
  program
    .command('qualify')
    .description("evaluate a model as the checklist's selector, or with no flags the default selector")
    .option('--selector-url <url>', 'an OpenAI-compatible endpoint')
    .option('--selector-model <name>', 'the model at that endpoint')
    .action(
      action<QualifyOptions>(async (options) => {
        const { qualify } = await import('../../library/qualify.ts');
        const record = await qualify(options);
        return {
          document: record,
          text: async () => (await import('../text/qualify.ts')).qualifyText(record),
          exitStatus: record.status === 'QUALIFIED' ? 0 : 1,
        };
      }),
    );
}
