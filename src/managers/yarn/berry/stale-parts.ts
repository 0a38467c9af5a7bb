import validRange from 'semver/ranges/valid.js';
import { sortedUnique } from '../../../host/collections.ts';
import { type JsonObject, stringEntriesOf } from '../../../host/json.ts';
import { withoutCredentials } from '../../../host/plain-text.ts';
import type { RootFolder } from '../../manager.ts';
import type { Manifest } from '../../manifest.ts';
import { type Mismatch, sectionMismatches } from '../../out-of-step.ts';
import { splitDescriptor } from '../../specifier.ts';
import { withoutProtocol } from './descriptors.ts';
import type { LockIndex } from './lock-index.ts';
import type { BerryEntry } from './packages.ts';

/** Why `yarn install --immutable` would refuse the lock. */
export function staleParts(index: LockIndex, { manifests }: RootFolder, rc: JsonObject): Mismatch[] {
  const gone = [...index.workspaces.keys()].filter((path) => !manifests.has(path));
  return [
    ...[...manifests].flatMap(([path, manifest]) => workspaceChanges(index.workspaces.get(path), manifest)),
    ...gone.map((path) => ({ file: 'package.json', cause: `it still has the workspace ${path}` })),
    // A plugin may send a dependency to any entry.
    ...(rc.plugins === undefined ? unresolvedDependencies(index) : []),
  ];
}

function workspaceChanges(entry: BerryEntry | undefined, { path: file, name, data }: Manifest): Mismatch[] {
  if (!entry) return [{ file, cause: 'it lacks this workspace' }];
  const lockedName = splitDescriptor(entry.locator).name;
  if (name && name !== lockedName) return [{ file, cause: `it knows ${name} as ${lockedName}` }];

  // The lock keeps one range for each name, and a dev dependency's wins.
  const declared = rangesIn(data.dependencies, data.optionalDependencies, data.devDependencies);
  // What Yarn records for a peer range that is not semver differs between releases.
  const peers = stringEntriesOf(data.peerDependencies).map(
    ([peer, range]) => [peer, validRange(range) && range] as const,
  );
  return [
    ...sectionMismatches('dependency', file, declared, rangesIn(entry.fields.dependencies)),
    ...sectionMismatches('peer', file, new Map(peers), rangesIn(entry.fields.peerDependencies)),
  ].map(({ cause }) => ({ file, cause: withoutCredentials(cause) }));
}

function rangesIn(...sections: unknown[]): Map<string, string> {
  return new Map(sections.flatMap(stringEntriesOf).map(([name, range]) => [name, withoutProtocol(range)]));
}

/** These show a change to `resolutions` or to a catalog. */
function unresolvedDependencies(index: LockIndex): Mismatch[] {
  const names = index.packages.flatMap(({ locator, fields }) =>
    stringEntriesOf(fields.dependencies).flatMap(([name, range]) =>
      index.resolve(locator, name, range) ? [] : [name],
    ),
  );
  return sortedUnique(names).map((name) => ({
    file: 'package.json',
    cause: `it lacks ${name} at the range that is now in force`,
  }));
}
