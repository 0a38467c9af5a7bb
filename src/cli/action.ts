import type { Command } from 'commander';
import type { Task } from '../host/task.ts';
import { ongoing } from '../library/ongoing-progress.ts';
import type { CommonFlags } from './options.ts';
import { fitted, printJson, printText } from './output.ts';
import { clearProgress, showProgress } from './progress-line.ts';

/** What a command hands back to be printed. */
export interface CommandOutcome {
  document: object;
  /** The form for people. It is cleared of escape sequences, so it has no colour. */
  text(): string | Promise<string>;
  /** The text is for a program to read, so its lines are never wrapped. */
  isVerbatim?: boolean;
  exitStatus: 0 | 1 | 2 | 3;
}

/** Makes a commander action from a handler that takes the command's arguments and its flags as library options. */
export function action<Flags = object>(
  handler: (options: CommonFlags & Flags & Task, args: string[]) => Promise<CommandOutcome>,
): (this: Command) => Promise<void> {
  return async function (this: Command) {
    const flags = this.optsWithGlobals() as CommonFlags & Flags;
    const outcome = await handler({ ...flags, onProgress: ongoing(showProgress) }, this.args).finally(clearProgress);
    if (flags.json) printJson(outcome.document);
    else printText(outcome.isVerbatim ? await outcome.text() : fitted(await outcome.text()));
    process.exitCode = outcome.exitStatus;
  };
}
