import { posix } from 'node:path';
import { groupBy } from '../../host/collections.ts';
import { jsonOrNull, stringsOf } from '../../host/json.ts';
import { UNKNOWN_FOLDER } from '../usage-index.ts';
import type { ScriptFormat } from './file-kinds.ts';
import {
  type Mention,
  type Reading,
  type Snippet,
  captures,
  commandLine,
  decodedFrom,
  mentionsAt,
  wholeText,
} from './mention.ts';
import { type Setting, keysOf, settingsIn } from './settings.ts';
import { type ShellScript, mentionsInShell } from './shell.ts';

/** Keys under which CI services, hosts and task runners keep commands. */
const STEP_KEY =
  /^(?:run|bash|cmds?|commands?|entry|entrypoint|install|(?:\w+_)?script|(?:before|after)_\w+|\w+Command)$/;
const FOLDER_KEY = /^working(?:-d|D)irectory$/;
const CHECKOUT =
  /^(?:\$\{\{\s*github\.workspace\s*\}\}|\$\((?:Build\.SourcesDirectory|System\.DefaultWorkingDirectory)\))/;
/** Below these a key is the user's own word. */
const FREE_KEYS = /^(?:env|environment|variables|inputs|outputs|matrix)$/;
/** JavaScript that loads a module, as in a here-document or an action's `script`. Comments are matched to pass them over. */
const EMBEDDED_LOAD = /^[ \t]*#.*|\b(?:require\(|import\(|import\b.* from )["']([^"'\n]+)/gm;

const SCRIPTS: Record<ScriptFormat, (file: Snippet, path: string) => ShellScript[] | Promise<ShellScript[]>> = {
  shell: (file) => [file],
  make: recipesIn,
  docker: instructionsIn,
  procfile: (file) => captures(file, /^[\w-]+:(.*)/gm),
  pipeline: stepsIn,
};

/** What the shell scripts in a file run or load. */
export async function mentionsInScriptFile(text: string, format: ScriptFormat, reading: Reading): Promise<Mention[]> {
  const scripts = await SCRIPTS[format](wholeText(text), reading.file);
  const mentions = scripts.flatMap((script) => mentionsInShell(withKnownFolder(script, reading), reading));
  const embedded = captures(wholeText(text), EMBEDDED_LOAD).flatMap((specifier) =>
    mentionsAt(specifier, 'script', [reading.packages.named(specifier.text)]),
  );
  const lineOf = ({ offset }: Mention): number => text.lastIndexOf('\n', offset);
  const isKnown = (load: Mention): boolean =>
    mentions.some((one) => one.name === load.name && lineOf(one) === lineOf(load));
  return [...mentions, ...embedded.filter((load) => !isKnown(load))];
}

/** A job may check the project out into a folder of its own, which its steps then name. */
function withKnownFolder(script: ShellScript, { workspace, files }: Reading): ShellScript {
  const start = posix.join(workspace.path, script.folder ?? '.', '/');
  const isKnown = script.folder === undefined || start === './' || [...files].some((file) => file.startsWith(start));
  return isKnown ? script : { ...script, folder: UNKNOWN_FOLDER };
}

/** The recipes with Make's variables filled in, and what `$(shell …)` runs outside them. */
function recipesIn(file: Snippet): Snippet[] {
  const definitions = file.text.matchAll(/^(?:export +)?(\w+) *[:?]*=[ \t]*([^#\n]*)/gm);
  const variables = new Map([...definitions].map(([, name, value = '']) => [name, value.trim()]));
  const filled = (text: string, depth: number): string =>
    text.replace(/\$\$|\$[({](\w+)[)}]|\$\(shell /g, (whole, name?: string) => {
      if (name === undefined) return whole === '$$' ? '$' : '$(';
      const value = variables.get(name);
      return value !== undefined && depth < 4 ? filled(value, depth + 1) : `\${${name}}`;
    });
  return captures(file, /^\t[ \t@+-]*((?:.*\\\n)*.*)|^ *#.*|\$\(shell ([^)\n]*)|^[\w./%-]+ *:[^=;\n]*;(.*)/gm).map(
    (line) => decodedFrom(line, filled(line.text, 0)),
  );
}

function instructionsIn(file: Snippet): Snippet[] {
  const instruction =
    /^[ \t]*(?:ONBUILD +)?(?:RUN|CMD|ENTRYPOINT|ENV(?= +\w+=))\s+(?:--\S+\s+(?:\\\n\s*)?)*(?:<<-?["']?\w+["']?\n([^]*?)\n[A-Z]+$|((?:.*\\[ \t]*\n(?:[ \t]*#.*\n)*)*.*))/gim;
  return captures(file, instruction).map((line) => {
    const words = line.text.startsWith('[') ? stringsOf(jsonOrNull(line.text.replaceAll('\\\n', ''))) : [];
    return decodedFrom(
      line,
      words.length > 0 ? commandLine(words.map(wholeText)).text : line.text.replace(/^[ \t]*#.*\n/gm, ''),
    );
  });
}

async function stepsIn(file: Snippet, path: string): Promise<ShellScript[]> {
  const settings = await settingsIn(path, file.text);
  // Where the file does not parse, any line could be a command.
  if (!settings) return captures(file, /^[ \t-]*(?:"?[\w-]+"?[^\S\n]*[:=][^\S\n]+)?["']?(.*?)["',]*$/gm);
  const steps = settings.filter((setting) => {
    const keys = keysOf(setting);
    // An action's `script` is JavaScript.
    const isCode = keys.slice(-2).join() === 'with,script';
    return (
      !setting.isKey &&
      !isCode &&
      STEP_KEY.test(keys.at(-1) ?? '') &&
      !keys.slice(0, -1).some((key) => FREE_KEYS.test(key))
    );
  });
  // A container's `command` may be a list of words, where other lists hold a command each.
  const listOf = ({ path: at }: (typeof steps)[number]): string =>
    JSON.stringify(/^(?:command|entrypoint)$/.test(String(at.at(-2))) ? at.slice(0, -1) : at);
  const folderOf = folderFinder(settings);
  return [...groupBy(steps, listOf).values()].map(([first, ...rest]) => {
    const folder = folderOf(first);
    if (rest.length > 0) return { ...commandLine([first, ...rest]), folder };
    return { ...first, folder, text: first.text.replace(/\$\{\{.*?\}\}/g, (filled) => '_'.repeat(filled.length)) };
  });
}

/** A step runs in the folder that it names, or else in the default of its job or its workflow. */
function folderFinder(settings: Setting[]): (step: Setting) => string | undefined {
  const folders = new Map(
    settings.flatMap(({ path, isKey, text }) => {
      if (isKey || !FOLDER_KEY.test(String(path.at(-1)))) return [];
      const holder = path.slice(0, path.slice(-3, -1).join() === 'defaults,run' ? -3 : -1);
      return [[JSON.stringify(holder), text.replace(CHECKOUT, '.')] as const];
    }),
  );
  return ({ path }) =>
    path.map((_, depth) => folders.get(JSON.stringify(path.slice(0, depth)))).findLast((one) => one !== undefined);
}
