import { readFileSync } from 'node:fs';
import { posix, resolve } from 'node:path';
import { sortedBy, uniqueBy } from '../../host/collections.ts';
import { digestOf, digestOfValue } from '../../host/digest.ts';
import { type TextFile, readTextFile } from '../../host/files.ts';
import { type JsonObject, parseJsonObject } from '../../host/json.ts';
import { withoutCredentials } from '../../host/plain-text.ts';
import { inCleanForm } from '../../host/text-form.ts';
import { type InstallRoot, projectPath } from '../../project/install-root.ts';
import { localFilesOf } from './local-files.ts';

export interface InputDigest {
  path: string;
  digest: string;
}

export const RESOLUTION_FIELD =
  /^(?:name|version|workspaces|overrides|resolutions|packageManager|pnpm|catalogs?|installConfig|packageExtensions)$|[dD]ependencies/;
const COMMENT_OR_CREDENTIAL = /^\s*(?:[#;]|$)|auth|token|password|username/i;

/**
 * A digest of what decides a resolution in each file. A script, a comment, a token or the line endings of another
 * checkout change none of them.
 */
export function inputDigests(root: InstallRoot, lockFile: TextFile | null): InputDigest[] {
  const ofManifest = (data: JsonObject): string =>
    digestOfValue(Object.fromEntries(Object.entries(data).filter(([field]) => RESOLUTION_FIELD.test(field))));
  const configs = root.settings.configFiles.flatMap((path) => {
    const digest = settingsDigest(root.directory, path);
    return digest === null ? [] : [{ path, digest }];
  });
  const local = localFilesOf(root).map((path) => {
    const bytes = readFileSync(resolve(root.directory, path));
    if (posix.basename(path) === 'package.json')
      return { path, digest: ofManifest(parseJsonObject({ path, text: bytes.toString() })) };
    return { path, digest: /\.(?:tgz|gz|tar)$/.test(path) ? digestOf(bytes) : ofText(bytes.toString()) };
  });
  const all = [
    ...[...root.manifests.values()].map(({ path, data }) => ({ path, digest: ofManifest(data) })),
    ...(lockFile ? [{ path: lockFile.path, digest: ofText(lockFile.text) }] : []),
    ...configs,
    ...local,
  ];
  const inputs = all.map(({ path, digest }) => ({ path: projectPath(root, path), digest }));
  return sortedBy(
    uniqueBy(inputs, ({ path }) => path),
    ({ path }) => path,
  );
}

/** A digest of a manager's config file, without comments and credentials. Null if nothing else is in it. */
export function settingsDigest(directory: string, path: string): string | null {
  const lines = inCleanForm(readTextFile(directory, path)?.text ?? '').split('\n');
  const settings = lines.filter((line) => !COMMENT_OR_CREDENTIAL.test(line));
  return settings.length === 0 ? null : ofText(withoutCredentials(settings.join('\n')));
}

function ofText(text: string): string {
  return digestOf(inCleanForm(text).trimEnd());
}
