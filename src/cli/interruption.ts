import type { Command } from 'commander';
import { interruptionNotice } from '../apply/journal/notice.ts';
import { plainText } from '../host/plain-text.ts';
import type { CommonFlags } from './options.ts';

/** Before any command, says on stderr that an apply or an undo did not finish. */
export async function reportInterruption(program: Command): Promise<void> {
  const notice = await interruptionNotice(program.opts<CommonFlags>().cwd ?? '.');
  if (notice) process.stderr.write(plainText(`apm: ${notice}\n\n`));
}
