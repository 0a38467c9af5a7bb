import { readFileSync } from 'node:fs';
import { resolve } from 'node:path';
import { deserialize } from 'node:v8';
import { gunzipSync } from 'node:zlib';
import { objectOf, stringOf } from '../../../host/json.ts';
import { LIMITS } from '../../../host/limits.ts';
import {
  type BuildOptions,
  type BuildRules,
  type InstalledPackage,
  PACKAGE_SCRIPTS,
  fromRecord,
  namesPackage,
} from '../../build-rules.ts';
import { isOff, readBerryRc } from './rc.ts';
import { lockFormatIn } from './releases.ts';

interface StoredPackage {
  scope: string | null;
  name: string;
  version: string | null;
  reference: string;
}

export function berryBuilds({ root }: BuildOptions): BuildRules {
  const rc = readBerryRc(root.directory);
  // Scripts are off by default since the release that brought lock format 9.
  const isEnabled =
    rc.enableScripts === undefined ? Number(lockFormatIn(root.directory)) < 9 : !isOff(rc.enableScripts);
  const meta = Object.entries(objectOf(root.manifests.get('.')?.data.dependenciesMeta));
  const record = stringOf(rc.installStatePath) ?? '.yarn/install-state.gz';
  const built = fromRecord(() => builtPackages(resolve(root.directory, record)));
  return {
    workspaceScripts: PACKAGE_SCRIPTS,
    allows(installed) {
      const answers = meta.filter(([entry]) => namesPackage(entry, installed)).map(([, each]) => objectOf(each).built);
      return answers.findLast((answer) => typeof answer === 'boolean') ?? isEnabled;
    },
    record,
    hasRun: (installed) => built && built.some((stored) => isEntryOf(installed, stored)),
    rebuild: [['rebuild']],
    stores: [stringOf(rc.pnpUnpluggedFolder) ?? '.yarn/unplugged'],
    stateFiles: [record, '.pnp.cjs', '.pnp.loader.mjs', '.pnp.data.json'],
  };
}

/** The install state is data in V8's own format, with both maps keyed by a package's hash. */
function builtPackages(path: string): StoredPackage[] {
  const state = deserialize(gunzipSync(readFileSync(path), { maxOutputLength: LIMITS.unpackedBytes })) as {
    storedBuildState: Map<string, string>;
    storedPackages: Map<string, StoredPackage>;
  };
  return [...state.storedBuildState.keys()].flatMap((hash) => state.storedPackages.get(hash) ?? []);
}

function isEntryOf(installed: InstalledPackage | null, { scope, name, version, reference }: StoredPackage): boolean {
  if (!installed) return reference.includes('workspace:');
  return installed.name === (scope ? `@${scope}/${name}` : name) && installed.version === version;
}
