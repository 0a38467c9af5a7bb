import { resolve } from 'node:path';
import { type JsonObject, objectOf, stringEntriesOf, stringsOf } from '../../host/json.ts';
import { MINUTE } from '../../host/limits.ts';
import type { NpmConfig, ReleaseAgeLimit } from '../manager.ts';
import { withVariables } from '../variables.ts';
import { type PnpmConfig, inCamelCase, valueOf } from './config.ts';
import { readUserConfig, readVariables } from './user-config.ts';

const DEFAULT_MINUTES_FROM_PNPM_11 = 1440;

const NPMRC_KEYS = new Map(
  Object.entries({
    registry: 'registry',
    httpsProxy: 'https-proxy',
    httpProxy: 'proxy',
    noProxy: 'noproxy',
    ca: 'ca',
    cafile: 'cafile',
    cert: 'cert',
    key: 'key',
    strictSsl: 'strict-ssl',
    fetchRetries: 'fetch-retries',
    fetchTimeout: 'fetch-timeout',
  }),
);

/** npm's settings, under those that only pnpm reads. The project's .npmrc beats the user's pnpm settings. */
export function registryConfig(directory: string, config: PnpmConfig, npmrc: NpmConfig): NpmConfig {
  const inProject = inNpmrcKeys(config.npmrc);
  const user = Object.entries(inNpmrcKeys(readUserConfig(config.majors))).filter(([key]) => !(key in inProject));
  const workspace = config.majors.some((major) => major >= 10) ? inNpmrcKeys(config.workspace) : {};
  const all = { ...npmrc, ...Object.fromEntries(user), ...workspace, ...inNpmrcKeys(readVariables(config.majors)) };
  // These paths are relative to the project, but apm and the staged pnpm may run in other folders.
  const paths = stringEntriesOf(all).filter(([key]) => /(?:^|:)(?:ca|cert|key)file$/.test(key));
  return { ...all, ...Object.fromEntries(paths.map(([key, path]) => [key, path && resolve(directory, path)])) };
}

function inNpmrcKeys(settings: JsonObject): NpmConfig {
  const plain = Object.entries(settings).flatMap(([name, value]): [string, unknown][] => {
    const key = /^[@/]/.test(name) ? name : NPMRC_KEYS.get(name);
    return key === undefined ? [] : [[key, value]];
  });
  const entries = [...routesOf(settings.registries), ...plain];
  return Object.fromEntries(
    entries.map(([key, value]) => [key, typeof value === 'string' ? withVariables(value) : value]),
  );
}

/** `registries` maps scopes to addresses, or addresses to their `scopes`. */
function routesOf(registries: unknown): [string, string][] {
  const declared = Object.entries(objectOf(registries)).flatMap(([url, entry]) =>
    stringsOf(objectOf(entry).scopes).map((scope): [string, string] => [scope, url]),
  );
  return [...stringEntriesOf(registries), ...declared].map(([scope, url]) => [
    scope === 'default' || scope === '@' ? 'registry' : `${scope}:registry`,
    url,
  ]);
}

/** The value that pnpm would use: from the environment, the project, or the user's own settings. */
export function effectiveValue(config: PnpmConfig, npmrc: NpmConfig, name: string): unknown {
  const fromNpm = config.majors.some((major) => major <= 10) ? inCamelCase(npmrc)[name] : undefined;
  return readVariables(config.majors)[name] ?? valueOf(config, name) ?? fromNpm ?? readUserConfig(config.majors)[name];
}

export function releaseAge(config: PnpmConfig, npmrc: NpmConfig): ReleaseAgeLimit | null {
  if (config.majors.every((major) => major <= 9)) return null;
  const written = effectiveValue(config, npmrc, 'minimumReleaseAge');
  const byDefault = config.majors.every((major) => major >= 11) ? DEFAULT_MINUTES_FROM_PNPM_11 : 0;
  const minutes = Number(written ?? byDefault);
  if (!(minutes > 0)) return null;
  const exempt = stringsOf(effectiveValue(config, npmrc, 'minimumReleaseAgeExclude'));
  return { milliseconds: minutes * MINUTE, exempt, setting: 'minimumReleaseAge' };
}
