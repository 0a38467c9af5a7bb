import { posix } from 'node:path';
import { uniqueBy } from '../../host/collections.ts';
import { isRelative } from '../module-references.ts';
import { ownersOf, toolOfField } from './config-owners.ts';
import { loadsOf } from './loads.ts';
import { type Mention, type Reading, captures, decodedFrom, mentionsAt, wholeText } from './mention.ts';
import { type Setting, keysOf, settingsIn } from './settings.ts';
import { mentionsInShell } from './shell.ts';
import type { Tool } from './tools.ts';

/** Keys under which any tool keeps a command line. */
const COMMAND_KEY = /^(?:commands?|cmd|exec|run|[a-z]\w*(?:Cmd|Command))$/;

/** What a tool's config makes it load or run. */
export async function mentionsInConfig(text: string, tool: Tool, reading: Reading): Promise<Mention[]> {
  const { file } = reading;
  if (/ignore$|\.prisma$/.test(file)) return [];
  if (file.endsWith('.opts')) {
    const options = text.replace(/^#.*/gm, '').replaceAll('\n', ' ');
    const mentions = mentionsInShell(decodedFrom(wholeText(text), `${tool.name} ${options}`), reading);
    const owners = ownersOf(tool, reading.packages);
    return mentions.filter(({ name }) => !owners.includes(name)).map((mention) => ({ ...mention, by: 'config' }));
  }
  const settings = await settingsIn(file, text);
  return settings ? mentionsInSettings(settings, tool, reading) : mentionsInWords(text, tool, reading);
}

/** A manifest's scripts, and the fields in which tools keep their config. */
export async function mentionsInManifest(text: string, reading: Reading): Promise<Mention[]> {
  const settings = (await settingsIn(reading.file, text)) ?? [];
  const scripts = settings.flatMap(({ path: [field, script], isKey, ...command }) =>
    field === 'scripts' && typeof script === 'string' && !isKey && !/^\s*(?:\/\/|#)/.test(script)
      ? mentionsInShell(command, reading).map((mention) => ({ ...mention, script }))
      : [],
  );
  const fields = settings.filter(({ path, isKey }) => isKey && (path.length === 0 || path.join() === 'config'));
  const configs = fields.flatMap((field) => {
    const tool = toolOfField(field.text, reading.packages);
    if (!tool) return [];
    const at = [...field.path, field.text];
    const inside = settings
      .filter(({ path }) => at.every((step, index) => path[index] === step))
      .map((setting) => ({ ...setting, path: setting.path.slice(at.length) }));
    const own = mentionsAt(field, 'config', ownersOf(tool, reading.packages));
    return [
      ...own.map((mention): Mention => ({ ...mention, isOwn: true, tool: tool.name })),
      ...mentionsInSettings(inside, tool, reading),
    ];
  });
  return [...scripts, ...configs];
}

function mentionsInSettings(settings: Setting[], tool: Tool, reading: Reading): Mention[] {
  for (const setting of settings) {
    const isBase = !setting.isKey && keysOf(setting).at(-1) === 'extends' && isRelative(setting.text);
    const base = posix.join(posix.dirname(reading.file), setting.text);
    if (isBase) for (const extension of ['', '.json', '.js']) reading.readAsConfig(base + extension, tool);
  }
  const commands = settings.filter((setting) => isCommand(setting, tool));
  const loads = settings
    .filter((setting) => !isCommand(setting, tool))
    .flatMap((setting) => loadsOf(setting, tool, reading.packages).map((load) => ({ ...load, setting })));
  const listed = [
    ...loads.filter(({ once }) => !once),
    ...uniqueBy(
      loads.filter(({ once }) => once),
      ({ name }) => name,
    ),
  ];
  return [
    ...commands.flatMap((command) => mentionsInShell(command, reading)),
    ...listed.flatMap(({ setting, name, specifier, config, isGlobal }) =>
      mentionsAt(setting, 'config', [name]).map((one) => ({
        ...one,
        tool: tool.name,
        load: { specifier, config, isGlobal },
      })),
    ),
  ];
}

function isCommand(setting: Setting, { runs }: Tool): boolean {
  const keys = keysOf(setting);
  return !setting.isKey && (COMMAND_KEY.test(keys.at(-1) ?? '') || ['', ...keys].some((key) => runs?.test(key)));
}

/** A config that does not parse could load whatever it names, so each word is tried as a plugin and as a base. */
function mentionsInWords(text: string, tool: Tool, { packages }: Reading): Mention[] {
  return captures(wholeText(text), /(?:#|\/\/).*|([\w@][\w@./:-]*)/g).flatMap((word) => {
    const loads = ['require', 'plugins', 'presets', 'extends'].flatMap((key) =>
      loadsOf({ text: word.text.replace(/:$/, ''), path: [key], isKey: false }, tool, packages),
    );
    return mentionsAt(
      word,
      'config',
      loads.map(({ name }) => name),
    );
  });
}
