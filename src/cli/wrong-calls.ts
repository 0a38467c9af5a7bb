import type { Command, CommanderError } from 'commander';
import { ApmError } from '../host/errors.ts';
import { didYouMean } from '../host/suggestion.ts';

const PICK = '`apm` picks upgrades, and `apm plan` takes them by name.';

/** What people who know a package manager will try. */
const ELSEWHERE = new Map([
  ['outdated', 'Did you mean list?'],
  ['ls', 'Did you mean list?'],
  ['explain', 'Did you mean why?'],
  ['update', PICK],
  ['upgrade', PICK],
  ['up', PICK],
]);

export function unknownCommand(program: Command, word: string): ApmError {
  const commands = program.commands.map((command) => command.name());
  return new ApmError('wrong-call', `There is no command "${word}".`, {
    hint: ELSEWHERE.get(word) ?? didYouMean(word, commands) ?? 'See `apm --help`.',
  });
}

/** What commander refused, with the help of the command that was called. */
export function refusedCall(program: Command, { code, message }: CommanderError): ApmError {
  const [name, topic = ''] = program.args;
  if (code === 'commander.help') return unknownCommand(program, topic);
  const help = program.commands.some((command) => command.name() === name) ? `apm ${name} --help` : 'apm --help';
  return new ApmError('wrong-call', message.replace(/^error: /, '').replace('\n', ' '), { hint: `See \`${help}\`.` });
}
