import { homedir } from 'node:os';
import { join } from 'node:path';
import { exists, readTextFile } from '../../host/files.ts';
import type { JsonObject } from '../../host/json.ts';
import { parseYamlObject } from '../yaml.ts';
import { inCamelCase, readRc } from './config.ts';

function configFolder(): string {
  const { XDG_CONFIG_HOME, LOCALAPPDATA } = process.env;
  if (XDG_CONFIG_HOME) return join(XDG_CONFIG_HOME, 'pnpm');
  if (process.platform === 'darwin') return join(homedir(), 'Library/Preferences/pnpm');
  if (process.platform === 'win32' && LOCALAPPDATA) return join(LOCALAPPDATA, 'pnpm/config');
  return join(homedir(), '.config/pnpm');
}

export function hasUserConfig(): boolean {
  return exists(configFolder(), '.');
}

/** What `pnpm config set` and `pnpm login` keep: `rc` up to pnpm 10, and two other files from 11. */
export function readUserConfig(majors: number[]): JsonObject {
  const folder = configFolder();
  const older = majors.some((major) => major <= 10) ? readRc(folder, join(folder, 'rc')) : {};
  if (majors.every((major) => major <= 10)) return older;
  const file = readTextFile(folder, join(folder, 'config.yaml'));
  return { ...older, ...readRc(folder, join(folder, 'auth.ini')), ...(file && parseYamlObject(file)) };
}

/** The `pnpm_config_*` variables, which pnpm reads from 11. */
export function readVariables(majors: number[]): JsonObject {
  if (majors.every((major) => major <= 10)) return {};
  const entries = Object.entries(process.env).flatMap(([variable, value]) => {
    const key = /^pnpm_config_(.+)/i.exec(variable)?.[1];
    return key && value ? [[/^[@/]/.test(key) ? key : key.toLowerCase(), value]] : [];
  });
  return inCamelCase(Object.fromEntries(entries));
}
