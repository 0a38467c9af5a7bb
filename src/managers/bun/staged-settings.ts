import { join } from 'node:path';
import { stringify } from 'smol-toml';
import { cacheDirectory } from '../../host/directories.ts';
import {
  PRIVATE_FOLDER,
  hidingUserConfig,
  networkFlags,
  networkNpmrc,
  withoutVariables,
} from '../resolver-environment.ts';
import type { ManagerCall, Stage } from '../resolver.ts';
import { BUNFIG, hasUserBunfig } from './bunfig.ts';
import { SECOND } from './registries.ts';
import { bunSettingsOf } from './settings.ts';

/** Writes the only settings that Bun will see, and gives the call. A security scanner or a path is never among them. */
export function lockOnlyCall(stage: Stage): ManagerCall {
  const { install, linker, linksMembersByRange } = bunSettingsOf(stage.root);
  const { releaseAge } = stage;
  const table = {
    linker,
    linkWorkspacePackages: linksMembersByRange,
    peer: install.peer,
    optional: install.optional,
    minimumReleaseAge: releaseAge && Math.ceil(releaseAge.milliseconds / SECOND),
    minimumReleaseAgeExcludes: releaseAge?.exempt,
  };
  const network = networkNpmrc(stage.registryConfig);
  stage.write(BUNFIG, stringify({ install: table }));
  stage.write('.npmrc', network.text);
  stage.write(`${PRIVATE_FOLDER}/npmrc`, '');
  return {
    args: [
      'install',
      '--lockfile-only',
      '--save-text-lockfile',
      '--ignore-scripts',
      '--no-progress',
      ...networkFlags(stage),
    ],
    env: {
      ...withoutVariables(/^(?:npm_config_|bun_(?!install$))/i),
      ...hidingUserConfig(stage, hasUserBunfig()),
      ...network.env,
      NPM_CONFIG_USERCONFIG: join(stage.directory, PRIVATE_FOLDER, 'npmrc'),
      BUN_INSTALL_CACHE_DIR: cacheDirectory('bun'),
    },
  };
}
