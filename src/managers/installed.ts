import { posix } from 'node:path';
import { readTextFile } from '../host/files.ts';
import { type JsonObject, parseJsonObject, stringOf } from '../host/json.ts';
import { counted } from '../host/plain-text.ts';
import { type Instance, type LockGraph, isPeer, targetOf } from './lock-graph.ts';
import type { InstalledState } from './manager.ts';

/** Null where no readable package is in the folder. */
export function manifestInFolder(directory: string, folder: string): JsonObject | null {
  try {
    const file = readTextFile(directory, posix.join(folder, 'package.json'));
    return file && parseJsonObject(file);
  } catch {
    return null;
  }
}

export function versionInFolder(directory: string, folder: string): string | null {
  return stringOf(manifestInFolder(directory, folder)?.version);
}

export function installsOn(machine: { os: string; cpu: string }, { os, cpu }: Pick<Instance, 'os' | 'cpu'>): boolean {
  return allows(os, machine.os) && allows(cpu, machine.cpu);
}

export function installsHere(instance: Instance): boolean {
  return installsOn({ os: process.platform, cpu: process.arch }, instance);
}

/** npm's rule: no negated entry matches, and where there are plain entries, one does. */
function allows(entries: string[], value: string): boolean {
  if (entries.length === 0) return true;
  const plain = entries.filter((entry) => !entry.startsWith('!') && entry !== 'any');
  return !entries.includes(`!${value}`) && (plain.length === 0 || plain.includes(value));
}

/** The folders in which Node looks for `name` from `folder`, nearest first, up to the install root. */
export function lookupFolders(folder: string, name: string): string[] {
  const folders: string[] = [];
  for (let here = folder; here !== '.'; here = posix.dirname(here)) {
    if (here !== 'node_modules' && !here.endsWith('/node_modules')) folders.push(`${here}/node_modules/${name}`);
    // A folder outside the root never reaches the root's packages.
    if (here === '..' || here.endsWith('/..') || here === '/') return folders;
  }
  folders.push(`node_modules/${name}`);
  return folders;
}

/** The version that a workspace would load from node_modules. */
export function installedVersion(directory: string, workspace: string, name: string): string | null {
  for (const folder of lookupFolders(workspace, name)) {
    const version = versionInFolder(directory, folder);
    if (version !== null) return version;
  }
  return null;
}

/** The packages that every full install has: an optional one may be missing, and with it all that only it needs. */
export function requiredPackages(graph: LockGraph): Instance[] {
  const required = new Set<Instance>();
  const edges = [...graph.importers.values()].flat();
  for (const edge of edges) {
    const instance = targetOf(graph, edge);
    if (!instance || edge.kind === 'optional' || isPeer(edge) || required.has(instance)) continue;
    required.add(instance);
    edges.push(...instance.edges);
  }
  return [...required].filter(({ source }) => source !== 'workspace' && source !== 'link');
}

export interface Difference {
  name: string;
  locked: string | null;
  installed: string | null;
}

const DIFFERENCES_NAMED = 5;

export function stateFrom(differences: Difference[]): InstalledState {
  if (differences.length === 0) return { state: 'matches', diagnostics: [] };
  const named = differences
    .slice(0, DIFFERENCES_NAMED)
    .map(({ name, locked, installed }) => `${name} (locked ${locked ?? 'none'}, installed ${installed ?? 'none'})`);
  const rest = differences.length > named.length ? ', and more' : '';
  const message = `What is installed differs from the lock in ${counted(differences.length, 'package')}: ${named.join(', ')}${rest}.`;
  return { state: 'differs', diagnostics: [{ code: 'installed-differs', message }] };
}
