import { join } from 'node:path';
import satisfies from 'semver/functions/satisfies.js';
import { type JsonObject, objectOf } from '../../../host/json.ts';
import type { ManagedRoot } from '../../manager.ts';
import type { ManagerCall, Moves, ProgramRequirement, Resolver, Stage } from '../../resolver.ts';
import { OWN_RELEASE, withoutInheritedSettings } from '../environment.ts';
import { LOCKFILE } from '../generation.ts';
import { type LockDialect, seedLock } from '../seeding.ts';
import { classicBuilds } from './builds.ts';
import { entriesOf, packageOf } from './lock.ts';
import { CLASSIC_RC, readClassicRc } from './rc.ts';
import { stageClassicConfig } from './staged-config.ts';
import { parseClassic, printClassic } from './syntax.ts';

const RELEASES = '^1.22.0';
const SCRATCH = '.apm';
const PRELOAD = `${SCRATCH}/lock-only.cjs`;

/**
 * Yarn Classic has no lock-only mode, but it calls each step of an install through a hook. Without these steps it
 * downloads no package from the registry, and never reaches the `prepare` script of a git dependency.
 */
const LOCK_ONLY = `const skip = async () => {};
global.experimentalYarnHooks = { fetchStep: skip, linkStep: skip, pnpStep: skip, buildStep: skip };
`;

export const classicResolver: Omit<Resolver, 'defaultLockfile' | 'offlineMiss'> = {
  requirement,
  untrustedCode: async () => [],
  resolve,
  frozenInstall: ({ runScripts, offline, registry }) => ({
    args: [
      'install',
      '--frozen-lockfile',
      '--non-interactive',
      ...(runScripts ? [] : ['--ignore-scripts']),
      ...(offline ? ['--offline'] : []),
      ...(registry === null ? [] : [`--registry=${registry}`]),
    ],
  }),
  buildRules: classicBuilds,
};

/** Every release of Yarn 1 reads the same lock. */
function requirement({ directory, pinnedVersion }: ManagedRoot): ProgramRequirement {
  const path = String(readClassicRc(directory)['yarn-path']);
  const release = /yarn-(\d[\d.]*)\.c?js$/.exec(path)?.[1] ?? pinnedVersion;
  return {
    command: 'yarn',
    accepts: RELEASES,
    preferred: release !== null && satisfies(release, RELEASES) ? release : RELEASES,
    env: OWN_RELEASE,
    distribution: { packageName: 'yarn', entry: 'bin/yarn.js', native: false },
  };
}

const dialect: LockDialect = {
  parse: (text) => parseClassic({ path: LOCKFILE, text }),
  print: printClassic,
  keyOf: (name, range) => `${name}@${range}`,
  entryOf(lock, packageName, version): JsonObject | undefined {
    const candidates = Object.entries(lock).filter(([pattern]) => pattern.includes(packageName));
    const entry = entriesOf(LOCKFILE, Object.fromEntries(candidates)).find(
      (candidate) => packageOf(candidate).id === `${packageName}@${version}`,
    );
    // A copy, because Yarn names a shared entry after its first key.
    return entry && { ...entry.fields, name: undefined };
  },
};

async function resolve(stage: Stage, moves: Moves): Promise<void> {
  stageClassicConfig(stage);
  stage.write(PRELOAD, LOCK_ONLY);
  const install = (): Promise<unknown> => stage.run(lockOnlyInstall(stage));
  const before = dialect.parse(stage.read(LOCKFILE) ?? '');
  await seedLock(stage, moves, dialect, install);
  for (const { site, after } of moves.direct) await stage.setSpecifier(site, after);
  await install();
  blankLinks(stage, before);
}

/** Does what the skipped fetch step would do to the lock: it replaces each linked package with a blank entry. */
function blankLinks(stage: Stage, before: JsonObject): void {
  const lock = dialect.parse(stage.read(LOCKFILE) ?? '');
  const links = Object.keys(lock).filter(
    (pattern) => pattern.includes('@link:') || objectOf(before[pattern]).uid === '',
  );
  if (links.length === 0) return;
  for (const pattern of links) lock[pattern] = { version: '0.0.0', uid: '' };
  stage.write(LOCKFILE, printClassic(lock));
}

function lockOnlyInstall({ directory, offline }: Stage): ManagerCall {
  const inScratch = (name: string): string => join(directory, SCRATCH, name);
  return {
    args: [
      'install',
      '--non-interactive',
      '--no-progress',
      '--ignore-scripts',
      '--ignore-engines',
      '--ignore-platform',
      // Has Yarn write the lock even where the seeded one needs no change.
      '--force',
      // A new range takes a version that is already resolved where one fits, so the order of answers must be fixed.
      '--network-concurrency=1',
      '--use-yarnrc',
      join(directory, CLASSIC_RC),
      '--cwd',
      directory,
      '--modules-folder',
      join(directory, 'node_modules'),
      '--global-folder',
      inScratch('global'),
      // Offline, Yarn's own cache is all that it has to resolve from.
      ...(offline ? ['--offline'] : ['--cache-folder', inScratch('cache')]),
    ],
    env: {
      ...withoutInheritedSettings(),
      NODE_OPTIONS: `${process.env.NODE_OPTIONS ?? ''} --require ${JSON.stringify(join(directory, PRELOAD))}`,
      YARN_YARN_OFFLINE_MIRROR: 'false',
      YARN_YARN_OFFLINE_MIRROR_PRUNING: 'false',
    },
  };
}
