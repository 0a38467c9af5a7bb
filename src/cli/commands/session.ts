import { resolve } from 'node:path';
import type { Command } from 'commander';
import { ApmError } from '../../host/errors.ts';
import { shellWord } from '../../host/plain-text.ts';
import type { Farewell } from '../../tui/farewell.ts';
import type { CommonFlags } from '../options.ts';
import { printText } from '../output.ts';
import { unknownCommand } from '../wrong-calls.ts';
import { checkAction } from './check.ts';
import { listAction } from './list.ts';

export function defineSession(program: Command): void {
  program
    .command('review')
    .description("step through a saved plan's findings and checklist, and save the marks")
    .argument('<file>', 'a plan from `apm plan --out` or from the session')
    .action(review);
  // With an action of its own, the program gets a mistyped command as an argument.
  program
    .usage('[options] [command]')
    .argument('[words...]')
    .option('--base <ref>', "with no command: open the session on a branch's findings")
    .hook('preAction', refuseStrayBase)
    .action(session);
}

/** The program takes its own options from anywhere in the call, so a command that has no `--base` would not notice it. */
function refuseStrayBase(program: Command, command: Command): void {
  if (program.opts().base === undefined || command.options.some(({ long }) => long === '--base')) return;
  throw new ApmError('invalid-option', `apm ${command.name()} has no option --base.`, {
    hint: '`apm check --base REF` checks a branch.',
  });
}

async function session(this: Command): Promise<void> {
  const flags = this.opts<CommonFlags & { base?: string }>();
  const [word] = this.args;
  if (word !== undefined) throw unknownCommand(this, word);
  if (flags.json || !hasTerminal()) return (flags.base === undefined ? listAction : checkAction).call(this);
  const { runSession } = await import('../../tui/session.tsx');
  leave(await runSession(flags));
}

async function review(this: Command, file: string): Promise<void> {
  const flags = this.optsWithGlobals<CommonFlags>();
  if (flags.json || !hasTerminal()) {
    throw new ApmError(
      'no-terminal',
      `apm review is interactive, and ${flags.json ? 'has no JSON form' : 'needs a terminal'}.`,
      {
        hint: `\`apm show ${shellWord(file)}\` prints the plan.`,
      },
    );
  }
  const [{ readPlan }, { runReview }] = await Promise.all([
    import('../../plan-file/documents.ts'),
    import('../../tui/session.tsx'),
  ]);
  leave(await runReview(flags, { name: file, path: resolve(file), plan: readPlan(file) }));
}

export function hasTerminal(): boolean {
  return process.stdin.isTTY && process.stdout.isTTY && process.env.TERM !== 'dumb';
}

/** Ends the process at once: cancelled work may take a while to notice, and exit removes what it leaves. */
export function leave({ text, exitStatus }: Farewell): void {
  printText(text);
  process.stdout.write('', () => process.exit(exitStatus));
}
