import {
  closeSync,
  fchmodSync,
  fchownSync,
  fsyncSync,
  mkdirSync,
  openSync,
  rmdirSync,
  renameSync,
  rmSync,
  statSync,
  writeFileSync,
} from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { ApmError, attempt, codeOf, messageOf } from '../host/errors.ts';

export interface Replacement {
  /** Absolute. */
  path: string;
  /** Null removes the file. */
  text: string | null;
}

/**
 * Replaces files in their order, each in one step. All the new text is on the disk before the first file changes, so a
 * full disk changes none. A file keeps its permissions, and a new one gets `mode`.
 */
export function replaceFiles(replacements: Replacement[], mode: number = 0o666): void {
  const forEachFile = (act: (replacement: Replacement) => void): void => {
    for (const replacement of replacements) {
      try {
        act(replacement);
      } catch (cause) {
        for (const { path } of replacements) attempt(() => removeDraft(path));
        throw unwritable(replacement.path, cause);
      }
    }
  };
  forEachFile(({ path, text }) => text !== null && writeDraft(path, text, mode));
  forEachFile(({ path, text }) => (text === null ? remove(path) : renameSync(draftOf(path), path)));
  // A rename outlasts a power cut only once its folder is flushed. Windows can't flush a folder.
  for (const folder of new Set(replacements.map(({ path }) => dirname(path))))
    attempt(() => withOpenFile(openSync(folder, 'r'), fsyncSync));
}

/** A draft has a fixed name, so that it can be found and removed after a process was killed. */
export function removeDraft(path: string): void {
  rmSync(draftOf(path), { force: true });
}

export function unwritable(path: string, cause: unknown): ApmError {
  const reason = codeOf(cause) === 'ENOSPC' ? 'the disk is full' : (codeOf(cause) ?? messageOf(cause));
  return new ApmError('unwritable-file', `Can't write ${path}: ${reason}.`, {
    hint: 'Check that the folder is writable and that the disk has room.',
    exitStatus: 1,
    cause,
  });
}

/** Removes a file, and any folders that become empty. */
function remove(path: string): void {
  rmSync(path, { force: true });
  attempt(() => {
    for (let folder = dirname(path); ; folder = dirname(folder)) rmdirSync(folder);
  });
}

function draftOf(path: string): string {
  return join(dirname(path), `.${basename(path)}.apm-draft`);
}

function writeDraft(path: string, text: string, mode: number): void {
  const old = statSync(path, { throwIfNoEntry: false });
  if (!old) mkdirSync(dirname(path), { recursive: true });
  removeDraft(path);
  // An exclusive open never follows a symbolic link.
  withOpenFile(openSync(draftOf(path), 'wx', old?.mode ?? mode), (descriptor) => {
    writeFileSync(descriptor, text);
    // Only root may give a file away, and some file systems have no permissions.
    if (old) attempt(() => fchownSync(descriptor, old.uid, old.gid));
    if (old) attempt(() => fchmodSync(descriptor, old.mode));
    fsyncSync(descriptor);
  });
}

function withOpenFile(descriptor: number, use: (descriptor: number) => void): void {
  try {
    use(descriptor);
  } finally {
    closeSync(descriptor);
  }
}
