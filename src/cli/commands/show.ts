import { type Command, Option } from 'commander';
import { action } from '../action.ts';

export function defineShow(program: Command): void {
  program
    .command('show')
    .description('print a saved plan with its review')
    .argument('<file>', 'the plan')
    .addOption(
      new Option('--format <format>', 'markdown suits a pull request').choices(['text', 'markdown']).default('text'),
    )
    .action(
      action<{ format: 'text' | 'markdown' }>(async ({ format }, [file = '']) => {
        const { readPlan } = await import('../../plan-file/documents.ts');
        const plan = readPlan(file);
        return {
          document: plan,
          text: async () =>
            format === 'markdown'
              ? (await import('../../reports/markdown/plan.ts')).planMarkdown(plan)
              : (await import('../text/show.ts')).showText(plan),
          isVerbatim: format !== 'text',
          exitStatus: 0,
        };
      }),
    );
}
