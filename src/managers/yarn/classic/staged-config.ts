import { stringify } from 'ini';
import type { Stage } from '../../resolver.ts';
import { isScopeRegistry, settingsWhere } from '../npm-config.ts';
import { CLASSIC_RC, isConnectionSetting, readClassicRc } from './rc.ts';
import { printClassic } from './syntax.ts';

/** The project's settings that shape the lock. The others name folders, programs and scripts. */
const LOCK_SETTINGS = new Set([
  // It decides which of the public registry's two hosts goes into the lock.
  'registry',
  'network-timeout',
  'unsafe-disable-integrity-migration',
  'yarn-enable-lockfile-versions',
  'yarn-link-file-dependencies',
]);

/** Flags in the user's own rc that would keep Yarn from writing the lock. */
const LOCK_FLAGS = ['frozen-lockfile', 'pure-lockfile', 'no-lockfile'].flatMap((flag) => [
  `--${flag}`,
  `--install.${flag}`,
]);

/** Writes the settings that apm itself used, so that Yarn asks the same registries in the same way. */
export function stageClassicConfig(stage: Stage): void {
  const { root, registryConfig } = stage;
  const npmrc = settingsWhere(
    registryConfig,
    (key) => key === 'registry' || isScopeRegistry(key) || key.startsWith('//'),
  );
  // Without it, Yarn sends credentials only for scoped names.
  stage.write('.npmrc', stringify({ ...npmrc, 'always-auth': true }));

  const { ca, ...connection } = settingsWhere(registryConfig, isConnectionSetting);
  const settings = {
    ...settingsWhere(readClassicRc(root.directory), (key) => LOCK_SETTINGS.has(key)),
    ...connection,
    ...(ca === undefined ? {} : { ca: [ca].flat().join('\n') }),
    ...Object.fromEntries(LOCK_FLAGS.map((flag) => [flag, false])),
  };
  stage.write(CLASSIC_RC, printClassic(settings));
}
