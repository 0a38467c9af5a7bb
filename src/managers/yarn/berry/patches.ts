import { posix } from 'node:path';
import { uniqueBy } from '../../../host/collections.ts';
import type { CatalogEntry, Patch, RootFolder } from '../../manager.ts';
import { requirementsOf } from '../../manifest.ts';
import { parseSpecifier, splitDescriptor } from '../../specifier.ts';
import { parseReference } from './descriptors.ts';
import { resolutionsOf } from './resolutions.ts';

/** The project's own patches, from every `patch:` specifier. Those that Yarn has built in follow any version. */
export function patchesOf(root: RootFolder, catalogs: CatalogEntry[]): Patch[] {
  const declared = [...root.manifests].flatMap(([folder, { data }]) =>
    requirementsOf(data).flatMap(({ name, range }) => patchesIn(`${name}@${range}`, folder)),
  );
  const shared = [...catalogs, ...resolutionsOf(root).map(({ target, range }) => ({ name: target.name, range }))];
  const patches = [...declared, ...shared.flatMap(({ name, range }) => patchesIn(`${name}@${range}`, '.'))];
  return uniqueBy(patches, ({ name, range, file }) => `${name} ${range} ${file}`);
}

function patchesIn(descriptor: string, folder: string): Patch[] {
  if (!descriptor.includes('@patch:')) return [];
  const { source, selector } = parseReference(descriptor);
  const { name, rest } = splitDescriptor(source);
  const patched = parseSpecifier(name, rest ?? '');
  const target =
    patched.kind === 'registry'
      ? { name: patched.packageName, range: patched.isTag ? null : patched.range }
      : { name, range: null };
  const files = selector
    .split('&')
    .map((path) => path.replace(/^.*!/, ''))
    .filter((path) => path !== '' && !/^~?builtin</.test(path))
    .map((path) => (path.startsWith('~/') ? posix.normalize(path.slice(2)) : posix.join(folder, path)));
  return [...files.map((file) => ({ ...target, file })), ...patchesIn(source, folder)];
}
