import { exists, readTextFile } from '../../host/files.ts';
import { stringOf } from '../../host/json.ts';
import { LIMITS } from '../../host/limits.ts';
import type { Manifest } from '../manifest.ts';
import type { Mismatch } from '../out-of-step.ts';

export const LOCKFILE = 'yarn.lock';
export const BERRY_RC = '.yarnrc.yml';

type Generation = 'classic' | 'berry';

/** The lock decides, because each generation rewrites the other's without asking. */
export function generationOf(directory: string, pinnedVersion: string | null): Generation {
  const lock = lockTextIn(directory);
  if (lock.trim() !== '') return /^\uFEFF?[ {]*"?__metadata"?:/m.test(lock) ? 'berry' : 'classic';
  if (pinnedVersion !== null) return generationOfRelease(pinnedVersion);
  return exists(directory, BERRY_RC) ? 'berry' : 'classic';
}

export function wrongGeneration(lock: Generation, release: string | null): Mismatch[] {
  if (release === null || generationOfRelease(release) === lock) return [];
  const cause = `it is from ${lock === 'classic' ? 'Yarn 1' : 'Yarn 2 or later'}, and the project uses Yarn ${release}`;
  return [{ file: 'package.json', cause }];
}

function generationOfRelease(version: string): Generation {
  return Number.parseInt(version) >= 2 ? 'berry' : 'classic';
}

export function lockTextIn(directory: string): string {
  return readTextFile(directory, LOCKFILE, LIMITS.lockBytes)?.text ?? '';
}

export function pinnedVersionIn(manifest: Manifest | undefined): string | null {
  return /^yarn@(\d[^+]*)/.exec(stringOf(manifest?.data.packageManager) ?? '')?.[1] ?? null;
}
