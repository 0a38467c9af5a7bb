import { createInterface } from 'node:readline';
import type { InstallScripts } from '../apply/apply.schema.ts';
import { SCRIPTS_UNDECIDED } from '../apply/builds/moving.ts';
import { hasInstallScripts } from '../apply/wording.ts';
import { ApmError } from '../host/errors.ts';
import type { ConsentFlags } from './apply-flags.ts';
import { fitted } from './output.ts';
import { clearProgress } from './progress-line.ts';

const RUN_SCRIPTS = 'Run the install scripts?';

interface Question {
  text: string;
  /** There is no default answer, since both choices have a cost. */
  hasNoDefault?: boolean;
}

/** Shows what will be done, and asks the user to confirm it and to decide on install scripts. Null means no. */
export async function consent(
  description: string,
  scripts: InstallScripts,
  { yes, json, runScripts }: ConsentFlags,
): Promise<{ runScripts: boolean | undefined } | null> {
  const mustChoose = runScripts === undefined && scripts.moving.length > 0;
  clearProgress();
  // A question is put on stderr, and what it is about must be seen with it.
  const stream = yes && !json && !mustChoose ? process.stdout : process.stderr;
  stream.write(`${fitted(description, stream)}\n\n`);
  // If a choice is needed and there is no terminal, the library will refuse.
  if (yes && !(mustChoose && canAsk())) return { runScripts };
  if (!canAsk()) {
    throw new ApmError('confirmation-needed', 'There is no terminal to confirm on, so nothing was changed.', {
      hint: `Pass --yes${mustChoose ? ', and --run-scripts or --ignore-scripts,' : ''} to go ahead without being asked.`,
    });
  }
  const asksScripts = runScripts === undefined && hasInstallScripts(scripts);
  const answers = await ask([
    ...(yes ? [] : [{ text: 'Go ahead?' }]),
    ...(asksScripts ? [{ text: RUN_SCRIPTS, hasNoDefault: mustChoose }] : []),
  ]);
  if (!answers || !(yes || answers[0])) return null;
  return { runScripts: asksScripts ? answers.at(-1) : runScripts };
}

/**
 * Asks whether to run install scripts, if that is why the library refused. It rethrows any other error, and also this
 * one if there is no answer.
 */
export async function scriptChoiceAfter(refusal: unknown): Promise<boolean> {
  if (!(refusal instanceof ApmError && refusal.code === SCRIPTS_UNDECIDED && canAsk())) throw refusal;
  clearProgress();
  process.stderr.write(`${fitted(refusal.message, process.stderr)}\n\n`);
  const [answer] = (await ask([{ text: RUN_SCRIPTS, hasNoDefault: true }])) ?? [];
  if (answer === undefined) throw new ApmError('declined', 'Nothing was changed.', { exitStatus: 1 });
  return answer;
}

function canAsk(): boolean {
  return process.stdin.isTTY && process.stderr.isTTY;
}

/** Asks until the first no. Null where the user leaves with ctrl-c or ctrl-d. */
async function ask(questions: Question[]): Promise<boolean[] | null> {
  const terminal = createInterface({ input: process.stdin, output: process.stderr });
  const lines = terminal[Symbol.asyncIterator]();
  const answers: boolean[] = [];
  try {
    for (let question = questions[0]; question && !answers.includes(false); question = questions[answers.length]) {
      terminal.setPrompt(`${question.text} ${question.hasNoDefault ? '[y/n]' : '[y/N]'} `);
      terminal.prompt();
      const { done, value } = await lines.next();
      if (done) return null;
      const isYes = /^y(?:es)?$/i.test(value.trim());
      if (isYes || !question.hasNoDefault || /^no?$/i.test(value.trim())) answers.push(isYes);
    }
    return answers;
  } finally {
    terminal.close();
    process.stderr.write('\n');
  }
}
