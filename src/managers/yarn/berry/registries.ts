import picomatch from 'picomatch';
import { sortedBy } from '../../../host/collections.ts';
import { readTextFile } from '../../../host/files.ts';
import { type JsonObject, objectOf, stringOf } from '../../../host/json.ts';
import type { NpmConfig } from '../../manager.ts';
import { credentialKey, isScopeRegistry, setOnly, settingsWhere } from '../npm-config.ts';
import { isOff } from './rc.ts';

/**
 * Yarn Berry's registries in npmrc's keys. Berry reads no npmrc, so npm's scopes are left out. Where Berry would ask
 * the public registry, npm's default stands in, since that is the public registry or the user's mirror of it.
 */
export function berryRegistryConfig(rc: JsonObject, npmrc: NpmConfig): NpmConfig {
  const serverOf = (settings: JsonObject): string => stringOf(settings.npmRegistryServer) ?? String(npmrc.registry);
  const registry = serverOf(rc);
  const scopes = Object.entries(objectOf(rc.npmScopes)).map(([scope, value]) => {
    const settings = objectOf(value);
    return { scope, settings, server: serverOf(settings) };
  });
  const listed = Object.entries(objectOf(rc.npmRegistries));
  // The top-level credential is for each registry that has neither an entry nor a scope's credential.
  const unlisted = [
    registry,
    ...scopes.filter(({ settings }) => !hasCredential(settings)).map(({ server }) => server),
  ].filter((server) => !listed.some(([address]) => credentialKey(address, '') === credentialKey(server, '')));
  return Object.assign(
    settingsWhere(npmrc, (key) => !isScopeRegistry(key)),
    { registry },
    ...scopes.map(({ scope, server }) => ({ [`@${scope}:registry`]: server })),
    ...unlisted.map((server) => credentialsOf(server, rc)),
    ...listed.map(([server, settings]) => credentialsOf(server, objectOf(settings))),
    ...scopes.map(({ server, settings }) => credentialsOf(server, settings)),
    connectionTo(registry, rc),
  );
}

function hasCredential({ npmAuthToken, npmAuthIdent }: JsonObject): boolean {
  return npmAuthToken !== undefined || npmAuthIdent !== undefined;
}

function credentialsOf(server: string, settings: JsonObject): NpmConfig {
  const ident = stringOf(settings.npmAuthIdent);
  return setOnly({
    [credentialKey(server, '_authToken')]: settings.npmAuthToken,
    [credentialKey(server, '_auth')]: ident?.includes(':') ? Buffer.from(ident).toString('base64') : ident,
  });
}

/** In `networkSettings`, the longest glob that matches the host wins. */
function connectionTo(registry: string, rc: JsonObject): NpmConfig {
  const url = URL.parse(registry);
  const forHost = sortedBy(Object.entries(objectOf(rc.networkSettings)), ([glob]) => glob.length)
    .filter(([glob]) => url && glob !== '' && picomatch.isMatch(url.hostname, glob))
    .map(([, settings]) => settings);
  const settings: JsonObject = Object.assign({}, rc, ...forHost);
  const contentOf = (path: unknown): string | undefined =>
    typeof path === 'string' ? readTextFile('.', path)?.text : undefined;
  return setOnly({
    'https-proxy': url?.protocol === 'http:' ? settings.httpProxy : settings.httpsProxy,
    cafile: settings.httpsCaFilePath,
    cert: contentOf(settings.httpsCertFilePath),
    key: contentOf(settings.httpsKeyFilePath),
    'strict-ssl': isOff(rc.enableStrictSsl) ? false : undefined,
    // Later releases also take a duration such as `2m`.
    'fetch-timeout': Number(rc.httpTimeout) || undefined,
  });
}
