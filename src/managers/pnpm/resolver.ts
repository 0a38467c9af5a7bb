import { join } from 'node:path';
import { dump } from 'js-yaml';
import major from 'semver/functions/major.js';
import { objectOf } from '../../host/json.ts';
import { withExtraDependencies } from '../extra-dependencies.ts';
import type { LockGraph } from '../lock-graph.ts';
import type { SpecifierSite } from '../manager.ts';
import { MarkedPins } from '../marked-pins.ts';
import {
  PRIVATE_FOLDER,
  hidingUserConfig,
  networkFlags,
  networkNpmrc,
  withoutVariables,
} from '../resolver-environment.ts';
import type { DirectMove, InstallOptions, ManagerCall, Moves, Resolver, Stage } from '../resolver.ts';
import { pnpmBuilds } from './builds.ts';
import { neededHooks } from './hooks.ts';
import { LOCKFILE, graphIn, parseLock } from './lock.ts';
import { NO_VERSION_SWITCH, requirement } from './requirement.ts';
import { configOf, otherLockFolder } from './settings.ts';
import { stageSettings } from './staged-settings.ts';
import { missingPeerVersions } from './stale-peers.ts';
import { type Overrides, holdingOverrides, movingOverrides, withoutOverrides } from './temporary-overrides.ts';
import { hasUserConfig } from './user-config.ts';
import { WORKSPACE_FILE } from './workspace-file.ts';

export const pnpmResolver: Resolver = {
  defaultLockfile: LOCKFILE,
  requirement,
  untrustedCode: async (root) =>
    neededHooks(root).map((hook) => `pnpm needs the hooks in ${hook} to make a lock that it will install.`),
  resolve,
  offlineMiss: /ERR_PNPM_NO_OFFLINE_/,
  frozenInstall,
  buildRules: pnpmBuilds,
};

/**
 * The first run locks exact pins, and for a transitive move an override for each parent. It is repeated if it left a
 * new package with an old peer, or moved anything else. Then the pins get their final text and the overrides go, in the
 * lock as well: if the last run had anything to resolve, it could undo the move.
 */
async function resolve(stage: Stage, moves: Moves): Promise<void> {
  const original = stage.read(LOCKFILE);
  const lock = original === null ? {} : parseLock({ path: LOCKFILE, text: original });
  const call = lockOnlyCall(stage);
  const pins = new MarkedPins();

  async function lockWith(overrides: Overrides, specifierOf: (move: DirectMove) => string): Promise<string> {
    stageSettings(stage, { lockSettings: objectOf(lock.settings), overrides });
    for (const move of moves.direct) await stage.setSpecifier(inStage(move.site), specifierOf(move));
    await stage.run(call);
    return stage.read(LOCKFILE) ?? '';
  }
  const pinOf = ({ pinned, after }: DirectMove): string => pins.mark(pinned, after);

  const overrides = movingOverrides(moves, lock, pins);
  let text = await lockWith(overrides, pinOf);
  if (original === null) text = await withOwnVersionLocked(stage, call, text);
  if (moves.direct.length + moves.transitive.length === 0) return;

  const graphNow = (): LockGraph | null => graphIn(parseLock({ path: LOCKFILE, text }), stage.root);
  let graph = graphNow();
  const peers = stage.graph && graph ? missingPeerVersions(stage.graph, graph, moves.transitive) : [];
  const seeded = peers.length > 0 ? await lockWithExtras(stage, call, peers) : null;
  if (seeded !== null) {
    text = await lockWith(overrides, pinOf);
    graph = graphNow();
  }

  const holding = stage.graph && graph ? holdingOverrides(stage.graph, graph, moves, pins) : {};
  if (original !== null && Object.keys(holding).length > 0) {
    stage.write(LOCKFILE, seeded ?? original);
    text = await lockWith(Object.assign(overrides, holding), pinOf);
  }
  stage.write(LOCKFILE, pins.relax(withoutOverrides(text, overrides), asScalar));
  await lockWith({}, ({ after }) => after);
}

/** Locks some extra packages, so that the next run reuses those versions. Null if pnpm can't find them. */
async function lockWithExtras(stage: Stage, call: ManagerCall, specifiers: string[]): Promise<string | null> {
  const path = [...stage.root.manifests.values()].find(({ text }) => text !== '')?.path ?? 'package.json';
  const { status } = await withExtraDependencies(stage, path, specifiers, () => stage.attempt(call));
  return status === 0 ? stage.read(LOCKFILE) : null;
}

/**
 * pnpm 12 also locks the version that `packageManager` pins, unless it is told to ignore the pin. Using the pin is safe
 * if it names the running version, since pnpm then has nothing to switch to. If the registry lacks pnpm, the lock stays
 * as it is.
 */
async function withOwnVersionLocked(stage: Stage, call: ManagerCall, lock: string): Promise<string> {
  const { root, managerVersion } = stage;
  const hasOtherPin = objectOf(root.manifests.get('.')?.data.devEngines).packageManager !== undefined;
  if (major(managerVersion) < 12 || root.pinnedVersion !== managerVersion || hasOtherPin) return lock;
  const { status } = await stage.attempt({ ...call, env: { ...call.env, pnpm_config_pm_on_fail: undefined } });
  if (status !== 0) stage.write(LOCKFILE, lock);
  return stage.read(LOCKFILE) ?? lock;
}

function asScalar(text: string): string {
  return dump(text, { lineWidth: -1 }).trimEnd();
}

/** Settings from included files are merged into the staged workspace file. */
function inStage(site: SpecifierSite): SpecifierSite {
  return site.file.endsWith('.json') ? site : { ...site, file: WORKSPACE_FILE };
}

/** pnpm sees no settings but the staged ones: not the user's, not the machine's, and none from the environment. */
function lockOnlyCall(stage: Stage): ManagerCall {
  const network = networkNpmrc(stage.registryConfig);
  stage.write(`${PRIVATE_FOLDER}/npmrc`, network.text);
  const hooks = stage.trustProject && neededHooks(stage.root).length > 0 ? [] : ['--ignore-pnpmfile'];
  return {
    args: [
      'install',
      '--lockfile-only',
      '--no-frozen-lockfile',
      '--ignore-scripts',
      '--reporter=append-only',
      ...hooks,
      ...networkFlags(stage),
    ],
    env: {
      ...withoutVariables(/^(?:npm_config_|pnpm_config_|pnpm_home$)/i),
      ...hidingUserConfig(stage, hasUserConfig()),
      ...NO_VERSION_SWITCH,
      ...network.env,
      npm_config_userconfig: join(stage.directory, PRIVATE_FOLDER, 'npmrc'),
      npm_config_globalconfig: join(stage.directory, PRIVATE_FOLDER, 'no-npmrc'),
    },
  };
}

function frozenInstall(options: InstallOptions): ManagerCall {
  const { root, managerVersion, runScripts } = options;
  const args = [
    'install',
    '--frozen-lockfile',
    // There is no terminal on which to ask before it rebuilds node_modules.
    '--config.confirm-modules-purge=false',
    ...(runScripts ? [] : ['--ignore-scripts']),
    // pnpm 9 follows NODE_ENV.
    ...(major(managerVersion) <= 9 ? ['--prod=false'] : []),
    ...(otherLockFolder(root, configOf(root)) === null ? [] : [`--lockfile-dir=${root.directory}`]),
    ...networkFlags(options),
  ];
  return { args };
}
