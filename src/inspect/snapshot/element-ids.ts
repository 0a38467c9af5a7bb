import { stableId } from '../../host/digest.ts';

// An element's id comes from its place in the project and the lock, so it is the same in every snapshot that has it.

export function workspaceId(path: string): string {
  return `workspace:${path}`;
}

export function dependencyId(workspace: string, name: string): string {
  return `dependency:${workspace}:${name}`;
}

/** The lock's own key may hold an address with credentials, so it is hashed. */
export function packageId(root: string, lockKey: string): string {
  return `package:${stableId(root, lockKey)}`;
}

export function fileId(owner: string, path: string): string {
  return `${owner.replace('package', 'file')}:${path}`;
}

export function exportId(file: string, name: string): string {
  return file.replace(/^file:\w+:/, (start) => `${start.replace('file', 'export')}${encodeURIComponent(name)}:`);
}

/** The package that a package's, a file's or an export's id lies in. */
export function ownerId(id: string): string | null {
  const key = /^(?:package|file|export):(\w+)/.exec(id)?.[1];
  return key === undefined ? null : `package:${key}`;
}

/** The path in a file's or an export's id. */
export function pathIn(id: string): string | null {
  return /^(?:file:\w+|export:\w+:[^:]*):(.+)$/s.exec(id)?.[1] ?? null;
}
