import { readFileSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { portablePath } from '../host/files.ts';
import { gitFoldersOf, repositoryAround } from './repository.ts';

// The layout of an entry, from gitformat-index.
const HEADER_BYTES = 12;
const STAT_BYTES = 40;
const HAS_MORE_FLAGS = 0x4000;

/** The paths below a folder that git tracks, from that folder. The index is read as data, so git runs nothing. */
export function trackedFiles(directory: string): string[] {
  const top = repositoryAround(directory);
  if (top === null) return [];
  const prefix = top === directory ? '' : `${portablePath(top, directory)}/`;
  try {
    const { own: folder, common } = gitFoldersOf(top);
    const hashBytes = /objectformat\s*=\s*sha256/i.test(readFileSync(join(common, 'config'), 'utf8')) ? 32 : 20;
    const index = readFileSync(join(folder, 'index'));
    // A split index holds only what has changed since the shared one that it names.
    const shared = readdirSync(folder)
      .filter((name) => name.startsWith('sharedindex.') && index.includes(name.slice('sharedindex.'.length), 0, 'hex'))
      .map((name) => readFileSync(join(folder, name)));
    return [index, ...shared]
      .flatMap((bytes) => pathsIn(bytes, hashBytes))
      .flatMap((path) => (path && path.startsWith(prefix) ? path.slice(prefix.length) : []));
  } catch {
    // A new repository has no index. With a damaged one, the project is read as one that has no repository.
    return [];
  }
}

function pathsIn(index: Buffer, hashBytes: number): string[] {
  const isCompressed = index.readUInt32BE(4) === 4;
  const paths: string[] = [];
  // The path is kept with one character for each byte, because version 4 counts in bytes how much of the previous path
  // it reuses.
  let path = '';
  for (let start = HEADER_BYTES, left = index.readUInt32BE(8); left > 0; left--) {
    let at = start + STAT_BYTES + hashBytes;
    at += index.readUInt16BE(at) & HAS_MORE_FLAGS ? 4 : 2;
    let dropped = isCompressed ? index.readUInt8(at) & 127 : path.length;
    if (isCompressed) while (index.readUInt8(at++) & 128) dropped = (dropped + 1) * 128 + (index.readUInt8(at) & 127);
    const end = index.indexOf(0, at);
    if (end < 0) throw new RangeError('The index ends inside a path.');
    path = path.slice(0, path.length - dropped) + index.toString('latin1', at, end);
    paths.push(/[\x80-\xff]/.test(path) ? Buffer.from(path, 'latin1').toString() : path);
    start = isCompressed ? end + 1 : start + ((end - start + 8) & ~7);
  }
  return paths;
}
