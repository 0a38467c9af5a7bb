import type { Argument, Command, Option } from 'commander';
import { shellWord } from '../host/plain-text.ts';
import { DEFAULT_PREFERENCES } from '../host/preferences.ts';
import type { NameKind } from '../library/names.ts';

/** What can stand in one place: these words, the names that apm finds in the project, or else a path. */
type Values = string[] | NameKind | null;

const VALUES_BY_NAME = new Map<string, Values>([
  ['selection', 'dependencies'],
  ['selections', 'dependencies'],
  ['name', 'dependencies'],
  ['names', 'dependencies'],
  ['only', 'dependencies'],
  ['remove', 'dependencies'],
  ['package', 'dependencies'],
  ['release', 'dependencies'],
  ['script', 'scripts'],
  ['workspace', 'workspaces'],
  ['key', Object.keys(DEFAULT_PREFERENCES)],
]);

/** Made from the commands' own definitions, so that it can't fall behind them. */
export function completionScript(program: Command, shell: string): string {
  if (shell === 'fish') return fishScript(program);
  return shell === 'zsh' ? `${ZSH_SET_UP}\n${bashScript(program)}` : bashScript(program);
}

const ZSH_SET_UP = `(( $+functions[compdef] )) || { autoload -U compinit && compinit; }
autoload -U +X bashcompinit && bashcompinit`;

function valuesOf(place: Argument | Option | undefined): Values {
  return place?.argChoices ?? VALUES_BY_NAME.get(place?.name() ?? '') ?? null;
}

function optionsOf({ options }: Command): Option[] {
  return options.filter(({ hidden }) => !hidden);
}

/** The words as a shell writes them, where `$(…)` runs a command. */
function written(values: Values): string {
  return typeof values === 'string' ? `$(apm completion bash --names ${values} 2>/dev/null)` : (values ?? []).join(' ');
}

function bashScript(program: Command): string {
  const names = program.commands.map((command) => command.name());
  const flagsOf = (command: Command): string =>
    optionsOf(command)
      .flatMap(({ long }) => long ?? [])
      .join(' ');
  const commands = program.commands.map(
    (command) => `      ${command.name()}) command=$word; flags='${flagsOf(command)}'; break ;;`,
  );
  const flagValues = [program, ...program.commands].flatMap((command) =>
    optionsOf(command)
      .filter(({ required }) => required)
      .map(
        (option) =>
          `    ${command === program ? '*' : command.name()}:${option.long}) values="${written(valuesOf(option))}" ;;`,
      ),
  );
  const argumentValues = program.commands.flatMap((command) => {
    const values = valuesOf(command.registeredArguments[0]);
    return values ? [`    ${command.name()}:*) values="${written(values)}" ;;`] : [];
  });
  return `_apm() {
  local word command='' flags='' values='' current="\${COMP_WORDS[COMP_CWORD]}" previous="\${COMP_WORDS[COMP_CWORD - 1]}"
  # Bash splits a scoped name after its @.
  if [[ $previous == @ ]]; then current="@$current"; previous="\${COMP_WORDS[COMP_CWORD - 2]}"; fi
  for word in "\${COMP_WORDS[@]:1:$((COMP_CWORD - 1))}"; do
    case "$word" in
${commands.join('\n')}
    esac
  done
  [[ $current == -* ]] && values="$flags ${flagsOf(program)} --help" || case "$command:$previous" in
${[...flagValues, ...argumentValues].join('\n')}
    :*) values='${names.join(' ')} help' ;;
  esac
  COMPREPLY=($(compgen -W "$values" -- "$current"))
}
complete -o default -F _apm apm`;
}

function fishScript(program: Command): string {
  const offered = (values: Values): string => (values ? ` -f -a '${written(values).replace('$', '')}'` : '');
  const flagsOf = (command: Command, condition: string): string[] =>
    optionsOf(command).map(
      (option) =>
        `complete -c apm${condition} -l ${option.long?.slice(2)}${option.required ? ` -r${offered(valuesOf(option))}` : ''} -d ${shellWord(option.description)}`,
    );
  const names = program.commands.map((command) => command.name()).join(' ');
  const commands = program.commands.flatMap((command) => {
    const condition = ` -n '__fish_seen_subcommand_from ${command.name()}'`;
    const values = valuesOf(command.registeredArguments[0]);
    return [
      `complete -c apm -n __apm_needs_command -f -a ${command.name()} -d ${shellWord(command.description())}`,
      ...(values ? [`complete -c apm${condition}${offered(values)}`] : []),
      ...flagsOf(command, condition),
    ];
  });
  const needsCommand = `function __apm_needs_command; not __fish_seen_subcommand_from ${names}; end`;
  return [needsCommand, ...flagsOf(program, ''), ...commands].join('\n');
}
