import type { Command } from 'commander';
import type { SurveyOptions } from '../../library/survey.ts';
import { action } from '../action.ts';
import { targetOption, withResourceFlags } from '../options.ts';

const surveyAction = action<SurveyOptions>(async (options, names) => {
  const { survey } = await import('../../library/survey.ts');
  const { isComplete } = await import('../../survey/wording.ts');
  const report = await survey({ ...options, names });
  const mayLackGroups = options.vulnerable && report.advisories?.availability !== 'known';
  return {
    document: report,
    text: async () => (await import('../text/survey.ts')).surveyText(report, { ...options, names }),
    exitStatus: isComplete(report) && !mayLackGroups ? 0 : 3,
  };
});

export function defineSurvey(program: Command): void {
  withResourceFlags(program.command('survey'))
    .description('give every outdated package a verdict, before anything is installed')
    .argument('[names...]', 'only the groups of these packages')
    .addOption(targetOption('how far each package moves; latest by default'))
    .option('--vulnerable', 'only the groups that have an advisory today')
    .option('--trust-project', "let the resolver run the project's own hooks and plugins")
    .action(surveyAction);
}
