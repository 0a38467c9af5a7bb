import { type JsonObject, objectOf } from '../../../host/json.ts';
import { MINUTE } from '../../../host/limits.ts';
import type { CatalogEntry } from '../../manager.ts';
import type { DirectMove, Stage } from '../../resolver.ts';
import { settingsWhere } from '../npm-config.ts';
import { AGE_GATE, gateIn } from './age-gate.ts';
import { hasFeature } from './releases.ts';
import { stagedRegistries } from './staged-registries.ts';

/** Not Yarn's own name, so that no rc in a folder above the stage is read. */
export const STAGED_RC = '.apm-yarnrc.yml';

/** The settings that shape the lock or reach the registry. The others name folders, programs and scripts. */
const KEPT_SETTINGS = new Set([
  'compressionLevel',
  'defaultLanguageName',
  'defaultProtocol',
  'enableNetwork',
  'enableStrictSsl',
  'enableTransparentWorkspaces',
  'httpProxy',
  'httpRetry',
  'httpTimeout',
  'httpsCaFilePath',
  'httpsCertFilePath',
  'httpsKeyFilePath',
  'httpsProxy',
  'networkConcurrency',
  'networkSettings',
  'packageExtensions',
]);

/** A trusted project keeps all its settings, since its plugins may have their own. */
export function stagedSettings(stage: Stage, rc: JsonObject, catalogMoves: DirectMove[]): JsonObject {
  const registries = stagedRegistries(stage, rc);
  return {
    ...settingsWhere(rc, (key) => KEPT_SETTINGS.has(key) || (stage.trustProject && key !== 'rcFilename')),
    ...catalogSettings(stage.root.settings.catalogs, catalogMoves),
    ...registries,
    ...ageGateSettings(stage, objectOf(registries.npmScopes)),
    // The lock has no checksum for a package that is for some platforms only, so none of them needs downloading.
    supportedArchitectures: { os: ['none'], cpu: ['none'] },
  };
}

function catalogSettings(entries: CatalogEntry[], moves: DirectMove[]): JsonObject {
  const settings: JsonObject = {};
  for (const { name, range, site } of entries) {
    const section = site.keys.slice(0, -1).reduce((parent, key) => (parent[key] = objectOf(parent[key])), settings);
    section[name] = moves.find((move) => move.site.keys.join() === site.keys.join())?.after ?? range;
  }
  return settings;
}

/** The limit that apm applied to the targets holds for what they bring in. Under `--min-age`, a scope keeps a stricter one. */
function ageGateSettings({ releaseAge, managerVersion }: Stage, scopes: JsonObject): JsonObject {
  const limit = releaseAge?.milliseconds ?? 0;
  const gated = Object.entries(scopes).map(([scope, value]) => {
    const minutes = (releaseAge?.scopes?.[`@${scope}`] ?? Math.max(gateIn(objectOf(value)) ?? 0, limit)) / MINUTE;
    return [
      scope,
      { ...objectOf(value), [AGE_GATE]: hasFeature(managerVersion, 'scopeAgeGate') ? Math.ceil(minutes) : undefined },
    ];
  });
  return {
    [AGE_GATE]: Math.ceil(limit / MINUTE),
    npmPreapprovedPackages: releaseAge?.exempt ?? [],
    npmScopes: Object.fromEntries(gated),
  };
}
