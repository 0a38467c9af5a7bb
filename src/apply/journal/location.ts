import { existsSync } from 'node:fs';
import { sha256Hex } from '../../host/digest.ts';
import { configDirectory } from '../../host/directories.ts';

/**
 * A journal's state is part of its file name. A rename then changes it in one step, even on a full disk. A project has
 * at most one finished journal, and one that is `applying` or `undoing`.
 */
export type JournalState = 'applying' | 'applied' | 'undoing';

export function journalPath(directory: string, state: JournalState): string {
  const name = `${keyOf(directory)}.${state}.json`;
  return state === 'applied' ? configDirectory('journals', name) : configDirectory('journals', 'unfinished', name);
}

export function unfinishedState(directory: string): 'applying' | 'undoing' | undefined {
  return (['applying', 'undoing'] as const).find((state) => existsSync(journalPath(directory, state)));
}

export function appliedPlanPath(directory: string): string {
  return configDirectory('plans', `${keyOf(directory)}.json`);
}

export function lockFolder(directory: string): string {
  return configDirectory('journals', 'locks', keyOf(directory));
}

/** The folder for copies of other people's changes that apm had to overwrite. */
export function displacedFolder(directory: string): string {
  return configDirectory('journals', 'displaced', keyOf(directory));
}

/** What is known of the builds in an install root. */
export function buildNotesPath(rootDirectory: string): string {
  return configDirectory('builds', `${keyOf(rootDirectory)}.json`);
}

export function keptInstallPath(rootDirectory: string): string {
  return configDirectory('builds', `${keyOf(rootDirectory)}.kept.json`);
}

function keyOf(directory: string): string {
  return sha256Hex(directory).slice(0, 32);
}
