import { type Command, InvalidArgumentError, Option } from 'commander';
import type { AnalysisOptions } from '../library/check.ts';
import type { ProjectOptions } from '../library/context.ts';
import type { SelectionOptions } from '../library/upgrade.ts';

/** The flags that every command takes. Their names are the library's option names. */
export type CommonFlags = Pick<
  ProjectOptions,
  'cwd' | 'offline' | 'registry' | 'workspace' | 'refresh' | 'minAge' | 'concurrency'
> & {
  json?: boolean;
};
export type SelectionFlags = Pick<SelectionOptions, 'keepOperator' | 'withCompanions' | 'trustProject'>;
export type AnalysisFlags = AnalysisOptions;

export function withCommonFlags(program: Command): Command {
  return program
    .option('--cwd <dir>', 'any folder of the project')
    .option('--workspace <path-or-name>', 'only this workspace')
    .option('--json', 'print one JSON document')
    .option('--offline', "use apm's cache, and never the network")
    .option('--refresh', 'ask the registry again, even where the cache is fresh')
    .option('--registry <url>', 'use this in place of the default registry')
    .option('--min-age <days>', 'leave out versions younger than this', asNumber)
    .option('--concurrency <n>', 'look-ups at once, from 1 to 64', asNumber);
}

export function withSelectionFlags(command: Command): Command {
  return command
    .option('--keep-operator', 'keep the declared ^ or ~ on a version outside the range')
    .option('--no-keep-operator', 'write such a version exactly, whatever the preference says')
    .option('--with-companions', 'accept the further selections that a blocker offers')
    .option('--trust-project', "let the resolver run the project's own hooks and plugins");
}

export function withAnalysisFlags(command: Command): Command {
  return withResourceFlags(command)
    .option('--notes <name=file>', 'a migration guide of your own for a package (repeatable)', addNotes)
    .option('--selector-url <url>', 'an OpenAI-compatible endpoint whose model chooses the quotations')
    .option('--selector-model <name>', 'the model at that endpoint')
    .option('--experimental', 'run a model that has no qualification record');
}

export function withResourceFlags(command: Command): Command {
  return command
    .option('--max-memory <MiB>', 'the most memory for the analysis, up to 60% of what is available', asNumber)
    .option('--workers <n>', 'the most workspaces to analyse at once', asNumber);
}

export function targetOption(description: string): Option {
  return new Option('--target <level>', description).choices(['range', 'patch', 'minor', 'latest']);
}

export function asNumber(text: string): number {
  if (text.trim() === '' || !Number.isFinite(Number(text))) throw new InvalidArgumentError('It must be a number.');
  return Number(text);
}

export function addNames(text: string, earlier: string[] = []): string[] {
  return [...earlier, ...text.split(',').map((name) => name.trim())].filter(Boolean);
}

function addNotes(text: string, earlier: Record<string, string> = {}): Record<string, string> {
  const [, name, file] = /^([^=]+)=(.+)$/.exec(text) ?? [];
  if (!name || !file) throw new InvalidArgumentError('Write it as NAME=FILE.');
  return { ...earlier, [name]: file };
}
