import { posix } from 'node:path';
import { type Command, type SyntaxNode, forEachChild, parse } from 'unbash';
import { UNKNOWN_FOLDER } from '../usage-index.ts';
import { mentionsInCommand } from './commands.ts';
import { type Mention, type Reading, type Snippet, decodedFrom, partOf } from './mention.ts';

/** A `cd` in one of these does not last beyond it. */
const OWN_SHELLS: SyntaxNode['type'][] = ['Subshell', 'Script', 'Function'];
const OWN_FOLDER = /^\$\(dirname [^)]*\$\{?(?:0|BASH_SOURCE)[^)]*\)/;

export interface ShellScript extends Snippet {
  /** Where it starts, as `cd` would be told. */
  folder?: string | undefined;
}

/** What the commands of a shell script run or load, also inside functions, conditions and substitutions. */
export function mentionsInShell(script: ShellScript, reading: Reading, within: string[] = []): Mention[] {
  const commands: { words: Snippet[]; folder: string }[] = [];
  /** The folder that the script is in, and then those that it was in before. */
  let folders = [entered('.', script.folder ?? '.')];
  const home = posix.relative(reading.workspace.path, posix.dirname(reading.file)) || '.';
  const functions = new Set<string>();
  const variables = new Map<string, string>();
  const visit = (node: SyntaxNode, source: Snippet): void => {
    // Inside backticks with escapes, the parser's positions refer to the unescaped text.
    const own = node.type === 'Script' && node.source ? decodedFrom(source, node.source) : source;
    if (node.type === 'Function') functions.add(node.name.value);
    if (node.type === 'Assignment' && node.value.type === 'Word') variables.set(node.name, node.value.value);
    const outside = folders;
    const words = node.type === 'Command' ? wordsOf(node, own, variables) : [];
    if (words.length > 0) commands.push({ words, folder: folders[0] ?? '.' });
    forEachChild(node, (child) => visit(child, own));
    folders = OWN_SHELLS.includes(node.type) ? outside : foldersAfter(words, folders, home);
  };
  visit(parse(script.text), script);
  const inShell = (line: Snippet, name?: string): Mention[] =>
    name === undefined
      ? mentionsInShell(line, reading, within)
      : within.includes(name)
        ? []
        : mentionsInShell(line, reading, [...within, name]);
  return commands
    .filter(({ words: [program] }) => !functions.has(program?.text ?? ''))
    .flatMap((one) =>
      mentionsInCommand(one.words, { ...reading, inShell }).map((mention) => runIn(one.folder, mention)),
    );
}

/** `home` is the folder of the script's file. */
function foldersAfter([program, operand]: Snippet[], folders: string[], home: string): string[] {
  const [current = '.', ...earlier] = folders;
  const path = operand?.text ?? '~';
  if (program?.text === 'popd' || (program?.text === 'cd' && path === '-')) return earlier;
  if (program?.text !== 'cd' && program?.text !== 'pushd') return folders;
  const rest = path.replace(OWN_FOLDER, '.');
  return [entered(rest === path ? current : home, rest), ...folders];
}

function entered(start: string, path: string): string {
  return start === UNKNOWN_FOLDER || /^[-~/]|[$`]/.test(path) ? UNKNOWN_FOLDER : posix.join(start, path);
}

function runIn(folder: string, mention: Mention): Mention {
  const { command } = mention;
  if (!command || folder === '.') return mention;
  const parts = [folder, command.folder ?? '.'];
  return {
    ...mention,
    command: { ...command, folder: parts.includes(UNKNOWN_FOLDER) ? UNKNOWN_FOLDER : posix.join(...parts) },
  };
}

/**
 * A command's assignments, program and arguments, unquoted. A variable that is used as the program is replaced by its
 * value.
 */
function wordsOf({ prefix, name, args }: Command, source: Snippet, variables: Map<string, string>): Snippet[] {
  return [...prefix.filter((part) => part.type === 'Assignment'), ...(name ? [name] : []), ...args].flatMap((word) => {
    const written = partOf(source, word.pos, word.end);
    if (word.type === 'Assignment')
      return decodedFrom(written, `${word.name}=${word.value.type === 'Word' ? word.value.value : ''}`);
    if (word !== name) return decodedFrom(written, word.value);
    const filled = word.value.replace(/^\$\{?(\w+)\}?/, (whole, variable: string) => variables.get(variable) ?? whole);
    return (filled === word.value ? [filled] : filled.split(' ')).map((text) => decodedFrom(written, text));
  });
}
