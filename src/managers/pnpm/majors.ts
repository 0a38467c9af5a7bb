import major from 'semver/functions/major.js';
import intersects from 'semver/ranges/intersects.js';
import validRange from 'semver/ranges/valid.js';
import { readTextFile } from '../../host/files.ts';
import { type JsonObject, objectOf, stringOf } from '../../host/json.ts';
import { LIMITS } from '../../host/limits.ts';
import { inCleanForm } from '../../host/text-form.ts';
import type { RootFolder } from '../manager.ts';
import { readInstallRecord } from './install-record.ts';

const MAJORS = [9, 10, 11, 12];

/** pnpm 9 to 12 all write lock format 9, and each refuses some of what the others write in it. */
const LOCK_SIGNS: [RegExp, string][] = [
  [/^---$/m, '>=11'],
  [/^patchedDependencies:\n.*:\n +hash: /m, '<=10'],
  [/^patchedDependencies:\n.*: \w+$/m, '>=11'],
  [/^(?: +hash|packageExtensionsChecksum|pnpmfileChecksum): (?:[a-z2-7]{26}|[\da-f]{32})$/m, '9'],
  [/^(?: +hash|packageExtensionsChecksum|pnpmfileChecksum): (?:sha256-.*|[\da-f]{64})$/m, '>=10'],
];

const SETTINGS_IN_LOCK = ['overrides', 'patchedDependencies', 'packageExtensions', 'ignoredOptionalDependencies'];
const KEYS_OF_PNPM_9 = new Set(['packages', 'catalog', 'catalogs']);

/** The majors of pnpm that this root may be using, lowest first. Weaker evidence only narrows what stronger leaves. */
export function majorsInUse(root: RootFolder, workspace: JsonObject): number[] {
  if (root.pinnedVersion) return [major(root.pinnedVersion)];
  const manifest = root.manifests.get('.')?.data ?? {};
  const lock = root.lockfile && readTextFile(root.directory, root.lockfile, LIMITS.lockBytes);
  const lockText = lock ? inCleanForm(lock.text) : '';
  const inManifest = { overrides: manifest.resolutions, ...objectOf(manifest.pnpm) } as JsonObject;
  const onlyInManifest = SETTINGS_IN_LOCK.some(
    (key) => inManifest[key] && !workspace[key] && lockText.includes(`\n${key}:`),
  );
  const ranges = [
    ...declaredRanges(manifest),
    ...LOCK_SIGNS.filter(([sign]) => sign.test(lockText)).map(([, range]) => range),
    onlyInManifest ? '<=10' : '*',
    hasSettings(workspace) ? '>=10' : '*',
    readInstallRecord(root.directory)?.managerVersion ?? '*',
  ];
  return ranges.reduce((majors, range) => {
    const left = majors.filter((candidate) => intersects(`${candidate}.x`, range));
    return left.length > 0 ? left : majors;
  }, MAJORS);
}

/** Whether the workspace file holds more than pnpm reads from it before 10.5. */
export function hasSettings(workspace: JsonObject): boolean {
  return Object.keys(workspace).some((key) => !KEYS_OF_PNPM_9.has(key));
}

/** The ranges that `devEngines` and `engines` ask of pnpm. */
export function declaredRanges(manifest: JsonObject): string[] {
  const wanted = [objectOf(manifest.devEngines).packageManager].flat().map(objectOf);
  return [wanted.find(({ name }) => name === 'pnpm')?.version, objectOf(manifest.engines).pnpm]
    .map((range) => validRange(stringOf(range)))
    .filter((range) => range !== null);
}
