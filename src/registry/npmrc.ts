import { tmpdir } from 'node:os';
import { dirname } from 'node:path';
import { ApmError, messageOf } from '../host/errors.ts';
import { withoutCredentials } from '../host/plain-text.ts';
import type { NpmConfig } from '../managers/manager.ts';

/**
 * npm's settings as npm layers them: the environment, then the project's, the user's and the global npmrc, then the
 * defaults. With no directory, the project's layer is left out.
 */
export async function readNpmrc(directory: string | null): Promise<NpmConfig> {
  // Loaded lazily, so that the interactive session can show its first rows sooner.
  const { Config, npmSettings } = await import('./npm-config-library.ts');
  const config = new Config({
    ...npmSettings,
    // Where npm would look for its built-in npmrc. apm has none.
    npmPath: dirname(process.execPath),
    // Loading writes to the environment that it is given.
    env: { ...process.env },
    argv: ['node', 'npm', directory === null ? '--global' : '--workspaces=false'],
    cwd: directory ?? tmpdir(),
    warn: false,
  });
  try {
    await config.load();
  } catch (cause) {
    throw new ApmError('unreadable-npmrc', `Can't read npm's settings: ${withoutCredentials(messageOf(cause))}.`, {
      hint: 'Check the .npmrc files with `npm config list`.',
    });
  }
  const settings = Object.assign({}, ...config.list.toReversed()) as NpmConfig;
  // apm's default timeout is shorter than npm's. One that the user has set is kept.
  return config.isDefault('fetch-timeout') ? { ...settings, 'fetch-timeout': undefined } : settings;
}

/** The address of the registry that serves a package, ending in `/`. */
export function registryOf(config: NpmConfig, name: string): string {
  const scoped = name.startsWith('@') ? config[`${name.slice(0, name.indexOf('/'))}:registry`] : undefined;
  return String(scoped || config.registry).replace(/\/*$/, '/');
}

/** Every credential in the settings, so that messages can be cleared of them. */
export function secretsIn(config: NpmConfig): string[] {
  return Object.entries(config).flatMap(([key, value]) =>
    /(?:^|:)_(?:authToken|auth|password)$/.test(key) && typeof value === 'string' && value.length >= 4 ? [value] : [],
  );
}
