import type { Manager } from '../manager.ts';
import type { Manifest } from '../manifest.ts';
import { generationOf, pinnedVersionIn } from './generation.ts';

/** Yarn Classic and Yarn Berry share a command and a lock's name, and little else. */
export const yarn: Manager = {
  findMembers: async (directory, manifest) => (await readerOf(directory, manifest)).findMembers(directory, manifest),
  readSettings: async (root) => (await readerOf(root.directory, root.manifests.get('.'))).readSettings(root),
  readLock: async (file, root) => (await readerOf(root.directory, root.manifests.get('.'))).readLock(file, root),
  readInstalled: async (root, lock) =>
    (await readerOf(root.directory, root.manifests.get('.'))).readInstalled(root, lock),
  loadResolver: async () => (await import('./resolver.ts')).yarnResolver,
};

/** Each generation has its own parser, which the other's projects should not have to load. */
async function readerOf(directory: string, manifest: Manifest | undefined): Promise<Omit<Manager, 'loadResolver'>> {
  return generationOf(directory, pinnedVersionIn(manifest)) === 'berry'
    ? (await import('./berry/berry.ts')).berry
    : (await import('./classic/classic.ts')).classic;
}
