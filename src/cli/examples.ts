import type { Command } from 'commander';
import { table } from './table.ts';

/** By command: a call, and what it does. */
const EXAMPLES: Record<string, [string, string][]> = {
  apm: [
    ['apm', 'pick upgrades, and see what they break'],
    ['apm plan --clear --out plan.json', 'save every upgrade that breaks nothing'],
    ['apm apply plan.json', 'write exactly that plan, and install'],
    ['apm fix react', 'take a major, with the edits that it needs'],
  ],
  survey: [
    ['apm survey', 'which upgrades are free, and which break'],
    ['apm survey --target minor', 'without leaving any major'],
  ],
  list: [
    ['apm list --workspace apps/web', 'one workspace'],
    ['apm list --min-age 7', 'only versions a week old or more'],
  ],
  status: [['apm status --json', 'exits 1 where anything is outdated']],
  usage: [['apm usage react', 'each symbol in use, and where']],
  check: [
    ['apm check zod', 'against the latest version'],
    ['apm check --base main --format markdown', 'what this branch breaks, as a comment'],
    ['apm check zod --highest-clean', 'also the highest that breaks nothing'],
  ],
  plan: [
    ['apm plan', 'all that stays in range'],
    ['apm plan --clear', 'all that breaks nothing'],
    ['apm plan --secure', 'the cures for advisories'],
    ['apm plan react@latest --with-companions', 'and whatever holds it back'],
    ['apm plan zod@^4 --with-check --out plan.json', 'with its findings'],
  ],
  review: [['apm review plan.json', 'go on where you stopped']],
  show: [['apm show plan.json --format markdown', 'a pull-request description']],
  try: [['apm try plan.json --script test --out passing.json', 'keep the upgrades that pass']],
  apply: [['apm apply plan.json --yes', 'without asking, for scripts']],
  verify: [['apm verify plan.json --script test', "also run the project's tests"]],
  undo: [['apm undo --no-install', 'restore the files only']],
  fix: [
    ['apm fix uuid@latest', 'upgrade it, and mend what can be proved'],
    ['apm fix uuid@latest --dry-run', 'see the edits and the work that is left'],
    ['apm fix --base main', 'mend what this branch has upgraded'],
  ],
  audit: [
    ['apm audit', 'exits 1 with any advisory'],
    ['apm audit --no-check', "quicker, without each cure's verdict"],
  ],
  hold: [
    ['apm hold "chalk@<5" --reason "we ship CommonJS"', 'keep it below 5'],
    ['apm hold --release chalk', 'lift that hold'],
  ],
  inspect: [['apm inspect --out before.json', 'save a snapshot']],
  why: [['apm why debug', 'each chain that brings it in']],
  compare: [['apm compare before.json after.json', 'two snapshots']],
  preview: [['apm preview --add dayjs --remove moment', 'what the swap would cost']],
  query: [[`echo '{"op":"capture"}' | apm query`, 'the report of `apm inspect`']],
  mcp: [['apm mcp --cwd /path/to/project', "the command for a client's settings"]],
  qualify: [['apm qualify --selector-url URL --selector-model NAME', 'test a model']],
  config: [['apm config concurrency 16', 'set one']],
  cache: [['apm cache clear', 'empty it']],
  completion: [
    ['source <(apm completion bash)', 'in ~/.bashrc'],
    ['source <(apm completion zsh)', 'in ~/.zshrc'],
    ['apm completion fish > ~/.config/fish/completions/apm.fish', 'once'],
  ],
};

export function addExamples(program: Command): void {
  for (const command of program.commands)
    command.addHelpText('after', () => ['', ...exampleLines(command.name())].join('\n'));
}

export function exampleLines(command: string): string[] {
  return ['Examples:', ...table(EXAMPLES[command] ?? []).map((line) => `  ${line}`)];
}
