import { posix } from 'node:path';
import { EVENT_ID, getScalarValue, parseEvents } from 'js-yaml';
import { parse } from 'smol-toml';
import {
  type Literal,
  type Reader,
  type Setting,
  type Syntax,
  jsonSettings,
  syntaxOf,
  tomlReader,
  yamlReader,
} from '../../usage/tooling/settings.ts';
import { placeOf } from '../detection.ts';
import type { Site } from '../findings.schema.ts';
import type { Job } from '../job.ts';
import { computedEntries } from './computed.ts';
import { type Compute, ELSEWHERE, NAMES_MODULE, exportedSettings } from './exported.ts';
import type { Versions } from './versions.ts';

export type ConfigUse = Job['tooling'][number];

/** One value of a config. Its site is that of its key, if it has one. */
export interface Entry {
  path: Setting['path'];
  value: Literal;
  site: Site;
  valueSite: Site;
}

const READERS: Record<Exclude<Syntax, 'code'>, Reader> = {
  json: jsonSettings,
  yaml: yamlReader({ EVENT_ID, getScalarValue, parseEvents }),
  toml: tomlReader({ parse }),
};

/** Null where the file does not parse. */
export function entriesIn(versions: Versions, file: string): Entry[] | null {
  const { workspace } = versions;
  const path = workspace.pathOf(file);
  const text = workspace.mounts.before.read(path);
  const computed: Entry[] = [];
  const compute: Compute = (node, steps, locals) => {
    const own = computedEntries(versions, path, node, locals);
    computed.push(...own.map((entry) => ({ ...entry, path: [...steps, ...entry.path] })));
    return own.length > 0;
  };
  const settings = text === undefined ? null : settingsOf(file, text, compute);
  if (!settings) return null;
  const keys = new Map<string, Site>();
  const written = settings.flatMap((setting) => {
    const valueSite: Site = { ...workspace.siteAt(path, Math.max(setting.offsetOf(0), 0)), via: 'config' };
    if (setting.isKey) keys.set(JSON.stringify([...setting.path, setting.text]), valueSite);
    const site = keys.get(JSON.stringify(setting.path)) ?? valueSite;
    const value = setting.value === undefined ? setting.text : setting.value;
    return setting.isKey ? [] : { path: setting.path, value, site, valueSite };
  });
  return [
    ...written,
    ...computed.map((entry) => ({ ...entry, site: keys.get(JSON.stringify(entry.path)) ?? entry.site })),
  ];
}

function settingsOf(file: string, text: string, compute: Compute): Setting[] | null {
  if (file.endsWith('ignore')) return [];
  try {
    const [syntax, format] = [syntaxOf(file, text), posix.extname(file).slice(1)];
    return syntax === 'code' ? exportedSettings(text, format, compute) : READERS[syntax](text, format);
  } catch {
    return null;
  }
}

/** The settings that are meant for the package of a use, with their paths from where those begin. */
export function entriesFor(use: ConfigUse, entries: Entry[]): Entry[] {
  const place = placeOf(use);
  if (use.isOwn && posix.basename(use.file) !== 'package.json') {
    // A list at the top holds several configs.
    const depthOf = ({ path }: Entry): number => path.findIndex((step) => typeof step === 'string');
    return entries.flatMap((entry) => {
      if (depthOf(entry) >= 0)
        return entry.path[0] === '$schema' || entry.path[0] === ELSEWHERE
          ? []
          : below([entry], entry.path.slice(0, depthOf(entry)));
      return kindOf(entry.value) === 'array' ? [] : { ...entry, path: [] };
    });
  }
  return entries.flatMap(({ path, site, valueSite }) => {
    const [above, last] = [path.slice(0, -1), path.at(-1)];
    // `name: {…}`, `[name, {…}]` and `{ loader: name, options: {…} }`.
    if (placeOf(valueSite) !== place) return placeOf(site) === place ? below(entries, path) : [];
    if (last === 0 && !isListOfNames(entries, above)) return below(entries, [...above, 1]);
    return NAMES_MODULE.test(String(last)) ? below(entries, [...above, 'options']) : [];
  });
}

/** In `plugins: ['a', ['b', {…}]]` the second item is no option of the first. */
function isListOfNames(entries: Entry[], list: Entry['path']): boolean {
  const second = below(entries, [...list, 1]).find(({ path }) => path.length === 0);
  return (
    typeof list.at(-1) === 'string' &&
    (/s$|^use$/.test(String(list.at(-1))) || kindOf(second?.value ?? null) !== 'object')
  );
}

export function below(entries: Entry[], top: Entry['path']): Entry[] {
  return entries
    .filter(({ path }) => top.every((step, index) => path[index] === step))
    .map((entry) => ({ ...entry, path: entry.path.slice(top.length) }));
}

export function siteOf({ file, line, column }: ConfigUse): Site {
  return { file, line, column, via: 'config' };
}

export function kindOf(value: Literal): string {
  return value === null ? 'null' : typeof value === 'object' ? value.is : typeof value;
}

/** The keys that lead to it, as people write them. */
export function nameOf({ path }: Pick<Entry, 'path'>): string {
  return path.filter((step) => typeof step === 'string').join('.');
}
