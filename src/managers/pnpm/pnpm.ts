import type { Manager } from '../manager.ts';
import { globMembers } from '../members.ts';
import { readPnpmInstalled } from './installed.ts';
import { readPnpmLock } from './lock.ts';
import { readPnpmSettings } from './settings.ts';
import { memberPatterns } from './workspace-file.ts';

export const pnpm: Manager = {
  findMembers,
  readSettings: async (root) => readPnpmSettings(root),
  readLock: async (file, root) => readPnpmLock(file, root),
  readInstalled: async (root, { graph }) => readPnpmInstalled(root, graph),
  loadResolver: async () => (await import('./resolver.ts')).pnpmResolver,
};

/** A `!` pattern applies wherever it is in the list. pnpm ignores `workspaces` in package.json. */
function findMembers(directory: string): Promise<string[]> {
  const patterns = memberPatterns(directory);
  const include = patterns.filter((pattern) => !pattern.startsWith('!'));
  const exclude = patterns.filter((pattern) => pattern.startsWith('!')).map((pattern) => pattern.slice(1));
  return globMembers(directory, include, [...exclude, '**/bower_components/**']);
}
