import { existsSync, readFileSync, statSync } from 'node:fs';
import { dirname, isAbsolute, relative, resolve, sep } from 'node:path';
import { Readable } from 'node:stream';
import { ApmError, codeOf, messageOf } from './errors.ts';
import { LIMITS, formatBytes } from './limits.ts';

export interface TextFile {
  /** How messages name the file. */
  path: string;
  /** Exactly what is on disk, byte-order mark and line endings included. */
  text: string;
}

const utf8 = new TextDecoder('utf-8', { fatal: true, ignoreBOM: true });

/** Reads `path` below `directory`, or gives null where there is no such file. */
export function readTextFile(
  directory: string,
  path: string,
  maxBytes: number = LIMITS.manifestBytes,
): TextFile | null {
  const absolute = resolve(directory, path);
  try {
    const stats = statSync(absolute, { throwIfNoEntry: false });
    if (!stats) return null;
    if (!stats.isFile()) throw new Error('it is not a regular file');
    if (stats.size > maxBytes)
      throw new Error(`its ${formatBytes(stats.size)} exceed the limit of ${formatBytes(maxBytes)}`);
    return { path, text: utf8.decode(readFileSync(absolute)) };
  } catch (cause) {
    if (codeOf(cause) === 'ENOTDIR') return null;
    const notUtf8 = codeOf(cause) === 'ERR_ENCODING_INVALID_ENCODED_DATA';
    throw new ApmError('unreadable-file', `Can't read ${path}: ${notUtf8 ? 'it is not UTF-8' : messageOf(cause)}.`, {
      hint: notUtf8 ? 'Save it as UTF-8.' : 'Check the file, then try again.',
      cause,
    });
  }
}

export function exists(directory: string, path: string): boolean {
  return existsSync(resolve(directory, path));
}

/** Replaces a file in one step, so that a crash leaves the old content or the new. */
export async function writeFileAtomically(path: string, content: string | Uint8Array): Promise<void> {
  const { writeFile } = await import('atomically');
  try {
    // The content goes in as a stream. Given a buffer, the library mistakes a partial write on a full disk for a
    // complete one.
    await writeFile(path, Readable.from([content]), { timeout: 500 });
  } catch (cause) {
    throw new ApmError('unwritable-file', `Can't write ${path}: ${codeOf(cause) ?? messageOf(cause)}.`, {
      hint: 'Check that the folder is writable and that the disk has room.',
      cause,
    });
  }
}

/** The path that reports use: relative, with `/`, and `.` for the directory itself. */
export function portablePath(directory: string, target: string): string {
  return relative(directory, target).split(sep).join('/') || '.';
}

export function isInside(directory: string, target: string): boolean {
  const path = relative(directory, resolve(directory, target));
  return path !== '..' && !path.startsWith(`..${sep}`) && !isAbsolute(path);
}

/** The folder and each one above it, nearest first. */
export function foldersUpFrom(folder: string): string[] {
  return dirname(folder) === folder ? [folder] : [folder, ...foldersUpFrom(dirname(folder))];
}
