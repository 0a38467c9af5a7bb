import { readFile, rm, stat } from 'node:fs/promises';
import { markUsed, noteCacheGrowth } from '../host/cache-size.ts';
import { RecordCache } from '../host/cache.ts';
import { remembered } from '../host/collections.ts';
import { cacheDirectory } from '../host/directories.ts';
import { ApmError, messageOf } from '../host/errors.ts';
import { LIMITS, formatBytes } from '../host/limits.ts';
import { type Lookup, failed, found } from './lookup.ts';
import { packageFolder, storedFolder } from './package-folder.ts';
import type { Registry } from './registry.ts';
import { type PackageRef, contentKey, fetchTarball, placeInCache } from './tarballs.ts';

const GZIP = { magic: 0x1f8b, highestRatio: 1032 };

const excerpts = new RecordCache<Record<string, string>>('package-files-1');

/** The package's folder where the cache already has it, else null. It downloads no tarball. */
export async function unpackedFolder(registry: Registry, ref: PackageRef): Promise<string | null> {
  const content = await contentKey(registry, ref);
  return content.ok ? storedFolder(content.value.integrity) : null;
}

/** The folder in the cache that holds the package's files. It is shared between runs: read it, never write it. */
export async function unpack(registry: Registry, ref: PackageRef): Promise<Lookup<string>> {
  const content = await contentKey(registry, ref);
  if (!content.ok) return content;
  const { key, integrity } = content.value;
  const folder = packageFolder(integrity);
  if (markUsed(folder)) return found(folder);

  const extract = async (tarball: string): Promise<string> => {
    const { default: pacote } = await import('pacote');
    noteCacheGrowth(await unpackedBytes(tarball));
    // pacote drops links and paths that leave the folder. preferOnline keeps it out of npm's own cache.
    await placeInCache(folder, (draft) =>
      pacote.extract(`file:${key}.tgz`, draft, { where: cacheDirectory('tarballs'), integrity, preferOnline: true }),
    );
    return folder;
  };
  const answer = remembered(registry.lookups.answers, `folder ${key}`, () => withTarball(registry, ref, extract));
  return answer as Promise<Lookup<string>>;
}

/** The text of those of `paths` that the package has, without unpacking the rest. */
export async function readPackageFiles(
  registry: Registry,
  ref: PackageRef,
  paths: string[],
): Promise<Lookup<Record<string, string>>> {
  const content = await contentKey(registry, ref);
  if (!content.ok) return content;
  const key = JSON.stringify([content.value.key, paths]);
  const stored = await excerpts.get(key);
  if (stored) return found(stored);
  const files = await withTarball(registry, ref, async (tarball) => (await readEntries(tarball, paths)).texts);
  if (files.ok) await excerpts.set(key, files.value);
  return files;
}

async function withTarball<T>(
  registry: Registry,
  ref: PackageRef,
  use: (tarball: string) => Promise<T>,
): Promise<Lookup<T>> {
  const tarball = await fetchTarball(registry, ref);
  if (!tarball.ok) return tarball;
  try {
    return found(await use(tarball.value));
  } catch (error) {
    if (error instanceof ApmError) throw error;
    // It may have been damaged in the cache, so the next run downloads it again.
    await rm(tarball.value, { force: true });
    return failed('bad-response', `the tarball of ${ref.name}@${ref.version} can't be unpacked: ${messageOf(error)}`);
  }
}

/** Holds the tarball to the limit before anything is written. Most are too small to exceed it, and need no reading through. */
async function unpackedBytes(tarball: string): Promise<number> {
  const { size } = await stat(tarball);
  const small = size * GZIP.highestRatio <= LIMITS.unpackedBytes ? await readFile(tarball) : null;
  // A gzip stream ends with its length.
  return small?.readUInt16BE() === GZIP.magic
    ? Math.min(small.readUInt32LE(size - 4), size * GZIP.highestRatio)
    : (await readEntries(tarball, [])).bytes;
}

/** Also holds the tarball to the limit on its unpacked size. */
async function readEntries(
  tarball: string,
  paths: string[],
): Promise<{ texts: Record<string, string>; bytes: number }> {
  const { list } = await import('tar');
  const contents: Promise<[string, string]>[] = [];
  let bytes = 0;
  await list({
    file: tarball,
    onReadEntry(entry) {
      bytes += entry.size;
      const path = entry.path.slice(entry.path.indexOf('/') + 1);
      if (entry.type !== 'File' || !paths.includes(path) || entry.size > LIMITS.manifestBytes) return;
      contents.push(entry.concat().then((content) => [path, new TextDecoder().decode(content)]));
    },
  });
  if (bytes > LIMITS.unpackedBytes) throw new Error(`it exceeds the limit of ${formatBytes(LIMITS.unpackedBytes)}`);
  return { texts: Object.fromEntries(await Promise.all(contents)), bytes };
}
