import type { Command } from 'commander';
import { shellWord } from '../host/plain-text.ts';

/** Made from the commands' own definitions, so that it can't fall behind them. */
export function completionScript(program: Command, shell: string): string {
  if (shell === 'fish') return fishScript(program);
  return shell === 'zsh' ? `autoload -U +X bashcompinit && bashcompinit\n${bashScript(program)}` : bashScript(program);
}

function bashScript(program: Command): string {
  const flagsOf = ({ options }: Command): string => options.flatMap(({ long }) => long ?? []).join(' ');
  const cases = program.commands.map(
    (command) => `      ${command.name()}) names=''; flags='${flagsOf(command)}'; break ;;`,
  );
  return `_apm() {
  local word current="\${COMP_WORDS[COMP_CWORD]}" flags='' names='${program.commands.map((command) => command.name()).join(' ')}'
  for word in "\${COMP_WORDS[@]:1:$((COMP_CWORD - 1))}"; do
    case "$word" in
${cases.join('\n')}
    esac
  done
  case "$current" in
    -*) COMPREPLY=($(compgen -W "$flags ${flagsOf(program)} --help" -- "$current")) ;;
    *) COMPREPLY=($(compgen -W "$names" -- "$current")) ;;
  esac
}
complete -o default -F _apm apm`;
}

function fishScript(program: Command): string {
  const flagsOf = ({ options }: Command, condition: string): string[] =>
    options.map(
      ({ long = '', required, description }) =>
        `complete -c apm${condition} -l ${long.slice(2)}${required ? ' -r' : ''} -d ${shellWord(description)}`,
    );
  const commands = program.commands.flatMap((command) => [
    `complete -c apm -n __fish_use_subcommand -f -a ${command.name()} -d ${shellWord(command.description())}`,
    ...flagsOf(command, ` -n '__fish_seen_subcommand_from ${command.name()}'`),
  ]);
  return [...flagsOf(program, ''), ...commands].join('\n');
}
