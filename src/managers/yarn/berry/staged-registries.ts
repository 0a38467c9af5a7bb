import getAuth from 'npm-registry-fetch/lib/auth.js';
import { sortedUnique } from '../../../host/collections.ts';
import { type JsonObject, objectOf, stringsOf } from '../../../host/json.ts';
import type { NpmConfig } from '../../manager.ts';
import type { Stage } from '../../resolver.ts';
import { isScopeRegistry, setOnly, settingsWhere } from '../npm-config.ts';

export function registriesIn(config: NpmConfig): string[] {
  return sortedUnique(
    stringsOf(Object.values(settingsWhere(config, (key) => key === 'registry' || isScopeRegistry(key)))),
  );
}

/** The registries that apm itself used, in Yarn's settings. */
export function stagedRegistries({ registryConfig: config }: Stage, rc: JsonObject): JsonObject {
  const registries = registriesIn(config);
  const scopes = Object.entries(objectOf(rc.npmScopes)).map(([scope, settings]) => [
    scope,
    { ...objectOf(settings), npmRegistryServer: config[`@${scope}:registry`] },
  ]);
  // An entry for every registry, so that Yarn never falls back on a top-level credential that was for another.
  const credentials = registries.map((registry) => {
    const { token, auth } = getAuth(registry.replace(/\/*$/, '/'), config);
    return [
      registry.replace(/\/$/, ''),
      setOnly({ npmAuthToken: token, npmAuthIdent: auth, npmAlwaysAuth: Boolean(token || auth) }),
    ];
  });
  const overHttp = registries.flatMap((registry) =>
    registry.startsWith('http:') ? [URL.parse(registry)?.hostname] : [],
  );
  return {
    npmRegistryServer: config.registry,
    npmScopes: Object.fromEntries(scopes),
    npmRegistries: Object.fromEntries(credentials),
    unsafeHttpWhitelist: [...stringsOf(rc.unsafeHttpWhitelist), ...stringsOf(overHttp)],
  };
}
