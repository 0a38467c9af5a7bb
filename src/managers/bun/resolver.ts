import major from 'semver/functions/major.js';
import { type JsonObject, objectOf } from '../../host/json.ts';
import { namesToFollow } from '../followers.ts';
import type { Lock, ManagedRoot } from '../manager.ts';
import { MarkedPins } from '../marked-pins.ts';
import { libcSuffix, networkFlags } from '../resolver-environment.ts';
import type { Moves, ProgramRequirement, Resolver, Stage, TransitiveMove } from '../resolver.ts';
import { bunBuilds } from './builds.ts';
import { chooserFor, scaffoldName } from './choices.ts';
import { graft } from './graft.ts';
import { LOCKFILE, parseLock } from './lock.ts';
import { lockOnlyCall } from './staged-settings.ts';
import { treeOf, workspaceDetails } from './tree.ts';

export const bunResolver: Resolver = {
  defaultLockfile: LOCKFILE,
  requirement,
  // Bun's one hook is the security scanner, and a lock does not depend on it.
  untrustedCode: async () => [],
  resolve,
  offlineMiss: /--offline: /,
  frozenInstall: (options) => ({
    args: [
      'install',
      '--frozen-lockfile',
      '--no-progress',
      ...(options.runScripts ? [] : ['--ignore-scripts']),
      ...networkFlags(options),
    ],
  }),
  buildRules: bunBuilds,
};

function requirement(root: ManagedRoot, lock: Lock | null): ProgramRequirement {
  const { pinnedVersion, settings } = root;
  // The text lock came with 1.2 and its later formats with 1.4. Catalogs came with 1.2.14.
  const lowest = Number(lock?.version) >= 2 ? '1.4' : settings.catalogs.length > 0 ? '1.2.14' : '1.2';
  const accepts = pinnedVersion && major(pinnedVersion) > 1 ? `${major(pinnedVersion)}.x` : `^${lowest}`;
  const isWindows = process.platform === 'win32';
  const platform = `${isWindows ? 'windows' : process.platform}-${process.arch === 'arm64' ? 'aarch64' : process.arch}`;
  return {
    command: 'bun',
    accepts,
    preferred: pinnedVersion ?? accepts,
    env: {},
    distribution: {
      packageName: `@oven/bun-${platform}${libcSuffix()}`,
      entry: isWindows ? 'bin/bun.exe' : 'bin/bun',
      native: true,
    },
  };
}

/**
 * The first run locks exact pins, and each transitive target as an extra dependency of the root. Overrides would not
 * do: most releases of Bun can't limit one to a parent, and those that can then change the lock's format. The lock is
 * then edited to what is wanted, and the second run checks it, hoists it and writes it in Bun's own form.
 */
async function resolve(stage: Stage, moves: Moves): Promise<void> {
  const { direct, transitive } = moves;
  if (stage.offline) await requireOfflineFlag(stage);
  const call = lockOnlyCall(stage);
  const original = stage.read(LOCKFILE);
  const before = original === null ? {} : parseLock({ path: LOCKFILE, text: original });
  const manifest = stage.read('package.json') ?? '';
  const pins = new MarkedPins();

  stage.write('package.json', withScaffolds(stage.root.manifests.get('.')?.data ?? {}, transitive));
  for (const { site, pinned, after } of direct) await stage.setSpecifier(site, pins.mark(pinned, after));
  // Older releases trust cached metadata that lacks the target.
  if ((await stage.attempt(call)).status !== 0)
    await stage.run({ ...call, args: [...call.args, ...(stage.offline ? [] : ['--no-cache'])] });
  const pinned = stage.read(LOCKFILE);
  if (pinned === null || direct.length + transitive.length === 0) return;

  stage.write('package.json', manifest);
  for (const { site, after } of direct) await stage.setSpecifier(site, after);
  const lock = parseLock({ path: LOCKFILE, text: pins.relax(pinned, JSON.stringify) });
  const choose = chooserFor(moves, namesToFollow(stage.graph, direct), before, lock);
  for (const move of transitive) delete objectOf(workspaceDetails(lock, '.').dependencies)[scaffoldName(move)];
  stage.write(LOCKFILE, JSON.stringify({ ...lock, packages: graft(lock, choose, stage.fail) }));
  await stage.run(call);
  if (original !== null) stage.write(LOCKFILE, inManner(before, stage.read(LOCKFILE) ?? ''));
}

function withScaffolds(manifest: JsonObject, moves: TransitiveMove[]): string {
  const scaffolds = moves.map((move) => [scaffoldName(move), `npm:${move.packageName}@${move.version}`]);
  return JSON.stringify({
    ...manifest,
    dependencies: { ...objectOf(manifest.dependencies), ...Object.fromEntries(scaffolds) },
  });
}

/** Bun ignores flags that it doesn't know, so an old one would go online. */
async function requireOfflineFlag(stage: Stage): Promise<void> {
  const { stdout, stderr } = await stage.attempt({ args: ['install', '--help'] });
  if (`${stdout}${stderr}`.includes(' --offline')) return;
  stage.fail(`Bun ${stage.managerVersion} has no offline mode. Plan without --offline, or upgrade Bun.`);
}

/** Undoes Bun's unrelated changes: a new `configVersion`, and registry addresses on packages that had none. */
function inManner(before: JsonObject, text: string): string {
  const bare = new Set([...treeOf(before).values()].filter(([, address]) => address === '').map(([label]) => label));
  const kept = text.replace(/(?<=: \[)"([^"]+)", "[^"]+"/g, (start, label: string) =>
    bare.has(label) ? `"${label}", ""` : start,
  );
  return before.configVersion === undefined ? kept.replace(/^ +"configVersion": 0,\n/m, '') : kept;
}
