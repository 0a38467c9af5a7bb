import { posix } from 'node:path';
import { objectOf, stringOf } from '../../host/json.ts';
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
  /** With `script`, the line is that script's, which it then can't start again. */
  inShell(line: Snippet, script?: string): Mention[];
}

const ASSIGNMENT = /^\w+=/;
/** Options that may be followed by several modules. */
const TAKES_MANY = /^(?:use|plugins|presets|reporters)$/;

/** What one command runs or loads. Its words are unquoted, and may start with assignments. */
export function mentionsInCommand(words: Snippet[], reading: CommandReading): Mention[] {
  const [first, ...args] = words;
  if (!first) return [];
  if (ASSIGNMENT.test(first.text)) return [...inAssignment(first, reading), ...mentionsInCommand(args, reading)];
  if (first.text === 'export') return args.flatMap((word) => inAssignment(word, reading));

  const program = programOf(first.text);
  const owners = ownersOfProgram(first.text, program, reading);
  const own = mentionsAt(first, 'script', owners);
  if (ONLY_SPEAKS.test(program) && !/^(?:cp|cat)$/.test(args[0]?.text ?? '')) return own;

  const launcher = Object.hasOwn(LAUNCHERS, program) ? LAUNCHERS[program] : undefined;
  const { kept, mentions } = launcher ? launch(launcher, args, reading) : passOn(args, program, reading);
  const takesModules = owners.length > 0 || RUNTIME.test(program) || listedTool(program) !== undefined;
  const tool = listedTool(program) ?? { name: program };
  const isManager = launcher?.subcommands !== undefined && !RUNTIME.test(program);
  return [...own, ...mentions, ...inArguments(kept, takesModules && !isManager ? tool : null, reading)];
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

/** By custom, what follows `--` is the command that a program starts. Node may be handed a command by its path. */
function passOn(args: Snippet[], program: string, reading: CommandReading): Launched {
  const start = args.findIndex(
    ({ text }, index) =>
      /^(?:--|-exec)$/.test(args[index - 1]?.text ?? '') || (RUNTIME.test(program) && /^[^-].*\.bin\//.test(text)),
  );
  if (start < 0) return { kept: args, mentions: [] };
  return { kept: args.slice(0, start), mentions: mentionsInCommand(args.slice(start), reading) };
}

function launch(launcher: Launcher, args: Snippet[], reading: CommandReading): Launched {
  const { runs, subcommands = {} } = launcher;
  const lists = (list: string | undefined, word: string): boolean => list?.split(' ').includes(word) ?? false;
  const launched: Launched = { kept: [], mentions: [] };
  const withRest = (from: number, mentions: Mention[] = []): Launched => ({
    kept: [...launched.kept, ...args.slice(from)],
    mentions: [...launched.mentions, ...mentions],
  });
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
        launched.mentions.push(...mentionsAt(value, 'script', [value.text]));
      } else if (option === '-v' && launcher === LAUNCHERS.command) return withRest(args.length);
      else launched.kept.push(word, ...(takesNext && value ? [value] : []));
    } else if (operands > 0) operands--;
    else if (Object.hasOwn(subcommands, word.text)) {
      const inner = launch(subcommands[word.text] as Launcher, args.slice(index + 1), reading);
      return { kept: inner.kept, mentions: [...launched.mentions, ...inner.mentions] };
    } else if (runs === 'each') launched.mentions.push(...(isScript(word.text, reading) ? [] : reading.inShell(word)));
    else if (!runs) {
      if (launcher.subcommands) return withRest(index);
      launched.kept.push(word);
    } else if (lists(launcher.builtIn, word.text)) return withRest(index);
    else if (runs === 'only-script' || (runs === 'script' && isScript(word.text, reading)))
      return withRest(args.length, afterScript(word.text, args.slice(index + 1), reading));
    else return withRest(args.length, run(launcher, word, args.slice(index + 1), reading));
  }
  return launched;
}

function run({ fetches }: Launcher, program: Snippet, args: Snippet[], reading: CommandReading): Mention[] {
  if (fetches && /.@/.test(program.text) && !program.text.includes('node_modules/')) return [];
  if (/\s/.test(program.text) && (args.length === 0 || !ASSIGNMENT.test(program.text))) return reading.inShell(program);
  const byName = fetches && reading.packages.has(program.text) ? [program.text] : [];
  return [...mentionsAt(program, 'script', byName), ...mentionsInCommand([program, ...args], reading)];
}

/** A manager adds the words after a script's name to its command line, as in `pnpm with-env next build`. */
function afterScript(name: string, args: Snippet[], reading: CommandReading): Mention[] {
  const script = stringOf(objectOf(reading.workspace.manifest.data.scripts)[name]) ?? '';
  const added = args.filter(({ text }, index) => index > 0 || text !== '--');
  if (added.length === 0) return [];
  const line = commandLine(added, { text: script, offsetOf: () => -1 });
  return reading.inShell(line, name).filter(({ offset }) => offset >= 0);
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
  for (const word of args) {
    // Browserify puts a transform and its options in brackets.
    if (word.text === '[') continue;
    const isOption = word.text.startsWith('-');
    const { option, value } = isOption ? optionIn(word) : { option: '', value: word };
    if (isOption) {
      pending = longNameOf(option, tool);
      if (tool) mentions.push(...inValue(partOf(word, 0, option.length), 'argument', tool, reading));
    }
    if (!value) continue;
    mentions.push(...inValue(value, pending ?? 'argument', tool, reading));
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
  if (alongPath.length > 0 || !tool) return mentionsAt(value, 'script', alongPath);

  const file = posix.join(workspace.path, value.text);
  if (files.has(file)) {
    if (/^(?:config|config-file|opts)$/.test(option)) reading.readAsConfig(file, tool);
    return [];
  }
  // A list has commas, and mocha writes a compiler as `extension:module`.
  return captures(value, /(?:(?<=^|,)\w+:(?=[\w@]))?([^,]+)/g).flatMap((part) => {
    const loads = loadsOf({ text: part.text, path: [option], isKey: false }, tool, packages);
    const isRuled = option !== 'argument' || tool.loads?.some(({ text }) => text?.test(part.text));
    return isRuled
      ? mentionsAt(
          part,
          'script',
          loads.map(({ name }) => name),
        )
      : [];
  });
}
