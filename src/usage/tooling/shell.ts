import { posix } from 'node:path';
import { type Command, type SyntaxNode, forEachChild, parse } from 'unbash';
import { mentionsInCommand } from './commands.ts';
import { type Mention, type Reading, type Snippet, decodedFrom, partOf } from './mention.ts';

/** A `cd` in one of these does not last beyond it. */
const OWN_SHELLS: SyntaxNode['type'][] = ['Subshell', 'Script', 'Function'];
const UNKNOWN_FOLDER = '$PWD';

/** What the commands of a shell script run or load, also inside functions, conditions and substitutions. */
export function mentionsInShell(script: Snippet, reading: Reading, within: string[] = []): Mention[] {
  const commands: { words: Snippet[]; folder: string }[] = [];
  let folder = '.';
  const functions = new Set<string>();
  const variables = new Map<string, string>();
  const visit = (node: SyntaxNode, source: Snippet): void => {
    // Inside backticks with escapes, the parser's positions refer to the unescaped text.
    const own = node.type === 'Script' && node.source ? decodedFrom(source, node.source) : source;
    if (node.type === 'Function') functions.add(node.name.value);
    if (node.type === 'Assignment' && node.value.type === 'Word') variables.set(node.name, node.value.value);
    const outside = folder;
    const words = node.type === 'Command' ? wordsOf(node, own, variables) : [];
    if (words.length > 0) commands.push({ words, folder });
    forEachChild(node, (child) => visit(child, own));
    folder = OWN_SHELLS.includes(node.type) ? outside : folderAfter(words, folder);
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

function folderAfter([program, path]: Snippet[], folder: string): string {
  if (!/^(?:cd|pushd|popd)$/.test(program?.text ?? '')) return folder;
  const isKnown = path && !/^[-~/]|[$`]/.test(path.text) && folder !== UNKNOWN_FOLDER;
  return isKnown ? posix.join(folder, path.text) : UNKNOWN_FOLDER;
}

function runIn(folder: string, mention: Mention): Mention {
  const { command } = mention;
  if (!command || folder === '.') return mention;
  return { ...mention, command: { ...command, folder: posix.join(folder, command.folder ?? '.') } };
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
