import { setImmediate } from 'node:timers/promises';
import { cacheDirectory } from '../../host/directories.ts';
import { codeOf } from '../../host/errors.ts';
import { portablePath } from '../../host/files.ts';
import { counted } from '../../host/plain-text.ts';
import type { Task } from '../../host/task.ts';
import { unpackedFolder } from '../../registry/package-store.ts';
import type { Registry } from '../../registry/registry.ts';
import type { PackageRef } from '../../registry/tarballs.ts';
import { type SnapshotDraft, contentIdOf, lacksContent, packagesById, presentPackages, withStage } from './draft.ts';
import { InstalledFolders, manifestIn } from './installed-folders.ts';
import { measureFolder } from './measure.ts';
import { baseOf, pathInHome } from './package-files.ts';
import type { FileEntry, Package } from './snapshot.schema.ts';

/** What the stages that read packages need. */
export interface Surroundings {
  projectDirectory: string;
  task: Task;
  /** A root's registry, answering from apm's cache alone. */
  cachedRegistry(root: string): Promise<Registry>;
}

/** Null where no registry or address can supply it. */
export function downloadOf({ name, version, integrity, source, url, bundled }: Package): PackageRef | null {
  const isPublished = source === 'registry' || (url !== null && integrity !== null);
  return isPublished && !bundled ? { name, version, integrity, source, resolved: url } : null;
}

/** Measures the files of every package that is installed or in apm's cache, and notes the registry's size of the rest. */
export async function withContent(draft: SnapshotDraft, around: Surroundings): Promise<SnapshotDraft> {
  const next = { ...draft, packages: draft.packages.map((instance) => ({ ...instance })) };
  const byId = packagesById(next);
  const present = presentPackages(next);
  const contents = new Map(Object.entries(draft.contents));
  // Parents come before what they bundle.
  const wanted = [...new Set([...present, ...next.packages])].filter(lacksContent);

  for (const [done, instance] of wanted.entries()) {
    around.task.onProgress?.({ stage: 'measure', message: 'Measuring packages', done, total: wanted.length });
    await setImmediate(undefined, { signal: around.task.signal });
    instance.home ??= await cachedHome(instance, around);
    const bundled = instance.edges.flatMap(({ name, to }) => {
      const child = byId.get(to ?? '');
      const isNested = child?.copies.some((folder) => folder.startsWith(`${instance.home?.path}/`));
      return child && (child.bundled || isNested) ? [{ name, child }] : [];
    });
    for (const { name, child } of bundled) child.home ??= bundledHome(instance, name, around);
    const files = await filesOf(instance, bundled.length > 0, around);
    instance.content = files && contentIdOf(files);
    instance.unpackedSize = files ? null : await registrySize(instance, around);
    if (files && instance.content) contents.set(instance.content, files);
    else instance.home = null;
  }

  const used = next.packages.flatMap(({ content }) => (content === null ? [] : [content]));
  const kept = Object.fromEntries(used.map((content) => [content, contents.get(content) ?? []]));
  const files = used.reduce((sum, content) => sum + (kept[content]?.length ?? 0), 0);
  const missing = [...present].filter(lacksContent).length;
  const message = `${counted(files, 'file')} measured in ${counted(used.length, 'instance')}; ${missing} without content`;
  return withStage({ ...next, contents: kept }, 'content', message);
}

async function cachedHome(instance: Package, around: Surroundings): Promise<Package['home']> {
  const download = downloadOf(instance);
  const folder = download && (await unpackedFolder(await around.cachedRegistry(instance.root), download));
  return folder === null ? null : { in: 'cache', path: portablePath(cacheDirectory(), folder) };
}

function bundledHome({ home }: Package, name: string, { projectDirectory }: Surroundings): Package['home'] {
  const folder = home && new InstalledFolders(baseOf(projectDirectory, home)).find(home.path, name);
  return home && folder && { in: home.in, path: folder.path };
}

/** Where the graph does not list what a package bundles, the bundle counts as the package's own files. */
async function filesOf({ home }: Package, listsBundle: boolean, around: Surroundings): Promise<FileEntry[] | null> {
  const folder = home && pathInHome(around.projectDirectory, home, '.');
  if (folder === null) return null;
  const manifest = manifestIn(folder, '.');
  const bundle = manifest?.bundleDependencies ?? manifest?.bundledDependencies;
  const hasBundle = bundle === true || (Array.isArray(bundle) && bundle.length > 0);
  try {
    return await measureFolder(folder, hasBundle && !listsBundle, around.task);
  } catch (error) {
    around.task.signal?.throwIfAborted();
    // A folder that can only be read in part gets no size, rather than one that is too low.
    if (codeOf(error) === undefined) throw error;
    return null;
  }
}

async function registrySize(instance: Package, around: Surroundings): Promise<number | null> {
  // The registry counts what is bundled in the size of its parent.
  if (instance.bundled) return 0;
  if (instance.source !== 'registry') return null;
  const manifest = await (await around.cachedRegistry(instance.root)).manifest(instance.name, instance.version);
  return manifest.ok ? manifest.value.dist.unpackedSize : null;
}
