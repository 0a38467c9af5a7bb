import { markUsed } from '../host/cache-size.ts';
import { sha256Hex } from '../host/digest.ts';
import { cacheDirectory } from '../host/directories.ts';

/** The name under which the cache keeps a package's content. */
export function keyOfIntegrity(integrity: string): string {
  return sha256Hex(integrity).slice(0, 32);
}

export function packageFolder(integrity: string): string {
  return cacheDirectory('packages', keyOfIntegrity(integrity));
}

/** The package's folder where the cache already has it. It now counts as just used. */
export function storedFolder(integrity: string): string | null {
  const folder = packageFolder(integrity);
  return markUsed(folder) ? folder : null;
}
