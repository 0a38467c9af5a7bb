import { join } from 'node:path';
import gte from 'semver/functions/gte.js';
import { stableId } from '../../../host/digest.ts';
import { cacheDirectory } from '../../../host/directories.ts';
import { type JsonObject, objectOf, stringOf } from '../../../host/json.ts';
import type { ManagedRoot } from '../../manager.ts';
import type { ManagerCall, Moves, ProgramRequirement, Resolver, Stage } from '../../resolver.ts';
import { OWN_RELEASE, withoutInheritedSettings } from '../environment.ts';
import { LOCKFILE, lockTextIn } from '../generation.ts';
import { type LockDialect, seedLock } from '../seeding.ts';
import { berryBuilds } from './builds.ts';
import { descriptorsIn, withProtocol } from './descriptors.ts';
import { frozenInstall } from './frozen-install.ts';
import { stageLocalSources } from './local-sources.ts';
import { stagedPlugins, untrustedCode } from './project-code.ts';
import { readBerryRc } from './rc.ts';
import { LOCK_FORMATS, lockFormatIn, projectRelease } from './releases.ts';
import { STAGED_RC, stagedSettings } from './staged-config.ts';
import { registriesIn } from './staged-registries.ts';
import { parseYamlObject } from '../../yaml.ts';

const ALL_PLANNED = { first: '4.0.0', until: '5.0.0' };

export const berryResolver: Omit<Resolver, 'defaultLockfile' | 'offlineMiss'> = {
  requirement,
  untrustedCode: async (root, lock) => untrustedCode(root, lock?.graph ?? null),
  resolve,
  frozenInstall,
  buildRules: berryBuilds,
};

/**
 * A newer release can be told to keep an older format. But the lock holds the hashes of Yarn's built-in patches, which
 * change between releases, so a lock that has any needs the project's own release.
 */
function requirement(root: ManagedRoot): ProgramRequirement {
  const { first, until } = LOCK_FORMATS.get(lockFormatIn(root.directory) ?? '') ?? ALL_PLANNED;
  const release = projectRelease(root, readBerryRc(root.directory));
  const preferred = release !== null && gte(release, `${first}-0`) ? release : `>=${first} <${until}`;
  const needsOwnRelease = root.lockfile === null || lockTextIn(root.directory).includes('builtin<compat/');
  return {
    command: 'yarn',
    accepts: needsOwnRelease ? preferred : `>=${first} <${ALL_PLANNED.until}`,
    preferred,
    env: OWN_RELEASE,
    distribution: { packageName: '@yarnpkg/cli-dist', entry: 'bin/yarn.js', native: false },
  };
}

const dialect: LockDialect = {
  parse(text) {
    const data = parseYamlObject({ path: LOCKFILE, text });
    return Object.fromEntries(
      Object.entries(data).flatMap(([key, entry]) => descriptorsIn(key).map((one) => [one, entry])),
    );
  },
  // JSON is YAML too, and Yarn writes the lock anew.
  print: (lock) => JSON.stringify(lock),
  keyOf: (name, range) => `${name}@${withProtocol(range)}`,
  entryOf: (lock, packageName, version): JsonObject | undefined =>
    Object.values(lock)
      .map(objectOf)
      .find(({ resolution }) => stringOf(resolution)?.split('::')[0] === `${packageName}@npm:${version}`),
};

async function resolve(stage: Stage, moves: Moves): Promise<void> {
  const rc = readBerryRc(stage.root.directory);
  const plugins = stagedPlugins(stage, rc);
  stageLocalSources(stage);
  // A lock, even an empty one, marks the project's root.
  stage.write(LOCKFILE, stage.read(LOCKFILE) ?? '');
  const install = (catalogMoves: Moves['direct']): Promise<unknown> => {
    stage.write(STAGED_RC, JSON.stringify({ ...stagedSettings(stage, rc, catalogMoves), plugins }));
    return stage.run(lockOnlyInstall(stage));
  };

  await seedLock(stage, moves, dialect, () => install([]));
  const inCatalogs = moves.direct.filter(({ role }) => role === 'catalog');
  for (const { site, after } of moves.direct.filter(({ role }) => role !== 'catalog'))
    await stage.setSpecifier(site, after);
  await install(inCatalogs);
}

/** Yarn reads the user's own rc whatever it is told, so each setting that must hold is in the environment. */
function lockOnlyInstall({ root, directory, offline, registryConfig }: Stage): ManagerCall {
  // Yarn's cache takes a name and a version to mean the same bytes from any registry.
  const globalFolder = cacheDirectory('yarn', stableId(...registriesIn(registryConfig)));
  return {
    args: ['install', '--mode=update-lockfile'],
    env: {
      ...withoutInheritedSettings(),
      YARN_RC_FILENAME: STAGED_RC,
      // An older release may not know every staged setting.
      YARN_ENABLE_STRICT_SETTINGS: '0',
      YARN_LOCKFILE_VERSION_OVERRIDE: lockFormatIn(root.directory) ?? undefined,
      YARN_GLOBAL_FOLDER: globalFolder,
      YARN_CACHE_FOLDER: join(directory, '.apm/cache'),
      YARN_INSTALL_STATE_PATH: join(directory, '.apm/install-state.gz'),
      // The offline mode finds packages only in the mirror, which is the same folder where it is not the cache.
      YARN_ENABLE_GLOBAL_CACHE: offline ? '0' : '1',
      YARN_ENABLE_MIRROR: '1',
      YARN_ENABLE_OFFLINE_MODE: offline ? '1' : '0',
      ...(offline ? { YARN_ENABLE_NETWORK: '0' } : {}),
      // Constraints are the project's code.
      YARN_ENABLE_CONSTRAINTS_CHECKS: '0',
      // These two come on by themselves in CI.
      YARN_ENABLE_IMMUTABLE_INSTALLS: '0',
      YARN_ENABLE_HARDENED_MODE: '0',
      YARN_ENABLE_IMMUTABLE_CACHE: '0',
      YARN_ENABLE_TELEMETRY: '0',
      YARN_ENABLE_TIMERS: '0',
    },
  };
}
