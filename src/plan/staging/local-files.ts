import { statSync } from 'node:fs';
import { posix, resolve } from 'node:path';
import { portablePath } from '../../host/files.ts';
import { ApmError } from '../../host/errors.ts';
import { type Manifest, readManifest, requirementsOf } from '../../managers/manifest.ts';
import { parseSpecifier } from '../../managers/specifier.ts';
import type { InstallRoot } from '../../project/install-root.ts';

/** The files besides its own manifests and lock that a resolver reads: patches, local tarballs, local folders' manifests. */
export function localFilesOf(root: InstallRoot): string[] {
  const { directory, manifests, settings } = root;
  const own = new Set([...manifests.values()].map(({ path }) => path));
  const files = new Set(settings.patches.map(({ file }) => file));

  function follow(folder: string, name: string, range: string): void {
    const { kind } = parseSpecifier(name, range);
    if (kind !== 'file' && kind !== 'link') return;
    const target = resolve(directory, folder, range.replace(/^(?:file|link|portal):/, ''));
    const path = portablePath(directory, target);
    const stats = statSync(target, { throwIfNoEntry: false });
    if (stats?.isFile()) files.add(path);
    const file = posix.join(path, 'package.json');
    const manifest =
      stats?.isDirectory() && !own.has(file) && !files.has(file) ? readableManifest(directory, file) : null;
    if (!manifest) return;
    files.add(file);
    followAll(manifest);
  }
  function followAll({ path, data }: Manifest): void {
    for (const { name, range } of requirementsOf(data)) follow(posix.dirname(path), name, range);
  }

  manifests.forEach(followAll);
  for (const { name, range } of [...settings.overrides, ...settings.catalogs]) follow('.', name, range);
  return [...files].filter((file) => statSync(resolve(directory, file), { throwIfNoEntry: false })?.isFile()).sort();
}

function readableManifest(directory: string, file: string): Manifest | null {
  try {
    return readManifest(directory, file);
  } catch (error) {
    // If the manager needs this file, it will report what is wrong with it.
    if (error instanceof ApmError) return null;
    throw error;
  }
}
