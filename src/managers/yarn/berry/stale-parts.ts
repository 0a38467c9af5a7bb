import validRange from 'semver/ranges/valid.js';
import { sortedUnique } from '../../../host/collections.ts';
import { type JsonObject, objectOf, stringEntriesOf } from '../../../host/json.ts';
import { withoutCredentials } from '../../../host/plain-text.ts';
import type { RootFolder } from '../../manager.ts';
import type { Manifest } from '../../manifest.ts';
import { splitDescriptor } from '../../specifier.ts';
import { withoutProtocol } from './descriptors.ts';
import type { LockIndex } from './lock-index.ts';
import type { Entry } from './packages.ts';

/** Why `yarn install --immutable` would refuse the lock. */
export function staleParts(index: LockIndex, { manifests }: RootFolder, rc: JsonObject): string[] {
  const gone = [...index.workspaces.keys()].filter((path) => !manifests.has(path));
  // A plugin may send a dependency to any entry.
  const unresolved = rc.plugins === undefined ? unresolvedDependencies(index) : [];
  return [
    ...[...manifests].flatMap(([path, manifest]) => workspaceChanges(index.workspaces.get(path), manifest)),
    ...gone.map((path) => `it has the workspace ${path}, which is gone`),
    ...unresolved,
  ].map((cause) => withoutCredentials(cause));
}

function workspaceChanges(entry: Entry | undefined, { path, name, data }: Manifest): string[] {
  if (!entry) return [`it lacks the workspace of ${path}`];
  const lockedName = splitDescriptor(entry.locator).name;
  if (name && name !== lockedName) return [`it knows ${name} as ${lockedName}`];
  // The lock keeps one range for each name, and a dev dependency's wins.
  const declared = {
    ...objectOf(data.dependencies),
    ...objectOf(data.optionalDependencies),
    ...objectOf(data.devDependencies),
  };
  return [
    ...rangeChanges(path, entry.fields.dependencies, declared),
    ...rangeChanges(path, entry.fields.peerDependencies, data.peerDependencies, 'the peer '),
  ];
}

function rangeChanges(file: string, recorded: unknown, declared: unknown, label = ''): string[] {
  const rangesIn = (section: unknown): Map<string, string> =>
    new Map(stringEntriesOf(section).map(([name, range]) => [name, withoutProtocol(range)]));
  const [locked, wanted] = [rangesIn(recorded), rangesIn(declared)];
  return sortedUnique([...locked.keys(), ...wanted.keys()]).flatMap((name) => {
    const [before, now] = [locked.get(name), wanted.get(name)];
    if (before === now) return [];
    if (before === undefined) return [`${file} has gained ${label}${name}`];
    if (now === undefined) return [`${file} no longer declares ${label}${name}`];
    // Yarn records `*` for a peer range that is not semver.
    if (label && before === '*' && !now.startsWith('workspace:') && validRange(now) === null) return [];
    return [`it has ${label}${name} as ${before}, and ${file} as ${now}`];
  });
}

/** These show a change to `resolutions` or to a catalog. */
function unresolvedDependencies(index: LockIndex): string[] {
  const names = index.packages.flatMap(({ locator, fields }) =>
    stringEntriesOf(fields.dependencies).flatMap(([name, range]) =>
      index.resolve(locator, name, range) === null ? [name] : [],
    ),
  );
  return sortedUnique(names).map((name) => `it lacks the range of ${name} that is now in force`);
}
