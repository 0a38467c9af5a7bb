import major from 'semver/functions/major.js';
import { groupBy, sortedBy } from '../../host/collections.ts';
import { parseJsonObject, stringOf } from '../../host/json.ts';
import { readTextFile } from '../../host/files.ts';
import { LIMITS } from '../../host/limits.ts';
import type { RunResult } from '../../host/processes.ts';
import type { Lock, ManagedRoot } from '../manager.ts';
import type { ManagerCall, Moves, ProgramRequirement, Resolver, Stage, TransitiveMove } from '../resolver.ts';
import { networkFlags } from '../resolver-environment.ts';
import { ageFlags, refusedExempt } from './age-limit.ts';
import { neededExtension, stageExtension } from './extension.ts';
import { npmBuilds } from './builds.ts';
import { overrideParents, pinDeclarations, withManifestsRestored } from './holds.ts';
import { ignoredShrinkwrap } from './lock.ts';
import { lockOnlyCall, stageNpmrc } from './settings.ts';

export const npmResolver: Resolver = {
  defaultLockfile: 'package-lock.json',
  requirement,
  untrustedCode: async (root) => {
    const file = neededExtension(root);
    return file === null ? [] : [`${file} rewrites the manifests of packages as npm resolves them.`];
  },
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
  buildRules: npmBuilds,
};

function requirement({ pinnedVersion }: ManagedRoot, lock: Lock | null): ProgramRequirement {
  // An older npm would drop the patches and extensions of format 4. Overrides, for a transitive move, came with 8.3.
  const [oldest, usual] = lock?.version === '4' ? ['12', '12.x'] : ['8.3', '11.x'];
  return {
    command: 'npm',
    accepts: pinnedVersion ? `${major(pinnedVersion)}.x` : `>=${oldest}`,
    preferred: pinnedVersion ?? usual,
    env: {},
    distribution: { packageName: 'npm', entry: 'bin/npm-cli.js', native: false },
  };
}

/**
 * Locks exact versions first and then restores the ranges, because a range alone would overshoot the target. The pinned
 * runs use `--force`, because npm checks a joint move against the old lock's peers and refuses valid ones. The last run
 * does not, so it shows what `npm ci` will say.
 */
async function resolve(stage: Stage, { direct, transitive }: Moves): Promise<void> {
  const ignored = ignoredShrinkwrap(stage.root, stage.managerVersion);
  if (ignored) stage.fail(ignored.message, 'unsupported-lock');
  stageNpmrc(stage);
  const extension = await stageExtension(stage);
  const name = lockName(stage);
  let age = stage.releaseAge ? ageFlags(stage, stage.releaseAge.milliseconds) : [];
  const call = (...command: string[]): ManagerCall => lockOnlyCall(stage, command, [...extension, ...age]);
  async function forced(...command: string[]): Promise<RunResult> {
    if (stage.releaseAge?.exempt.length) {
      const limited = await stage.attempt(call(...command, '--force'));
      if (limited.status === 0) return limited;
      // Retry without the age limit. The plan then reports any other version that is too young.
      if (refusedExempt(stage, limited)) age = ageFlags(stage, 0);
    }
    return stage.run(call(...command, '--force'));
  }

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
    const plain = await stage.attempt(call('install', ...(hasRun ? ['--prefer-offline'] : [])));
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
