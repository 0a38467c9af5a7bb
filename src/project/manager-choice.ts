import valid from 'semver/functions/valid.js';
import type { Diagnostic } from '../host/diagnostic.schema.ts';
import { exists } from '../host/files.ts';
import { stringOf } from '../host/json.ts';
import { MANAGERS, MANAGER_NAMES } from '../managers/known-managers.ts';
import type { ManagerName } from '../managers/manager.ts';
import type { Manifest } from '../managers/manifest.ts';
import { splitDescriptor } from '../managers/specifier.ts';

export interface ManagerChoice {
  /** Null where nothing says which, or where the evidence conflicts. */
  name: ManagerName | null;
  lockfile: string | null;
  pinnedVersion: string | null;
  /** Why no manager can be chosen. */
  conflict: Diagnostic | null;
  /** A manager that apm doesn't know. */
  unsupported: Diagnostic | null;
  diagnostics: Diagnostic[];
}

export function locksIn(directory: string): { name: ManagerName; lockfile: string }[] {
  return MANAGER_NAMES.flatMap((name) =>
    MANAGERS[name].lockfiles.filter((lockfile) => exists(directory, lockfile)).map((lockfile) => ({ name, lockfile })),
  );
}

/** `packageManager` decides. Without it the lock does, and without a lock the manager's own config file. */
export function chooseManager(directory: string, manifest: Manifest): ManagerChoice {
  const locks = locksIn(directory);
  const none = { name: null, lockfile: null, pinnedVersion: null, conflict: null, unsupported: null, diagnostics: [] };
  const declared = stringOf(manifest.data.packageManager);
  const pin = declared ? splitDescriptor(declared.replace(/^[\^~]/, '')) : null;

  if (pin && !MANAGER_NAMES.some((name) => name === pin.name)) {
    const message = `"packageManager" names ${pin.name}. apm plans with ${MANAGER_NAMES.join(', ')}.`;
    return { ...none, unsupported: { code: 'unknown-manager', message } };
  }
  if (!pin && new Set(locks.map(({ name }) => name)).size > 1) {
    const files = locks.map(({ lockfile }) => lockfile).join(' and ');
    const message = `${files} belong to different package managers. Set "packageManager" in package.json, or delete the lock that is not in use.`;
    return { ...none, conflict: { code: 'conflicting-locks', message } };
  }

  const marked = MANAGER_NAMES.find((name) => MANAGERS[name].markers.some((marker) => exists(directory, marker)));
  const name = (pin?.name as ManagerName | undefined) ?? locks[0]?.name ?? marked ?? null;
  const lockfile = locks.find((lock) => lock.name === name)?.lockfile ?? null;
  const diagnostics = locks
    .filter((lock) => lock.lockfile !== lockfile)
    .map((lock) => ({
      code: 'ignored-lock',
      message: `${lock.lockfile} is ignored, because ${lock.name === name ? `${lockfile} comes first` : `"packageManager" names ${name}`}.`,
    }));
  return { ...none, name, lockfile, pinnedVersion: valid(pin?.rest?.replace(/\+.*/, '')), diagnostics };
}
