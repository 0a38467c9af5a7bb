import type { Manager, ManagerName } from './manager.ts';

interface KnownManager {
  /** Its locks, in the order in which it prefers them. */
  lockfiles: string[];
  /** Files that show it is in use where there is no lock. */
  markers: string[];
  load(): Promise<Manager>;
}

export const MANAGERS: Record<ManagerName, KnownManager> = {
  npm: {
    lockfiles: ['npm-shrinkwrap.json', 'package-lock.json'],
    markers: [],
    load: async () => (await import('./npm/npm.ts')).npm,
  },
  pnpm: {
    lockfiles: ['pnpm-lock.yaml'],
    markers: ['pnpm-workspace.yaml'],
    load: async () => (await import('./pnpm/pnpm.ts')).pnpm,
  },
  yarn: {
    lockfiles: ['yarn.lock'],
    markers: ['.yarnrc.yml'],
    load: async () => (await import('./yarn/yarn.ts')).yarn,
  },
  bun: {
    lockfiles: ['bun.lock', 'bun.lockb'],
    markers: ['bunfig.toml'],
    load: async () => (await import('./bun/bun.ts')).bun,
  },
};

export const MANAGER_NAMES = Object.keys(MANAGERS) as ManagerName[];

export const LOCKFILES = Object.values(MANAGERS).flatMap(({ lockfiles }) => lockfiles);

/** Reads and plans a project in which nothing names a manager. */
export const DEFAULT_MANAGER: ManagerName = 'npm';

/** The files that make a folder a root. A pnpm workspace needs no manifest of its own. */
export const ROOT_FILES = ['package.json', 'pnpm-workspace.yaml'];

/** The files in which a manager is told which registries to ask, and with what credentials. */
export const REGISTRY_FILES = ['.npmrc', '.yarnrc', '.yarnrc.yml', 'bunfig.toml', 'pnpm-workspace.yaml'];

/** Bun and Yarn fill their settings from `.env` files, and a file system may ignore the case of a name. */
export function maySetRegistry(name: string): boolean {
  return REGISTRY_FILES.includes(name.toLowerCase()) || /^\.env(?:\.(?:yarn|production|local))*$/i.test(name);
}

/** A binary lock is recognised by its name, and never read. */
export function isBinaryLock(lockfile: string): boolean {
  return lockfile === 'bun.lockb';
}
