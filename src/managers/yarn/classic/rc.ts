import { homedir } from 'node:os';
import { join, resolve } from 'node:path';
import { type TextFile, portablePath, readTextFile, foldersUpFrom } from '../../../host/files.ts';
import { type JsonObject, malformed, refuseConflictMarkers, stringOf } from '../../../host/json.ts';
import type { NpmConfig } from '../../manager.ts';
import { chosenRegistry, credentialKey, isScopeRegistry, setOnly, settingsWhere } from '../npm-config.ts';

export const CLASSIC_RC = '.yarnrc';

const SETTING = /^("[^"]*"|[^\s#":]+):?\s+("(?:[^"\\]|\\.)*"?|[^\s#]+)/;

const CONNECTION_KEYS = new Set(['proxy', 'https-proxy', 'ca', 'cafile', 'cert', 'key', 'strict-ssl']);

/** Yarn Classic's settings as it layers them: the environment, then the project's rc, the user's, and the parents'. */
export function readClassicRc(directory: string): JsonObject {
  const layers = [directory, homedir(), ...foldersUpFrom(directory).slice(1)].map((folder) => {
    const file = readTextFile(directory, portablePath(directory, join(folder, CLASSIC_RC)));
    return file ? settingsIn(file) : {};
  });
  const settings: JsonObject = Object.assign({}, ...layers.toReversed(), settingsInEnvironment());
  const cafile = stringOf(settings.cafile)?.replace(/^~(?=[/\\])/, homedir());
  return { ...settings, cafile: cafile && resolve(directory, cafile) };
}

/**
 * The lock's parser does not accept the bare paths and `key: value` lines that Yarn allows here. As in Yarn, other
 * lines are ignored.
 */
function settingsIn(file: TextFile): JsonObject {
  refuseConflictMarkers(file);
  const entries = file.text.split('\n').flatMap((line, index) => {
    const [, key, value] = SETTING.exec(line.trim()) ?? [];
    try {
      return key && value ? [[valueOf(key), valueOf(value)]] : [];
    } catch {
      throw malformed(file.path, `the quoted text at line ${index + 1} is not valid`);
    }
  });
  return Object.fromEntries(entries);
}

function valueOf(text: string): unknown {
  return /^(?:"|(?:true|false|[1-9]\d*)$)/.test(text) ? JSON.parse(text) : text;
}

function settingsInEnvironment(): JsonObject {
  const entries = Object.entries(process.env).flatMap(([name, value]) => {
    const key = /^yarn_(.+)/.exec(name.toLowerCase())?.[1]?.replaceAll('_', '-');
    return key ? [[key, value === 'true' || value === 'false' ? value === 'true' : value]] : [];
  });
  return Object.fromEntries(entries);
}

/** Yarn Classic reads npm's files too. npm's registries win over its own, and its own proxy and CA over npm's. */
export function classicRegistryConfig(rc: JsonObject, npmrc: NpmConfig): NpmConfig {
  const registry = String(
    rc['--install.registry'] ??
      rc['--registry'] ??
      (process.env.npm_config_registry ? undefined : process.env.YARN_REGISTRY) ??
      chosenRegistry(npmrc) ??
      rc.registry ??
      npmrc.registry,
  );
  // npm no longer accepts credentials that name no registry, but Yarn Classic does.
  const unbound = ['_authToken', '_auth'].map((field) => [credentialKey(registry, field), npmrc[field]]);
  return {
    ...settingsWhere(rc, isScopeRegistry),
    ...setOnly(Object.fromEntries(unbound)),
    ...npmrc,
    ...settingsWhere(rc, isConnectionSetting),
    ...setOnly({ 'fetch-timeout': rc['network-timeout'] }),
    registry,
  };
}

export function isConnectionSetting(key: string): boolean {
  return CONNECTION_KEYS.has(key);
}
