import { join } from 'node:path';
import { stringify } from 'ini';
import type { NpmConfig } from './manager.ts';
import type { ManagerCall, Stage } from './resolver.ts';

type Environment = NonNullable<ManagerCall['env']>;

const NETWORK_SETTING =
  /^(?:\/\/.*:(?:_authToken|_auth|_password|username|(?:ca|cert|key)(?:file)?)|(?:@.*:)?registry|proxy|https-proxy|noproxy|ca|cafile|cert|key|strict-ssl)$/;

/** A folder in the stage that is nobody's workspace, for what a manager would keep in the user's home. */
export const PRIVATE_FOLDER = '.apm';

/** The registries, credentials and proxies that apm uses, as an npmrc. Its values are in `env`, so that no token is on disk. */
export function networkNpmrc(config: NpmConfig): { text: string; env: Environment } {
  const env: Environment = {};
  const entries = Object.entries(config)
    .filter(([key, value]) => NETWORK_SETTING.test(key) && value !== null && value !== undefined && value !== '')
    .map(([key, value], index) => {
      const text = key === 'noproxy' ? String(value) : value;
      if (typeof text !== 'string') return [key, text];
      env[`APM_NPMRC_${index}`] = text;
      return [key, `\${APM_NPMRC_${index}}`];
    });
  return { text: stringify(Object.fromEntries(entries)), env };
}

/** Unsets the inherited variables that match: any of a manager's settings can come from one. */
export function withoutVariables(pattern: RegExp): Environment {
  return Object.fromEntries(
    Object.keys(process.env).flatMap((name) => (pattern.test(name) ? [[name, undefined]] : [])),
  );
}

/**
 * Hides a manager's own config file. It only does so if there is one, because version managers' shims use the same
 * folder.
 */
export function hidingUserConfig({ directory }: Stage, isThere: boolean): Environment {
  return isThere ? { XDG_CONFIG_HOME: join(directory, PRIVATE_FOLDER) } : {};
}

export function networkFlags({ offline, registry }: Pick<Stage, 'offline' | 'registry'>): string[] {
  return [...(offline ? ['--offline'] : []), ...(registry === null ? [] : [`--registry=${registry}`])];
}

/** What ends the name of a native package for this machine's C library. */
export function libcSuffix(): string {
  if (process.platform !== 'linux') return '';
  const { header } = process.report.getReport() as { header: { glibcVersionRuntime?: string } };
  return header.glibcVersionRuntime ? '' : '-musl';
}
