import major from 'semver/functions/major.js';
import { groupBy, sortedBy } from '../../host/collections.ts';
import { parseJsonObject, stringOf } from '../../host/json.ts';
import { readTextFile } from '../../host/files.ts';
import { LIMITS } from '../../host/limits.ts';
import type { Moves, Resolver, Stage, TransitiveMove } from '../resolver.ts';
import { networkFlags } from '../resolver-environment.ts';
import { overrideParents, pinDeclarations, withManifestsRestored } from './holds.ts';
import { lockOnlyCall, stageNpmrc } from './settings.ts';

export const npmResolver: Resolver = {
  defaultLockfile: 'package-lock.json',
  requirement: ({ pinnedVersion }) => ({
    command: 'npm',
    // Overrides, which a transitive move needs, came with 8.3.
    accepts: pinnedVersion ? `${major(pinnedVersion)}.x` : '>=8.3',
    preferred: pinnedVersion ?? '11.x',
    env: {},
    distribution: { packageName: 'npm', entry: 'bin/npm-cli.js', native: false },
  }),
  untrustedCode: async () => [],
  resolve,
  offlineMiss: /\bENOTCACHED\b/,
  frozenInstall: ({ runScripts, offline, registry }) => ({
    args: [
      'ci',
      '--include=dev',
      `--ignore-scripts=${!runScripts}`,
      '--no-audit',
      '--no-fund',
      ...networkFlags({ offline, registry }),
    ],
  }),
  rebuildCommand: () => 'npm rebuild',
};

/**
 * Pin, then relax: a range alone would overshoot the target. The pinned runs are forced, because npm judges a joint
 * move against the old lock's peers and refuses valid ones. The last run is not, so it shows what `npm ci` will say.
 */
async function resolve(stage: Stage, { direct, transitive }: Moves): Promise<void> {
  stageNpmrc(stage);
  const name = lockName(stage);
  const forced = (...command: string[]): ReturnType<Stage['run']> =>
    stage.run(lockOnlyCall(stage, [...command, '--force']));

  for (const { site, pinned } of direct) await stage.setSpecifier(site, pinned);
  const pinnedRun =
    direct.length === 0
      ? null
      : await withManifestsRestored(stage, async () => {
          const held = await pinDeclarations(
            stage,
            direct.map((move) => move.name),
            direct,
          );
          return { held, ...(await forced('install')) };
        });
  // One at a time, since npm drops a parent's override under an override of that parent. So parents go last.
  const isParent = ({ packageName }: TransitiveMove): boolean =>
    transitive.some(({ parents }) => parents.some(({ parent }) => parent.name === packageName));
  for (const moves of groupBy(
    sortedBy(transitive, (move) => Number(isParent(move))),
    ({ packageName }) => packageName,
  ).values()) {
    const names = [...new Set(moves.flatMap(({ parents }) => parents.map((edge) => edge.name)))];
    await withManifestsRestored(stage, async () => {
      overrideParents(stage, moves);
      await pinDeclarations(stage, names);
      await forced('update', ...names);
    });
  }
  for (const { site, after } of direct) await stage.setSpecifier(site, after);

  const isSettled = pinnedRun?.held === 0 && !pinnedRun.stderr.includes('ERESOLVE') && transitive.length === 0;
  if (!isSettled || direct.some(({ pinned, after }) => pinned !== after)) {
    // An earlier run has just fetched all the metadata that this one needs.
    const hasRun = direct.length + transitive.length > 0;
    const plain = await stage.attempt(lockOnlyCall(stage, ['install', ...(hasRun ? ['--prefer-offline'] : [])]));
    if (plain.status !== 0) {
      await forced('install');
      stage.notePeerRefusal(plain);
    }
  }
  // Where the manifest has no name, npm names the lock after the folder, which differs between checkouts.
  if (name !== null) await stage.setSpecifier({ file: stage.lockfile, keys: ['name'] }, name);
}

function lockName(stage: Stage): string | null {
  const file = stage.root.manifests.get('.')?.name
    ? null
    : readTextFile(stage.directory, stage.lockfile, LIMITS.lockBytes);
  return file && stringOf(parseJsonObject(file).name);
}
