import { basename } from 'node:path';
import satisfies from 'semver/functions/satisfies.js';
import valid from 'semver/functions/valid.js';
import { readTextFile } from '../../../host/files.ts';
import { type JsonObject, stringOf } from '../../../host/json.ts';
import type { RootFolder } from '../../manager.ts';
import { lockTextIn } from '../generation.ts';

/** The lock formats that apm plans: the first release that writes each, and the first that no longer does. */
export const LOCK_FORMATS = new Map([
  ['8', { first: '4.0.0', until: '4.14.0' }],
  ['9', { first: '4.14.0', until: '4.15.0' }],
  ['10', { first: '4.15.0', until: '5.0.0' }],
]);

/** The release in which each feature arrived. */
const FEATURES = {
  gitApproval: '4.14.0',
  defaultAgeGate: '4.15.0',
  scopeAgeGate: '4.17.0',
};

export function hasFeature(version: string, feature: keyof typeof FEATURES): boolean {
  return satisfies(version, `>=${FEATURES[feature]}`, { includePrerelease: true });
}

/** The format of the project's lock, read without parsing the rest. */
export function lockFormatIn(directory: string): string | null {
  return /__metadata:\s+version: "?(\d+)/.exec(lockTextIn(directory))?.[1] ?? null;
}

/** The release that `yarn` ends up running in the project: whichever starts, it hands over to `yarnPath`. */
export function projectRelease({ directory, pinnedVersion }: RootFolder, rc: JsonObject): string | null {
  const path = stringOf(rc.yarnPath);
  if (path === null) return pinnedVersion;
  const named = valid(/^yarn-(.+)\.c?js$/.exec(basename(path))?.[1]);
  return named ?? versionInBundle(directory, path) ?? pinnedVersion;
}

/** A bundle holds its own package.json. */
function versionInBundle(directory: string, path: string): string | null {
  return valid(/"@yarnpkg\/cli","?version"?:"([^"]+)"/.exec(readTextFile(directory, path)?.text ?? '')?.[1]);
}
