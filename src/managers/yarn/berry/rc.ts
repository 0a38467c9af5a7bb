import { homedir } from 'node:os';
import { join, resolve } from 'node:path';
import { parseEnv } from 'node:util';
import { portablePath, readTextFile, foldersUpFrom } from '../../../host/files.ts';
import { type JsonObject, isObject, objectOf, stringsOf } from '../../../host/json.ts';
import { parseYamlObject } from '../../yaml.ts';
import { BERRY_RC } from '../generation.ts';

type Variables = Record<string, string | undefined>;

const LIST_SETTINGS = new Set(['approvedGitRepositories', 'npmPreapprovedPackages', 'unsafeHttpWhitelist']);

/**
 * Yarn Berry's settings as it layers them: the environment, then the rc of the project and of each folder above it,
 * then the user's. Variables are filled in, and paths are absolute.
 */
export function readBerryRc(directory: string): JsonObject {
  const folders = [...new Set([...foldersUpFrom(directory), homedir()])].toReversed();
  const layers = folders.map((folder) => ({ folder, settings: readRcFile(directory, join(folder, BERRY_RC)) }));
  const injected = layers.flatMap(({ folder, settings }) =>
    stringsOf(settings.injectEnvironmentFiles).map((path) => resolve(folder, path)),
  );
  const variables = variablesWith(directory, injected.length > 0 ? injected : ['.env.yarn']);
  const files = layers.map(({ folder, settings }) => evaluated(settings, '', folder, variables));
  return {
    ...objectOf(files.reduce(merged, {})),
    ...objectOf(evaluated(settingsInEnvironment(), '', directory, variables)),
  };
}

/** One file's settings, as they are written. */
export function readRcFile(directory: string, path: string): JsonObject {
  const file = readTextFile(directory, portablePath(directory, resolve(directory, path)));
  return file ? parseYamlObject(file) : {};
}

export function isOff(setting: unknown): boolean {
  return setting === false || setting === 'false' || setting === '0';
}

function settingsInEnvironment(): JsonObject {
  const entries = Object.entries(process.env).flatMap(([name, value]) => {
    const key = /^yarn_(.+)/
      .exec(name.toLowerCase())?.[1]
      ?.replace(/_(.)/g, (_, letter: string) => letter.toUpperCase());
    return key ? [[key, LIST_SETTINGS.has(key) ? value?.split(',') : value]] : [];
  });
  return Object.fromEntries(entries);
}

function variablesWith(directory: string, files: string[]): Variables {
  const injected = files.map((path) => parseEnv(readTextFile(directory, path.replace(/\?$/, ''))?.text ?? ''));
  return Object.assign({}, process.env, ...injected);
}

function evaluated(value: unknown, key: string, folder: string, variables: Variables): unknown {
  if (Array.isArray(value)) return value.map((item) => evaluated(item, key, folder, variables));
  if (isObject(value)) {
    // `path` is only a file path inside `plugins`. Elsewhere it is a package name.
    const keyOf = (name: string): string => (key === 'plugins' && name === 'path' ? key : name);
    const entries = Object.entries(value).map(([name, item]) => [
      name,
      evaluated(item, keyOf(name), folder, variables),
    ]);
    return Object.fromEntries(entries.filter(([, item]) => item !== undefined));
  }
  if (typeof value !== 'string') return value ?? undefined;
  const text = interpolated(value, variables);
  if (text === '') return undefined;
  return /^(?:plugins|yarnPath|https\w+FilePath)$/.test(key) ? resolve(folder, text) : text;
}

/** Fills in `${NAME}`, `${NAME-fallback}` and `${NAME:-fallback}`. A fallback may hold another variable. */
function interpolated(text: string, variables: Variables): string {
  const variable = /\\([\\$}])|\$\{(\w+)(?:(:?)-((?:\$\{[^}]*\}|[^}])*))?\}/g;
  return text.replace(variable, (_, escaped?: string, name = '', colon?: string, fallback = '') => {
    const value = variables[name];
    return escaped ?? (value === undefined || (colon && value === '') ? interpolated(fallback, variables) : value);
  });
}

/** Maps and lists add to the weaker layer's, unless `onConflict` resets them. */
function merged(weaker: unknown, stronger: unknown): unknown {
  if (Array.isArray(stronger)) return Array.isArray(weaker) ? [...weaker, ...stronger] : stronger;
  if (!isObject(stronger)) return stronger;
  const { onConflict, ...own } = stronger;
  const inherited = onConflict === 'reset' || onConflict === 'hardReset' ? undefined : weaker;
  if (onConflict !== undefined && 'value' in own) return merged(inherited, own.value);
  const entries = Object.entries(own).map(([key, value]) => [key, merged(objectOf(inherited)[key], value)]);
  return { ...objectOf(inherited), ...Object.fromEntries(entries) };
}
