import { vi } from 'vitest';
import { plan, status } from '../../src/index.ts';
import { readInventory } from '../../src/inventory/inventory.ts';
import { readInstallRoot } from '../../src/project/install-root.ts';
import { lockedFiles, registryFiles } from './locked-project.ts';
import { type TestManager, pathWith } from './managers.ts';
import { type Files, makeProject } from './project.ts';
import { type Packages, startRegistry } from './registry.ts';

/** Files that the real manager has locked against `old`, and their registry, which now has `newer` too. */
export async function lockedAgainst(manager: TestManager, old: Packages, files: Files, newer: Packages = {}) {
  const registry = await startRegistry(old);
  const locked = await lockedFiles(manager, { ...registryFiles(manager, registry), ...files });
  registry.publish(newer);
  return { registry, files: locked };
}

/** Plans through the library, with this manager on PATH. */
export function planWith(manager: TestManager, cwd: string, selections: string[], options = {}) {
  vi.stubEnv('PATH', pathWith(manager));
  return plan({ cwd, selections, ...options });
}

export const lockIn = ({ files }) => files.find(({ role }) => role === 'lock').content;

export const changesIn = ({ changes, blockers }) => [
  ...blockers.map(({ code, message }) => `${code}: ${message}`),
  ...changes.map(({ name, from, to }) => `${name} ${from} > ${to}`),
];

/** The root's inventory, read without a registry. */
export async function inventoryOf(files: Files) {
  return readInventory(await readInstallRoot(makeProject(files), '.'));
}

export async function rootStatus(cwd: string) {
  return (await status({ cwd })).roots[0];
}

/** The files with one piece of text replaced in one of them. */
export function edited(files: Files, path: string, from: string | RegExp, to: string) {
  const text = String(files[path]).replace(from, to);
  if (text === files[path]) throw new Error(`${path} has no ${from}`);
  return { ...files, [path]: text };
}

/** Every edge of a graph, as `owner > name (kind) = id`. */
export function edgesIn({ importers, instances }) {
  const owners = [...importers, ...[...instances].map(([id, { edges }]) => [id, edges])];
  return owners.flatMap(([owner, edges]) => edges.map(({ name, kind, to }) => `${owner} > ${name} (${kind}) = ${to}`));
}
