import { posix } from 'node:path';
import { codeSettings } from './code-settings.ts';
import { isInert } from './loads.ts';
import { type Mention, type Reading, mentionsAt } from './mention.ts';
import { type Setting, keysOf } from './settings.ts';
import { mentionsInShell } from './shell.ts';

const STARTS_PROCESS = /^(?:exec|execFile|spawn|execa|execaCommand)(?:Sync)?$/;

/** Where the project's own code reaches a package without importing it: by a path, as a server does for a page, or by its command. */
export function mentionsInProgram(text: string, reading: Reading): Mention[] {
  const { file, packages } = reading;
  let settings: Setting[];
  try {
    settings = codeSettings(text, posix.extname(file).slice(1));
  } catch {
    // The scan reports a source file that does not parse.
    return [];
  }
  return settings.flatMap((setting) => {
    const keys = keysOf(setting);
    const last = String(setting.path.at(-1));
    if (setting.isKey || keys.some(isInert)) return [];
    if (STARTS_PROCESS.test(last)) return mentionsInShell(setting, reading);
    const isPath = !/\s/.test(setting.text);
    const names =
      last === 'require' && keys.length === 1
        ? [packages.named(setting.text)]
        : isPath
          ? packages.alongPath(setting.text)
          : [];
    return mentionsAt(setting, 'config', names);
  });
}
