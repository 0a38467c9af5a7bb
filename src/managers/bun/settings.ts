import { posix } from 'node:path';
import { parse as parseIni } from 'ini';
import { readTextFile } from '../../host/files.ts';
import { type JsonObject, objectOf, stringEntriesOf, stringOf } from '../../host/json.ts';
import { withoutBom } from '../../host/text-form.ts';
import { catalogEntries, namedCatalogEntries } from '../catalogs.ts';
import type { CatalogEntry, ManagedRoot, ManagerSettings, RootFolder } from '../manager.ts';
import { DEFAULT_CATALOG, splitDescriptor } from '../specifier.ts';
import { BUNFIG, readInstallTable } from './bunfig.ts';
import { overridesOf } from './overrides.ts';
import { registryConfig, releaseAge } from './registries.ts';

export interface BunSettings extends ManagerSettings {
  /** Null where the lock's `configVersion` decides. */
  linker: string | null;
  /** The `[install]` table of bunfig.toml. */
  install: JsonObject;
}

/** The names for Bun's two linkers that it takes from other managers' settings in .npmrc. */
const LINKER_IN_NPMRC = new Map(
  Object.entries({
    isolated: 'isolated',
    pnpm: 'isolated',
    linked: 'isolated',
    hoisted: 'hoisted',
    'node-modules': 'hoisted',
  }),
);

export async function readBunSettings({ directory, manifests }: RootFolder): Promise<BunSettings> {
  const data = manifests.get('.')?.data ?? {};
  const install = await readInstallTable(directory);
  const rc = parseIni(withoutBom(readTextFile(directory, '.npmrc')?.text ?? ''));
  const linker = stringOf(install.linker) ?? LINKER_IN_NPMRC.get(rc['node-linker'] ?? rc['install-strategy']) ?? null;
  const message = `${BUNFIG} names the linker "${linker}", which apm doesn't know, so this project is listed and not planned.`;
  return {
    linker,
    install,
    catalogs: catalogsIn(data),
    overrides: overridesOf(
      data,
      [...manifests.values()].map(({ name }) => name),
    ),
    patches: stringEntriesOf(data.patchedDependencies).map(([selector, file]) => {
      const { name, rest } = splitDescriptor(selector);
      return { name, range: rest, file: posix.normalize(file) };
    }),
    configFiles: ['.npmrc', BUNFIG],
    linksMembersByRange: (install.linkWorkspacePackages ?? rc['link-workspace-packages']) !== false,
    registryConfig: (npmrc) => registryConfig(directory, install, npmrc),
    releaseAge: () => releaseAge(install),
    unsupported: [null, 'hoisted', 'isolated'].includes(linker) ? null : { code: 'unsupported-lock', message },
  };
}

/** A root's settings always come from its own manager. */
export function bunSettingsOf({ settings }: ManagedRoot): BunSettings {
  return settings as BunSettings;
}

/** The catalogs of a manifest or a lock. Those in `workspaces` hide those at the top. */
export function catalogsIn(data: JsonObject): CatalogEntry[] {
  const workspaces = objectOf(data.workspaces);
  const isNested = Boolean(workspaces.catalog ?? workspaces.catalogs);
  const [holder, path] = isNested ? [workspaces, ['workspaces']] : [data, []];
  return [
    ...catalogEntries(DEFAULT_CATALOG, holder.catalog, { file: 'package.json', keys: [...path, 'catalog'] }),
    ...namedCatalogEntries(holder.catalogs, { file: 'package.json', keys: [...path, 'catalogs'] }),
  ];
}
