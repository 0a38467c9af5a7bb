import { existsSync } from 'node:fs';
import { readFile, stat } from 'node:fs/promises';
import { dirname } from 'node:path';
import { noteCacheGrowth } from '../host/cache-size.ts';
import { RecordCache } from '../host/cache.ts';
import { ApmError, messageOf } from '../host/errors.ts';
import { LIMITS, formatBytes } from '../host/limits.ts';
import { type Lookup, failed, found } from './lookup.ts';
import { isWhole, packageFolder, storeFolder } from './package-folder.ts';
import { PackedFiles, packOf, writePack } from './packed-files.ts';
import type { Registry } from './registry.ts';
import { type PackageRef, contentKey, fetchTarball, hasTarball, withDraft } from './tarballs.ts';

const GZIP = { magic: 0x1f8b, highestRatio: 1032 };

const excerpts = new RecordCache<Record<string, string>>('package-files-2');

/** The package's folder where the cache already has it, whole or made from its tarball, else null. It downloads none. */
export async function unpackedFolder(registry: Registry, ref: PackageRef): Promise<string | null> {
  const content = await contentKey(registry, ref);
  if (!content.ok) return null;
  const { integrity } = content.value;
  const folder = packageFolder(integrity);
  if (await isWhole(integrity, registry.lookups.settings)) return folder;
  const wasRead = existsSync(folder) || existsSync(packageFolder(packOf(integrity)));
  return wasRead && (await hasTarball(integrity)) && (await unpack(registry, ref)).ok ? folder : null;
}

/** The folder in the cache that holds the package's files, all as published. It is shared between runs: never write it. */
export async function unpack(registry: Registry, ref: PackageRef): Promise<Lookup<string>> {
  const content = await contentKey(registry, ref);
  if (!content.ok) return content;
  const { key, integrity } = content.value;
  return sealedFolder(registry, ref, integrity, async (tarball, draft) => {
    const { default: pacote } = await import('pacote');
    noteCacheGrowth(await unpackedBytes(tarball));
    // pacote drops links and paths that leave the folder. preferOnline keeps it out of npm's own cache.
    await pacote.extract(`file:${key}.tgz`, draft, { where: dirname(tarball), integrity, preferOnline: true });
  });
}

/** The package's files, all as published. For reading alone, this costs far less than `unpack`. */
export async function packageFiles(registry: Registry, ref: PackageRef): Promise<Lookup<PackedFiles>> {
  const content = await contentKey(registry, ref);
  if (!content.ok) return content;
  const folder = await sealedFolder(registry, ref, packOf(content.value.integrity), async (tarball, draft) =>
    noteCacheGrowth(await writePack(tarball, draft)),
  );
  return folder.ok ? found(new PackedFiles(folder.value)) : folder;
}

/** The folder that the cache knows by `name`. Where it is missing or damaged, `fill` makes it from the tarball. */
function sealedFolder(
  registry: Registry,
  ref: PackageRef,
  name: string,
  fill: (tarball: string, draft: string) => Promise<void>,
): Promise<Lookup<string>> {
  const { lookups } = registry;
  const folder = packageFolder(name);
  const make = async (tarball: string): Promise<string> => {
    await withDraft('packages', async (draft) => {
      await fill(tarball, draft);
      await storeFolder(name, draft, lookups.settings);
    });
    return folder;
  };
  return lookups.shared(`folder ${name}`, async () => {
    if (await isWhole(name, lookups.settings)) return found(folder);
    const made = await withTarball(registry, ref, make);
    if (made.ok || !existsSync(folder)) return made;
    return failed(made.code, `its copy in the cache is damaged, and can't be fetched again: ${made.message}`);
  });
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
    registry.lookups.settings.signal?.throwIfAborted();
    if (error instanceof ApmError) throw error;
    return failed('bad-response', `the tarball of ${ref.name}@${ref.version} can't be unpacked: ${messageOf(error)}`);
  }
}

/**
 * Checks the unpacked size against the limit before anything is written. Most tarballs are too small to exceed it, and
 * are not read.
 */
async function unpackedBytes(tarball: string): Promise<number> {
  const { size } = await stat(tarball);
  const small = size * GZIP.highestRatio <= LIMITS.unpackedBytes ? await readFile(tarball) : null;
  // A gzip stream ends with its length.
  return small?.readUInt16BE() === GZIP.magic
    ? Math.min(small.readUInt32LE(size - 4), size * GZIP.highestRatio)
    : (await readEntries(tarball, [])).bytes;
}

/** Also enforces the limit on the unpacked size. */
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
