import { readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { cacheDirectory } from '../../host/directories.ts';
import { isInside } from '../../host/files.ts';
import { realPathOf } from './installed-folders.ts';
import { fileDigestOf } from './measure.ts';
import type { FileEntry, Package } from './snapshot.schema.ts';

type Home = NonNullable<Package['home']>;

/** The real folder that a home's path is relative to. */
export function baseOf(projectDirectory: string, home: Home): string {
  return home.in === 'project' ? projectDirectory : (realPathOf(cacheDirectory()) ?? cacheDirectory());
}

/** Null where it is gone, or leads out of the project or the cache, as a path in an edited snapshot could. */
export function pathInHome(projectDirectory: string, home: Home, path: string): string | null {
  const base = baseOf(projectDirectory, home);
  const real = realPathOf(join(base, home.path, path));
  return real !== null && isInside(base, real) ? real : null;
}

/** A file's text, only if it is still exactly what the snapshot recorded. */
export function recordedText(projectDirectory: string, { home }: Package, entry: FileEntry): string | null {
  const [path, bytes, , digest] = entry;
  const real = home && pathInHome(projectDirectory, home, path);
  const stats = real === null ? null : statSync(real);
  if (real === null || !stats?.isFile() || stats.size !== bytes) return null;
  const content = readFileSync(real);
  return fileDigestOf(content) === digest ? content.toString('utf8') : null;
}
