import type { Command } from 'commander';
import { action } from '../action.ts';
import { table } from '../table.ts';

export function defineConfig(program: Command): void {
  program
    .command('config')
    .description('show the preferences, or set one')
    .argument('[key]')
    .argument('[value]')
    .action(
      action(async (_options, [name, text]) => {
        const { preferenceKey, readPreferences, writePreference } = await import('../../host/preferences.ts');
        const key = name === undefined ? undefined : preferenceKey(name);
        if (key !== undefined && text !== undefined) await writePreference(key, valueOf(text));
        const all = await readPreferences();
        const rows = Object.entries(all).map((entry) => entry.map(String));
        return {
          document: { schemaVersion: 1, preferences: key === undefined ? all : { [key]: all[key] } },
          text: () => (key === undefined ? table(rows).join('\n') : String(all[key])),
          exitStatus: 0,
        };
      }),
    );
}

function valueOf(text: string): unknown {
  if (text === 'true' || text === 'false') return text === 'true';
  return /^-?\d+$/.test(text) ? Number(text) : text;
}
