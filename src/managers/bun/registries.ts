import { readFileSync, statSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { unescape } from 'node:querystring';
import { parseEnv } from 'node:util';
import { type JsonObject, objectOf, stringOf, stringsOf } from '../../host/json.ts';
import { withoutBom } from '../../host/text-form.ts';
import type { NpmConfig, ReleaseAgeLimit } from '../manager.ts';
import { withVariables } from '../variables.ts';

type Variables = NodeJS.Dict<string>;

export const SECOND = 1000;

/** The files from which `bun install` takes variables, weakest first. */
const ENV_FILES = ['.env', '.env.production', '.env.local', '.env.production.local'];

/** npm's settings, then bunfig.toml, then Bun's own variables. */
export function registryConfig(directory: string, install: JsonObject, npmrc: NpmConfig): NpmConfig {
  const variables = variablesOf(directory);
  const expanded = (value: unknown): unknown => (typeof value === 'string' ? withVariables(value, variables) : value);
  const config: NpmConfig = Object.fromEntries(Object.entries(npmrc).map(([key, value]) => [key, expanded(value)]));

  Object.assign(config, registryKeys('registry', install.registry, config, variables));
  for (const [scope, entry] of Object.entries(objectOf(install.scopes))) {
    Object.assign(config, registryKeys(`@${scope.replace(/^@/, '')}:registry`, entry, config, variables));
  }
  const url = variables.BUN_CONFIG_REGISTRY || variables.NPM_CONFIG_REGISTRY || variables.npm_config_registry;
  const token = variables.BUN_CONFIG_TOKEN || variables.NPM_CONFIG_TOKEN;
  Object.assign(config, registryKeys('registry', { url, token }, config, {}));

  if (install.ca) Object.assign(config, { ca: install.ca, cafile: null });
  if (typeof install.cafile === 'string') config.cafile = resolve(directory, install.cafile);
  return config;
}

/** One registry of bunfig.toml in npmrc's keys. It is an address, or a table whose address defaults to the main one. */
function registryKeys(key: string, entry: unknown, config: NpmConfig, variables: Variables): NpmConfig {
  if (entry === undefined) return {};
  const table = typeof entry === 'string' ? { url: entry } : objectOf(entry);
  const field = (name: string): string =>
    withVariables(stringOf(table[name])?.replace(/^\$(\w+)$/, '${$1?}') ?? '', variables);
  const address = field('url') || String(config.registry);
  const url = URL.parse(address.replace(/\/*$/, '/'));
  if (!url) return { [key]: address };

  const [username, password] = [
    field('username') || unescape(url.username),
    field('password') || unescape(url.password),
  ];
  const token = field('token') || (username ? '' : password);
  const host = `//${url.host}${url.pathname}`;
  const basic = Buffer.from(`${username}:${password}`).toString('base64');
  const credentials = token
    ? { [`${host}:_authToken`]: token }
    : username
      ? { [`${host}:_authToken`]: undefined, [`${host}:_auth`]: basic }
      : {};
  return { [key]: url.protocol + host, ...credentials };
}

function variablesOf(directory: string): Variables {
  const files = ENV_FILES.map((file) => join(directory, file)).filter((file) =>
    statSync(file, { throwIfNoEntry: false })?.isFile(),
  );
  return Object.assign({}, ...files.map((file) => parseEnv(withoutBom(readFileSync(file, 'utf8')))), process.env);
}

export function releaseAge(install: JsonObject): ReleaseAgeLimit | null {
  const seconds = Number(install.minimumReleaseAge);
  const exempt = stringsOf(install.minimumReleaseAgeExcludes);
  return seconds > 0 ? { milliseconds: seconds * SECOND, exempt, setting: 'install.minimumReleaseAge' } : null;
}
