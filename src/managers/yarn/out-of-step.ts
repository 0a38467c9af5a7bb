import type { Diagnostic } from '../../host/diagnostic.schema.ts';
import { type Generation, LOCKFILE, generationOfRelease } from './generation.ts';

const CAUSES_NAMED = 3;

export function outOfStep(causes: string[]): Diagnostic[] {
  if (causes.length === 0) return [];
  const more = causes.length > CAUSES_NAMED ? `; and ${causes.length - CAUSES_NAMED} more` : '';
  const message = `${LOCKFILE} is out of step: ${causes.slice(0, CAUSES_NAMED).join('; ')}${more}. Run \`yarn install\` to mend it.`;
  return [{ code: 'lock-out-of-step', message }];
}

export function wrongGeneration(lock: Generation, pinnedVersion: string | null): string[] {
  if (pinnedVersion === null || generationOfRelease(pinnedVersion) === lock) return [];
  return [
    `package.json names Yarn ${pinnedVersion}, and the lock is from ${lock === 'classic' ? 'Yarn 1' : 'Yarn 2 or later'}`,
  ];
}
