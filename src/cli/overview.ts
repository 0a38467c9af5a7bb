import type { Command } from 'commander';
import { exampleLines } from './examples.ts';

/** Every command in one line, under its heading. The daily job comes first. */
const GROUPS: Record<string, Record<string, string>> = {
  'The daily job': {
    survey: 'give every outdated package a verdict',
    check: 'show the lines that an upgrade or a branch breaks',
    fix: 'upgrade packages, and repair what they break',
    plan: 'work out an upgrade, and change nothing',
    apply: 'write a saved plan, and install it',
    audit: 'list known vulnerabilities, each with its smallest cure',
  },
  'With a saved plan': {
    review: 'step through its findings, and mark them',
    show: 'print it, also as Markdown',
    try: 'run your scripts on it, in a copy',
    verify: 'prove that it is applied, and that nothing is broken',
    undo: 'restore the files from before the last apply or fix',
  },
  'About the project': {
    list: 'list the outdated packages',
    status: 'show the install roots, and whether they are current',
    usage: 'show where the source uses each dependency',
    why: 'show the chains that lead to a package',
    hold: 'keep a package back, or list the holds',
  },
  'What dependencies cost': {
    inspect: 'show what each weighs, and when it is loaded',
    preview: 'show what a change would cost',
    compare: 'compare two saved snapshots',
  },
  'For other programs': {
    mcp: 'serve a coding agent over MCP',
    query: "answer the inspector's requests, as JSON lines",
  },
  'Set-up': {
    config: 'show or set your preferences',
    cache: 'show or clear the cache',
    completion: "print a shell's completion script",
    qualify: 'test a model as the selector of quotations',
  },
};

/** The text of `apm --help`. */
export function overview(program: Command): string {
  const help = program.createHelp();
  help.prepareContext({ helpWidth: process.stdout.isTTY ? process.stdout.columns : undefined });
  const section = (heading: string, items: [string, string][], width: number): string[] => [
    `${heading}:`,
    ...items.map(([term, description]) => help.formatItem(term, width, description, help)),
  ];
  const nameWidth = Math.max(...program.commands.map((command) => command.name().length));
  const options = help
    .visibleOptions(program)
    .map((option): [string, string] => [help.optionTerm(option), help.optionDescription(option)]);
  const paragraphs = [
    ['Usage: apm [options] [command]'],
    [program.description(), 'With no command, apm opens an interactive session.'],
    ...Object.entries(GROUPS).map(([heading, commands]) => section(heading, Object.entries(commands), nameWidth)),
    section('Options', options, help.longestOptionTermLength(program, help)),
    exampleLines('apm'),
    ['`apm help COMMAND` shows its arguments and options.'],
  ];
  return `${paragraphs.map((lines) => lines.join('\n')).join('\n\n')}\n`;
}
