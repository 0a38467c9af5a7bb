import { createInterface } from 'node:readline';
import type { InstallScripts } from '../apply/apply.schema.ts';
import { hasInstallScripts } from '../apply/wording.ts';
import { ApmError } from '../host/errors.ts';
import { plainText } from '../host/plain-text.ts';
import type { ConsentFlags } from './apply-flags.ts';
import { progressLine } from './progress-line.ts';

/** Shows what will be done, and gets the user's word for it and for the install scripts. Null means no. */
export async function consent(
  description: string,
  scripts: InstallScripts,
  { yes, json, runScripts = false }: ConsentFlags,
): Promise<{ runScripts: boolean } | null> {
  progressLine().clear();
  // A question is put on stderr, and what it is about must be seen with it.
  (yes && !json ? process.stdout : process.stderr).write(`${plainText(description)}\n\n`);
  if (yes) return { runScripts };
  if (!process.stdin.isTTY || !process.stderr.isTTY) {
    throw new ApmError('confirmation-needed', 'There is no terminal to confirm on, so nothing was changed.', {
      hint: 'Pass --yes to go ahead without being asked.',
    });
  }
  const answers = await ask([
    'Go ahead?',
    ...(hasInstallScripts(scripts) && !runScripts ? ['Run the install scripts?'] : []),
  ]);
  return answers?.[0] ? { runScripts: answers[1] ?? runScripts } : null;
}

/** Asks until the first no. Null where the user leaves with ctrl-c or ctrl-d. */
async function ask(questions: string[]): Promise<boolean[] | null> {
  const terminal = createInterface({ input: process.stdin, output: process.stderr });
  const lines = terminal[Symbol.asyncIterator]();
  const answers: boolean[] = [];
  try {
    for (const question of questions) {
      terminal.setPrompt(`${question} [y/N] `);
      terminal.prompt();
      const { done, value } = await lines.next();
      if (done) return null;
      answers.push(/^y(?:es)?$/i.test(value.trim()));
      if (answers.includes(false)) break;
    }
    return answers;
  } finally {
    terminal.close();
    process.stderr.write('\n');
  }
}
