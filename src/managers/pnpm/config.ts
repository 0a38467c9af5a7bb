import { parse as parseIni } from 'ini';
import { readTextFile } from '../../host/files.ts';
import { type JsonObject, isObject, objectOf } from '../../host/json.ts';
import { withoutBom } from '../../host/text-form.ts';
import type { RootFolder } from '../manager.ts';
import { majorsInUse } from './majors.ts';
import { type Layer, readWorkspaceLayers } from './workspace-file.ts';

/** The project's own settings for pnpm. */
export interface PnpmConfig {
  majors: number[];
  /** The places that these majors read, strongest first. A setting comes whole from the first that has it. */
  layers: Layer[];
  /** The workspace file with what it includes. */
  workspace: JsonObject;
  /** The project's .npmrc, with its keys as the workspace file would spell them. */
  npmrc: JsonObject;
}

/** A setting's value, with the file and the keys at which it stands. */
export interface PnpmSetting extends Omit<Layer, 'data'> {
  value: unknown;
}

export function readPnpmConfig(root: RootFolder): PnpmConfig {
  const workspaceLayers = readWorkspaceLayers(root.directory);
  const workspace: JsonObject = Object.assign({}, ...workspaceLayers.map(({ data }) => data));
  const majors = majorsInUse(root, workspace);
  const npmrc = readRc(root.directory, '.npmrc');
  const { catalog, catalogs } = workspace;
  const layers: Layer[] = [];
  if (majors.some((major) => major >= 10)) layers.push(...workspaceLayers);
  else layers.push(...workspaceLayers.map((layer) => ({ ...layer, data: { catalog, catalogs } })));
  if (majors.some((major) => major <= 10)) {
    const manifest = objectOf(root.manifests.get('.')?.data.pnpm);
    layers.push({ file: 'package.json', keys: ['pnpm'], data: manifest }, { file: '.npmrc', keys: [], data: npmrc });
  }
  return { majors, layers, workspace, npmrc };
}

/** In pnpm 12, a setting's entries may be nested under the key `group`, next to options about them. */
export function settingOf({ layers }: PnpmConfig, name: string, group?: string): PnpmSetting | null {
  const layer = layers.find(({ data }) => data[name] !== undefined && data[name] !== null);
  if (!layer) return null;
  const value = layer.data[name];
  const keys = [...layer.keys, name];
  const grouped = group === undefined ? undefined : objectOf(value)[group];
  return group && isObject(grouped)
    ? { file: layer.file, keys: [...keys, group], value: grouped }
    : { file: layer.file, keys, value };
}

export function valueOf(config: PnpmConfig, name: string): unknown {
  return settingOf(config, name)?.value;
}

export function readRc(directory: string, path: string): JsonObject {
  return inCamelCase(parseIni(withoutBom(readTextFile(directory, path)?.text ?? '')));
}

/** Keys for a scope or a host, such as `//host/:_authToken`, have only one spelling. */
export function inCamelCase(settings: JsonObject): JsonObject {
  const respell = (key: string): string =>
    /^[@/]/.test(key) ? key : key.replace(/[-_](\w)/g, (_, letter: string) => letter.toUpperCase());
  return Object.fromEntries(Object.entries(settings).map(([key, value]) => [respell(key), value]));
}
