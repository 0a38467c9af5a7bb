import { posix } from 'node:path';
import valid from 'semver/functions/valid.js';
import { ApmError } from '../../host/errors.ts';
import { readTextFile } from '../../host/files.ts';
import { LIMITS } from '../../host/limits.ts';

/** What pnpm noted about its last install. */
export interface InstallRecord {
  managerVersion: string | null;
  linker: string | null;
  /** The lock of what is installed, relative to the root. */
  lockPath: string;
}

/**
 * Reads single fields from .modules.yaml without parsing it. It is YAML or JSON depending on the version, and mostly a
 * long table that is not needed.
 */
export function readInstallRecord(directory: string): InstallRecord | null {
  const text = recordText(directory);
  if (text === null) return null;
  const field = (key: string): string | null =>
    new RegExp(`^(?:${key}|\\s+"${key}"): ["']?(.*?)["']?,?\\r?$`, 'm').exec(text)?.[1] ?? null;
  const store = field('virtualStoreDir') ?? '.pnpm';
  // A store outside the project is shared by many, so the lock stays in the usual place. Windows records a full path.
  const folder = /^(?:\.\.\/\.\.|\.\.\\|\/|\w:)/.test(store) ? '.pnpm' : store;
  return {
    managerVersion: valid(field('packageManager')?.replace('pnpm@', '')),
    linker: field('nodeLinker'),
    lockPath: posix.join('node_modules', folder, 'lock.yaml'),
  };
}

function recordText(directory: string): string | null {
  try {
    return readTextFile(directory, 'node_modules/.modules.yaml', LIMITS.lockBytes)?.text ?? null;
  } catch (error) {
    // A damaged install must not stop the commands that don't need one.
    if (error instanceof ApmError) return null;
    throw error;
  }
}
