import { type Command, Option } from 'commander';
import type { CheckReport } from '../../plan-file/check.schema.ts';
import { type CommandOutcome, action } from '../action.ts';
import {
  type AnalysisFlags,
  type SelectionFlags,
  addNames,
  withAnalysisFlags,
  withSelectionFlags,
} from '../options.ts';

interface CheckFlags extends SelectionFlags, AnalysisFlags {
  only?: string[];
  highestClean?: boolean;
  base?: string;
  format?: keyof typeof FORMATS;
  verbose?: boolean;
}

type Writer = (report: CheckReport, directory: string, verbose: boolean) => string;

const FORMATS = {
  text: async () => (await import('../text/check.ts')).checkText,
  markdown: async () => (await import('../../reports/markdown/check.ts')).checkMarkdown,
  github: async () => (await import('../../reports/annotations.ts')).checkAnnotations,
  sarif: async () => (await import('../../reports/sarif.ts')).checkSarif,
};

export const checkAction = action<CheckFlags>(
  async ({ only = [], format = 'text', verbose = false, ...options }, args) => {
    const { check } = await import('../../library/check.ts');
    const report = await check({ ...options, selections: [...args, ...only] });
    return {
      document: report,
      text: async () => {
        const write: Writer = await FORMATS[format]();
        const { findProjectDirectory } = await import('../../project/find-root.ts');
        return write(report, await findProjectDirectory(options.cwd ?? process.cwd()), verbose);
      },
      isVerbatim: format !== 'text',
      exitStatus: checkExitStatus(report),
    };
  },
);

export function defineCheck(program: Command): void {
  withAnalysisFlags(withSelectionFlags(program.command('check')))
    .description('show which lines an upgrade breaks, before anything is installed')
    .argument('[selections...]', 'such as react, react@19.1.0 or apps/web:react@^19')
    .option('--base <ref>', 'check what the locks have changed since the merge base with this git revision')
    .option('--only <a,b>', 'the same as naming these packages', addNames)
    .option('--highest-clean', 'also find the highest version with no breaking finding')
    .addOption(
      new Option('--format <format>', 'markdown is a comment, and github annotates lines').choices(
        Object.keys(FORMATS),
      ),
    )
    .option('--verbose', 'every line with its evidence, how far the breaks reach, and the risks')
    .action(checkAction);
}

function checkExitStatus({ verdicts, warnings, coverage }: CheckReport): CommandOutcome['exitStatus'] {
  if (verdicts.some(({ verdict, installs }) => verdict === 'breaks' || installs === false)) return 1;
  const isUnknown =
    verdicts.some(({ verdict }) => verdict === 'unknown') ||
    coverage.skipped.some(({ reason }) => reason === 'not-compared') ||
    warnings.some(
      ({ code }) => code === 'highest-clean-unknown' || (code === 'already-locked' && verdicts.length === 0),
    );
  return isUnknown ? 3 : 0;
}
