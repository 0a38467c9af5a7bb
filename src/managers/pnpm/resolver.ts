import { join } from 'node:path';
import { dump } from 'js-yaml';
import major from 'semver/functions/major.js';
import { type JsonObject, objectOf, stringOf } from '../../host/json.ts';
import { labelOf } from '../lock-graph.ts';
import type { SpecifierSite } from '../manager.ts';
import { MarkedPins } from '../marked-pins.ts';
import {
  PRIVATE_FOLDER,
  hidingUserConfig,
  networkFlags,
  networkNpmrc,
  withoutVariables,
} from '../resolver-environment.ts';
import type { InstallOptions, ManagerCall, Moves, Resolver, Stage, TransitiveMove } from '../resolver.ts';
import { withoutSuffixes } from './graph.ts';
import { neededHooks } from './hooks.ts';
import { LOCKFILE, parseLock } from './lock.ts';
import { NO_VERSION_SWITCH, requirement } from './requirement.ts';
import { configOf, otherLockFolder } from './settings.ts';
import { stageSettings } from './staged-settings.ts';
import { hasUserConfig } from './user-config.ts';
import { WORKSPACE_FILE } from './workspace-file.ts';

export const pnpmResolver: Resolver = {
  defaultLockfile: LOCKFILE,
  requirement,
  untrustedCode: async (root) =>
    neededHooks(root).map((hook) => `pnpm needs the hooks in ${hook} to make a lock that it will install.`),
  resolve,
  frozenInstall,
  rebuildCommand: ({ root }) => `pnpm rebuild${root.manifests.size > 1 ? ' --recursive' : ''}`,
};

/**
 * The first run locks exact pins, and for a transitive move an override for each parent. Then the pins get their final
 * text and the overrides go, in the lock as well: if the second run had anything to resolve, it could undo the move.
 */
async function resolve(stage: Stage, { direct, transitive }: Moves): Promise<void> {
  const text = stage.read(LOCKFILE);
  const lock = text === null ? {} : parseLock({ path: LOCKFILE, text });
  const lockSettings = objectOf(lock.settings);
  const call = lockOnlyCall(stage);
  const pins = new MarkedPins();
  const overrides = overridesFor(transitive, lock, pins);

  stageSettings(stage, { lockSettings, overrides });
  for (const { site, pinned, after } of direct) await stage.setSpecifier(inStage(site), pins.mark(pinned, after));
  await stage.run(call);
  if (direct.length + transitive.length === 0) return;

  stageSettings(stage, { lockSettings, overrides: {} });
  for (const { site, after } of direct) await stage.setSpecifier(inStage(site), after);
  const withoutOurs = withoutOverrides(stage.read(LOCKFILE) ?? '', Object.values(overrides));
  stage.write(
    LOCKFILE,
    pins.relax(withoutOurs, (final) => dump(final, { lineWidth: -1 }).trimEnd()),
  );
  await stage.run(call);
}

/** The staged workspace file holds what the project's includes. */
function inStage(site: SpecifierSite): SpecifierSite {
  return site.file.endsWith('.json') ? site : { ...site, file: WORKSPACE_FILE };
}

/** An override also replaces its parent's peer range in the lock, so that range is the pin's final text. */
function overridesFor(moves: TransitiveMove[], lock: JsonObject, pins: MarkedPins): Record<string, string> {
  const entries = moves.flatMap(({ packageName, version, parents }) =>
    parents.map(({ parent, name, range }) => {
      const { peerDependencies } = objectOf(objectOf(lock.packages)[withoutSuffixes(parent.id)]);
      const exact = name === packageName ? version : `npm:${packageName}@${version}`;
      const selector = `${parent.source === 'registry' ? labelOf(parent) : parent.name}>${name}`;
      return [selector, pins.mark(exact, stringOf(objectOf(peerDependencies)[name]) ?? range)];
    }),
  );
  return Object.fromEntries(entries);
}

function withoutOverrides(lock: string, pins: string[]): string {
  return lock.replace(/^overrides:\n((?: .*\n)+)\n?/m, (section, body: string) => {
    const kept = body.split(/(?<=\n)/).filter((line) => !pins.some((pin) => line.endsWith(` ${pin}\n`)));
    return kept.length === 0 ? '' : section.replace(body, () => kept.join(''));
  });
}

/** pnpm sees no settings but the staged ones: not the user's, not the machine's, and none from the environment. */
function lockOnlyCall(stage: Stage): ManagerCall {
  const network = networkNpmrc(stage.registryConfig);
  stage.write(`${PRIVATE_FOLDER}/npmrc`, network.text);
  const hooks = stage.trustProject ? [] : ['--ignore-pnpmfile'];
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
