import { posix } from 'node:path';
import { stringEntriesOf } from '../../../host/json.ts';
import type { Manager, ManagerSettings, Override, RootFolder } from '../../manager.ts';
import { type Manifest, readManifest } from '../../manifest.ts';
import { globMembers, workspacePatterns } from '../../members.ts';
import { readClassicInstalled } from './installed.ts';
import { readClassicLock } from './lock.ts';
import { CLASSIC_RC, classicRegistryConfig, readClassicRc } from './rc.ts';

export const classic: Omit<Manager, 'loadResolver'> = {
  findMembers,
  readSettings: async (root) => readSettings(root),
  readLock: async (file, root) => readClassicLock(file, root),
  readInstalled: async ({ directory }, { graph }) => readClassicInstalled(directory, graph),
};

/** Yarn Classic gives `!` no meaning, and passes over a package that lacks a name or a version. */
async function findMembers(directory: string, manifest: Manifest): Promise<string[]> {
  const patterns = workspacePatterns(manifest).filter((pattern) => !pattern.startsWith('!'));
  return (await globMembers(directory, patterns)).filter((folder) => {
    const member = readManifest(directory, posix.join(folder, 'package.json'));
    return Boolean(member?.name && member.version);
  });
}

function readSettings({ directory, manifests }: RootFolder): ManagerSettings {
  const rc = readClassicRc(directory);
  return {
    catalogs: [],
    overrides: stringEntriesOf(manifests.get('.')?.data.resolutions).map(([path, range]) => overrideOf(path, range)),
    patches: [],
    configFiles: ['.npmrc', CLASSIC_RC],
    linksMembersByRange: true,
    locksByRange: true,
    hoists: true,
    registryConfig: (npmrc) => classicRegistryConfig(rc, npmrc),
    releaseAge: () => null,
    unsupported: null,
  };
}

/** A key of `resolutions` is a glob over the chain of names that leads to the package. */
function overrideOf(path: string, range: string): Override {
  const names = path.match(/(?:@[^/]+\/)?[^/]+/g) ?? [];
  const scoped = names.slice(0, -1).some((parent) => parent !== '**');
  const site = { file: 'package.json', keys: ['resolutions', path] };
  return { name: names.at(-1) ?? path, scoped, reachesDirect: !scoped, range, site };
}
