import { resolve } from 'node:path';
import { exists, readTextFile } from '../../host/files.ts';
import { objectOf } from '../../host/json.ts';
import { LIMITS } from '../../host/limits.ts';
import type { ManagedRoot } from '../manager.ts';
import { valueOf } from './config.ts';
import { configOf, pnpmfilesOf } from './settings.ts';

/** pnpm automatically loads the hooks of a config dependency with such a name. */
const PLUGIN = /^(?:@pnpm\/plugin-|(?:@[^/]+\/)?pnpm-plugin-)/;

/**
 * The project's hook files, if a valid lock needs them. A lock that was made with hooks records their checksum, and a
 * frozen install refuses one made without them.
 */
export function neededHooks(root: ManagedRoot): string[] {
  const config = configOf(root);
  const lock = root.lockfile && readTextFile(root.directory, root.lockfile, LIMITS.lockBytes);
  const areUsed = lock ? /^pnpmfileChecksum:/m.test(lock.text) : valueOf(config, 'ignorePnpmfile') !== true;
  if (!areUsed) return [];
  const files = pnpmfilesOf(config).filter((file) => exists(root.directory, file));
  const plugins = Object.keys(objectOf(valueOf(config, 'configDependencies'))).filter((name) => PLUGIN.test(name));
  return [...files, ...plugins.map((name) => `the config dependency ${name}`)];
}

/** A trusted pnpmfile runs where it is, so that it finds what it imports. Its checksum does not depend on its place. */
export function pnpmfileSetting(root: ManagedRoot): string | string[] | undefined {
  const config = configOf(root);
  const files = pnpmfilesOf(config)
    .map((file) => resolve(root.directory, file))
    .filter((file) => exists(root.directory, file));
  return Array.isArray(valueOf(config, 'pnpmfile')) ? files : files[0];
}
