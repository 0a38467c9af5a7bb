import { createHash } from 'node:crypto';
import { posix } from 'node:path';
import { type PortablePath, constants } from '@yarnpkg/fslib';
import { type ZipCompression, ZipFS } from '@yarnpkg/libzip';
import { type ReadEntry, list } from 'tar';

/**
 * The checksum that Yarn would lock for a tarball, in the form of `locked`. It is the hash of a zip with fixed dates and
 * modes, compressed as the cache key before the slash says. Yarn's own zip library makes the same bytes.
 */
export async function zipChecksum(tarball: string, name: string, locked: string): Promise<string> {
  const [, cacheKey, level] = /^(\d+(?:c(\d))?)\//.exec(locked) ?? [];
  const entries = await entriesOf(tarball);
  const zip = new ZipFS(null, { level: level === undefined ? 'mixed' : (Number(level) as ZipCompression) });
  const time = constants.SAFE_TIME;
  for (const { entry, chunks } of entries) {
    const inside = posix.normalize(entry.path).split('/').filter(Boolean).slice(1);
    if (inside.length === 0 || /^\/|(?:^|\/)\.\.(?:\/|$)/.test(entry.path)) continue;
    const path = posix.join('/node_modules', name, ...inside) as PortablePath;
    zip.mkdirpSync(posix.dirname(path) as PortablePath, { chmod: 0o755, utimes: [time, time] });
    if (entry.type === 'Directory') zip.mkdirSync(path, { mode: 0o755 });
    else if (entry.type === 'SymbolicLink') zip.symlinkSync(entry.linkpath as PortablePath, path);
    else zip.writeFileSync(path, Buffer.concat(chunks), { mode: (entry.mode ?? 0) & 0o111 ? 0o755 : 0o644 });
    zip.lutimesSync(path, time, time);
  }
  return `${cacheKey}/${createHash('sha512').update(zip.getBufferAndClose()).digest('hex')}`;
}

async function entriesOf(file: string): Promise<{ entry: ReadEntry; chunks: Buffer[] }[]> {
  const entries: { entry: ReadEntry; chunks: Buffer[] }[] = [];
  await list({
    file,
    onReadEntry(entry) {
      if (!['Directory', 'SymbolicLink', 'File', 'OldFile'].includes(entry.type)) return;
      const chunks: Buffer[] = [];
      entry.on('data', (chunk) => chunks.push(chunk));
      entries.push({ entry, chunks });
    },
  });
  return entries;
}
