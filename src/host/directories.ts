import { join, resolve } from 'node:path';
import envPaths from 'env-paths';

const platformFolders = (): ReturnType<typeof envPaths> => envPaths('apm-planner', { suffix: '' });

/** Holds only what can be fetched or computed again. It is a folder of its own, so that clearing it is always safe. */
export function cacheDirectory(...parts: string[]): string {
  return join(resolve(process.env.APM_CACHE_DIR || platformFolders().cache), 'apm-store', ...parts);
}

/** Holds what must outlive the cache, such as preferences. */
export function configDirectory(...parts: string[]): string {
  return join(resolve(process.env.APM_CONFIG_DIR || platformFolders().config), ...parts);
}
