import { existsSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import satisfies from 'semver/functions/satisfies.js';
import type { InstalledPackage } from '../../managers/build-rules.ts';
import type { Instance } from '../../managers/lock-graph.ts';
import type { ManagedRoot } from '../../managers/manager.ts';
import { unpack } from '../../registry/package-store.ts';
import type { Registry } from '../../registry/registry.ts';
import { folderEntries } from './installed-tree.ts';

/** How a package's folder differs from another copy: not at all, only by extra files, or in a file that both have. */
export type Edits = 'none' | 'added' | 'changed';

/** What managers and the system add or rename by themselves. */
const NOT_COMPARED = new Set([
  'node_modules',
  '.npmignore',
  '.gitignore',
  '.DS_Store',
  '.ready',
  '.bun-tag',
  '__pycache__',
]);

/** How the package has changed since it was unpacked. Null if its published files can't be fetched. */
export async function editsSincePublishing(
  folder: string,
  published: Pick<Instance, 'name' | 'version'> & Partial<Instance>,
  registry: Registry,
): Promise<Edits | null> {
  if ((published.source ?? 'registry') !== 'registry') return null;
  const unpacked = await unpack(registry, published);
  return unpacked.ok ? editsBetween(unpacked.value, folder) : null;
}

export function editsBetween(original: string, folder: string): Edits {
  let edits: Edits = 'none';
  for (const entry of folderEntries(folder).filter(({ name }) => !NOT_COMPARED.has(name))) {
    const [before, now] = [join(original, entry.name), join(folder, entry.name)];
    let found: Edits = 'none';
    if (!existsSync(before)) found = 'added';
    else if (entry.isDirectory()) found = editsBetween(before, now);
    else if (entry.isFile() && !isSameFile(before, now)) found = 'changed';
    if (found === 'changed') return found;
    if (found === 'added') edits = found;
  }
  return edits;
}

/** No package's name starts with a dot, so such a folder was generated, unless it is a manager's own or a cache. */
export function hasGeneratedFolder(slot: string): boolean {
  return folderEntries(slot).some((entry) => entry.isDirectory() && /^\.(?!bin$|cache$|tmp$|ignored)/.test(entry.name));
}

/** The manager itself edits such a package, with scripts on or off. */
export function isPatchedByManager({ settings }: ManagedRoot, { name, version }: InstalledPackage): boolean {
  return settings.patches.some((patch) => patch.name === name && satisfies(version, patch.range ?? version));
}

/** Compares two files. It ignores a carriage return after a shebang, because managers remove that from commands. */
function isSameFile(left: string, right: string): boolean {
  const [first, second] = [statSync(left, { bigint: true }), statSync(right, { bigint: true })];
  if (first.ino === second.ino && first.dev === second.dev) return true;
  if (!first.isFile() || Math.abs(Number(first.size - second.size)) > 1) return false;
  const [one, other] = [readFileSync(left), readFileSync(right)];
  const tidied = (content: Buffer): string => content.toString('latin1').replace(/^(#![^\n]*)\r\n/, '$1\n');
  return one.equals(other) || tidied(one) === tidied(other);
}
