import { posix } from 'node:path';
import { objectOf, stringOf } from '../../host/json.ts';
import type { Preload } from '../usage-index.ts';
import { LAUNCHERS, type Launcher, ONLY_SPEAKS, RUNTIME } from './launchers.ts';
import { loadsOf } from './loads.ts';
import {
  type Mention,
  type Reading,
  type Snippet,
  captures,
  commandLine,
  mentionsAt,
  partOf,
  specifiersInCode,
} from './mention.ts';
import { type Tool, listedTool } from './tools.ts';

interface CommandReading extends Reading {
  /** `script` is the name of the script that the line belongs to. It is not expanded again, to avoid a loop. */
  inShell(line: Snippet, script?: string): Mention[];
}

const ASSIGNMENT = /^\w+=/;
/** Options that may be followed by several modules. */
const TAKES_MANY = /^(?:use|plugins|presets|reporters)$/;
/** Node's options that load a module, by their long names. */
const PRELOADS = /^(?:require|import|(?:experimental-)?loader)$/;
const BIN_PATH = /^(?!-)\S*node_modules\/(?:\.bin\/|\S*\/(?:bin\/|cli\b))/;
/** A manager's options that pick the script of another folder. */
const ELSEWHERE = /^(?:-[wCFr]|--(?:workspaces?|prefix|dir|cwd|filter|recursive))(?:=|$)/;

/** What one command runs or loads. Its words are unquoted, and may start with assignments. */
export function mentionsInCommand(words: Snippet[], reading: CommandReading): Mention[] {
  const [first, ...args] = words;
  if (!first) return [];
  if (ASSIGNMENT.test(first.text)) return [...inAssignment(first, reading), ...mentionsInCommand(args, reading)];
  if (first.text === 'export') return args.flatMap((word) => inAssignment(word, reading));

  const program = programOf(first.text);
  const owners = ownersOfProgram(first.text, program, reading);
  const own = (given: Snippet[]): Mention[] => commandsAt(first, program, owners, given);
  if (ONLY_SPEAKS.test(program) && !/^(?:cp|cat)$/.test(args[0]?.text ?? '')) return own(args);

  const launcher = Object.hasOwn(LAUNCHERS, program) ? LAUNCHERS[program] : undefined;
  const { kept, mentions } = launcher
    ? launch(launcher, args, reading)
    : passOn(args, program, owners.length > 0, reading);
  const takesModules = owners.length > 0 || RUNTIME.test(program) || listedTool(program) !== undefined;
  const tool = listedTool(program) ?? { name: program };
  const isManager = launcher?.subcommands !== undefined && !RUNTIME.test(program);
  return [
    ...own(kept),
    ...mentions,
    ...inArguments(kept, takesModules && !isManager ? tool : null, reading),
    ...(/^(?:\.|source)$/.test(program) && args[0] ? inSourced(args[0], reading) : []),
  ];
}

function commandsAt(word: Snippet, bin: string, owners: string[], args: Snippet[]): Mention[] {
  const path = pathInModules(word.text);
  const program = path === null ? { program: bin } : { program: path, isPath: true as const };
  const words = args.map(({ text, offsetOf }) => ({ text, at: offsetOf(0) }));
  return mentionsAt(word, 'script', owners).map((mention) => ({
    ...mention,
    command: { ...program, others: owners.filter((name) => name !== mention.name), words },
  }));
}

/** What follows `node_modules/`, unless that is a bin. */
function pathInModules(word: string): string | null {
  return /(?<![\w.-])node_modules\/(?!\.bin\/)([^\s:,;"']*)/.exec(word.replaceAll('\\', '/'))?.[1] ?? null;
}

function preloadsAt(word: Snippet, name: string, preload: Preload): Mention[] {
  return mentionsAt(word, 'script', [name]).map((mention) => ({ ...mention, preload }));
}

/** A hook in a tool's folder may source a file that the tool writes there. */
function inSourced(word: Snippet, { file, files, packages }: Reading): Mention[] {
  const [, name = ''] = /(?:^|\/)\.([\w-]+)\/[\w-]+$/.exec(file) ?? [];
  const [, path] = /dirname.*\)\/([\w./-]+)$/.exec(word.text) ?? [];
  if (!path || !packages.has(name) || files.has(posix.join(posix.dirname(file), path)) || path.includes('..'))
    return [];
  return preloadsAt(word, name, { specifier: posix.basename(path), how: 'written' });
}

/** The command's name, also through a path to where packages keep theirs. */
function programOf(word: string): string {
  return /(?:\.bin|\bbin\)?`?|^\$\{?\w+\}?)\/([\w.-]+)$/.exec(word)?.[1] ?? word;
}

function ownersOfProgram(word: string, program: string, { packages }: Reading): string[] {
  if (word.includes('node_modules/') && !word.includes('.bin/')) return packages.alongPath(word);
  // `./bin/x` and `/usr/bin/x` are not a package's.
  if (/^[\w./-]*\bbin\//.test(word) && !word.includes('.bin/')) return [];
  const owners = packages.withCommand(program);
  // A tool may hand its command line to a package of its own.
  return owners.length > 0 && packages.has(`${program}-cli`) ? [...owners, `${program}-cli`] : owners;
}

function inAssignment(word: Snippet, reading: CommandReading): Mention[] {
  const value = partOf(word, word.text.indexOf('=') + 1);
  if (!word.text.startsWith('NODE_OPTIONS=')) return inArguments([value], null, reading);
  return inArguments(captures(value, /(\S+)/g), { name: 'node' }, reading);
}

interface Launched {
  /** The words that are the launcher's own. */
  kept: Snippet[];
  mentions: Mention[];
}

/**
 * By convention, what follows `--` is a command that the program starts. Node or a tool may also be given one by its
 * path.
 */
function passOn(args: Snippet[], program: string, isTool: boolean, reading: CommandReading): Launched {
  const before = (index: number): string => args[index - 1]?.text ?? '';
  const main = args.findIndex(
    ({ text }, index) => !text.startsWith('-') && !PRELOADS.test(longNameOf(before(index), null)),
  );
  const start = args.findIndex(
    ({ text }, index) =>
      /^(?:--|-exec)$/.test(before(index)) ||
      ((isTool || RUNTIME.test(program)) && BIN_PATH.test(text) && !PRELOADS.test(longNameOf(before(index), null))) ||
      (RUNTIME.test(program) && (/^[^-].*\.bin\//.test(text) || (index === main && /^\S*node_modules\//.test(text)))),
  );
  if (start < 0) return { kept: args, mentions: [] };
  return { kept: args.slice(0, start), mentions: mentionsInCommand(args.slice(start), reading) };
}

/** With `isElsewhere`, the script that it runs is that of another folder. */
function launch(launcher: Launcher, args: Snippet[], reading: CommandReading, isElsewhere = false): Launched {
  const { runs, subcommands = {} } = launcher;
  const lists = (list: string | undefined, word: string): boolean => list?.split(' ').includes(word) ?? false;
  const launched: Launched = { kept: [], mentions: [] };
  const withRest = (from: number, mentions: Mention[] = []): Launched => ({
    kept: [...launched.kept, ...args.slice(from)],
    mentions: [...launched.mentions, ...mentions],
  });
  const leaves = (): boolean =>
    isElsewhere || launcher.operands !== undefined || launched.kept.some(({ text }) => ELSEWHERE.test(text));
  const withScript = (name: string, rest: Snippet[]): Launched => {
    const end = launcher.keepsOptions ? rest.findIndex(({ text }) => text === '--') : 0;
    const isOwn = ({ text }: Snippet, index: number): boolean => text.startsWith('-') && (end < 0 || index <= end);
    const own = rest.filter((word, index) =>
      launcher.keepsOptions ? isOwn(word, index) : !index && word.text === '--',
    );
    launched.kept.push(...own);
    return withRest(
      args.length,
      afterScript(
        name,
        rest.filter((word) => !own.includes(word)),
        reading,
        leaves(),
      ),
    );
  };
  if (launcher.script) return withScript(launcher.script, args);
  let operands = launcher.operands ?? 0;
  for (let index = 0; index < args.length; index++) {
    const word = args[index] as Snippet;
    if (word.text.startsWith('-')) {
      const { option, value: joined } = optionIn(word);
      const takesNext =
        !joined && args[index + 1]?.text !== '--' && lists(`${launcher.valued} ${launcher.lines}`, option);
      const value = takesNext ? args[++index] : joined;
      if (value && lists(launcher.lines, option)) {
        // Unquoted, the command line goes on in the words that follow.
        if (!/\s/.test(value.text))
          return withRest(args.length, mentionsInCommand([value, ...args.slice(index + 1)], reading));
        launched.mentions.push(...reading.inShell(value));
      } else if (value && launcher.fetches && /^(?:-p|--package)$/.test(option)) {
        if (!reading.packages.has(value.text)) return withRest(args.length);
        launched.mentions.push(...preloadsAt(value, value.text, { specifier: value.text, how: 'path' }));
      } else if (option === '-v' && launcher === LAUNCHERS.command) return withRest(args.length);
      else launched.kept.push(word, ...(takesNext && value ? [value] : []));
    } else if (operands > 0) operands--;
    else if (Object.hasOwn(subcommands, word.text)) {
      const inner = launch(subcommands[word.text] as Launcher, args.slice(index + 1), reading, leaves());
      return { kept: [word, ...inner.kept], mentions: [...launched.mentions, ...inner.mentions] };
    } else if (runs === 'each') launched.mentions.push(...(isScript(word.text, reading) ? [] : reading.inShell(word)));
    else if (runs === 'each-script') {
      const [name, ...added] = captures(word, /(\S+)/g).filter(({ text }) => !/^(?:--|\{.*\})$/.test(text));
      launched.mentions.push(...afterScript(name?.text ?? '', added, reading, false));
    } else if (!runs) {
      if (launcher.subcommands) return withRest(index);
      launched.kept.push(word);
    } else if (lists(launcher.builtIn, word.text)) return withRest(index);
    else if (runs === 'only-script' || (runs === 'script' && isScript(word.text, reading)))
      return withScript(word.text, args.slice(index + 1));
    else return withRest(args.length, run(launcher, word, args.slice(index + 1), reading));
  }
  return launched;
}

function run({ fetches }: Launcher, program: Snippet, args: Snippet[], reading: CommandReading): Mention[] {
  if (fetches && /.@/.test(program.text) && !program.text.includes('node_modules/')) return [];
  if (/\s/.test(program.text) && (args.length === 0 || !ASSIGNMENT.test(program.text))) return reading.inShell(program);
  const mentions = mentionsInCommand([program, ...args], reading);
  if (!fetches || !reading.packages.has(program.text)) return mentions;
  const own = mentions.find(({ name, offset }) => name === program.text && offset === program.offsetOf(0));
  const byName = own ? [own] : commandsAt(program, program.text, [program.text], args);
  return [
    ...byName.map((one): Mention => ({ ...one, command: one.command && { ...one.command, isByName: true } })),
    ...mentions.filter((one) => one !== own),
  ];
}

/** A manager adds the words after a script's name to its command line, as in `pnpm with-env next build`. */
function afterScript(name: string, added: Snippet[], reading: CommandReading, isElsewhere: boolean): Mention[] {
  const script = stringOf(objectOf(reading.workspace.manifest.data.scripts)[name]) ?? '';
  if (added.length === 0) return [];
  const line = commandLine(added, { text: script, offsetOf: () => -1 });
  return reading.inShell(line, name).flatMap((mention) => {
    if (mention.offset >= 0) return mention;
    // A flag or a subcommand that is added here is a use of the script's tool.
    const word = mention.command?.words.find(({ text, at }) => at >= 0 && /^-|^[a-z][\w:-]*$/.test(text));
    return word && !isElsewhere ? { ...mention, offset: word.at } : [];
  });
}

function isScript(name: string, { workspace }: Reading): boolean {
  return Object.hasOwn(objectOf(workspace.manifest.data.scripts), name);
}

function optionIn(word: Snippet): { option: string; value?: Snippet } {
  const end = word.text.indexOf('=');
  return end < 0 ? { option: word.text } : { option: word.text.slice(0, end), value: partOf(word, end + 1) };
}

/** Paths into `node_modules`, and for a tool the modules and the config that its options name. */
function inArguments(args: Snippet[], tool: Tool | null, reading: CommandReading): Mention[] {
  const mentions: Mention[] = [];
  let pending: string | null = null;
  for (const [index, word] of args.entries()) {
    // Browserify puts a transform and its options in brackets.
    if (word.text === '[') continue;
    const isOption = word.text.startsWith('-');
    const { option, value } = isOption ? optionIn(word) : { option: '', value: word };
    if (isOption) {
      pending = longNameOf(option, tool);
      if (tool) mentions.push(...inValue(partOf(word, 0, option.length), 'argument', tool, reading));
    }
    if (!value) continue;
    const found = inValue(value, pending ?? 'argument', tool, reading);
    const rest = args.slice(index + 1);
    // If another package implements the subcommand, the flags belong to that package.
    const isHandedOn = tool !== null && pending === null && rest.length > 0 && found[0]?.preload?.how === 'tool';
    const names = found.map(({ name }) => name);
    mentions.push(...(isHandedOn ? commandsAt(value, tool.name, [...names, tool.name], rest).slice(0, -1) : found));
    if (isOption || !TAKES_MANY.test(pending ?? '')) pending = null;
  }
  return mentions;
}

function longNameOf(option: string, tool: Tool | null): string {
  const name = option.replace(/^--?/, '');
  const isNode = RUNTIME.test(tool?.name ?? '');
  const usual: Record<string, string> = {
    r: 'require',
    c: 'config',
    ...(isNode && { e: 'eval', p: 'eval', print: 'eval' }),
  };
  return new Map(Object.entries({ ...usual, ...tool?.options })).get(name) ?? name;
}

function inValue(value: Snippet, option: string, tool: Tool | null, reading: CommandReading): Mention[] {
  const { packages, workspace, files } = reading;
  if (/ignore|exclude|external|^(?:not|path|prune)$/i.test(option) || value.text.startsWith('!')) return [];
  if (option === 'eval')
    return specifiersInCode(value).flatMap((one) => mentionsAt(one, 'script', [packages.named(one.text)]));
  // A substitution's commands are read on their own.
  const alongPath = /\$\(.* .*node_modules/.test(value.text) ? [] : packages.alongPath(value.text);
  const path = pathInModules(value.text);
  if (path === null && alongPath.length > 0) return mentionsAt(value, 'script', alongPath);
  if (alongPath.length > 0 || !tool)
    return alongPath.flatMap((name) => preloadsAt(value, name, { specifier: path ?? name, how: 'path' }));

  const file = posix.join(workspace.path, value.text);
  if (files.has(file)) {
    if (/^(?:config|config-file|opts)$/.test(option)) reading.readAsConfig(file, tool);
    return [];
  }
  // A list has commas, and mocha writes a compiler as `extension:module`.
  return captures(value, /(?:(?<=^|,)\w+:(?=[\w@]))?([^,]+)/g).flatMap((part) => {
    const loads = loadsOf({ text: part.text, path: [option], isKey: false }, tool, packages);
    const isRuled = option !== 'argument' || tool.loads?.some(({ text }) => text?.test(part.text));
    const how = !RUNTIME.test(tool.name) || !PRELOADS.test(option) ? 'tool' : option === 'require' ? option : 'import';
    return (isRuled ? loads : []).flatMap(({ name }) =>
      preloadsAt(part, name, { specifier: part.text.startsWith(`${name}/`) ? part.text : name, how }),
    );
  });
}
