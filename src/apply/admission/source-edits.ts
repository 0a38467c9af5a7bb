import { posix } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { readTextFile } from '../../host/files.ts';
import { parseJsonObject } from '../../host/json.ts';
import { LIMITS } from '../../host/limits.ts';
import { MANAGERS } from '../../managers/known-managers.ts';
import type { Plan } from '../../plan-file/plan.schema.ts';
import type { FileChange } from '../../plan-file/repairs.schema.ts';
import { hasRepairs } from '../../plan-file/repairs.ts';
import { RESOLUTION_FIELD } from '../../plan/staging/inputs.ts';
import { localFilesOf } from '../../plan/staging/local-files.ts';
import { type InstallRoot, projectPath } from '../../project/install-root.ts';
import { refuseUnsafePath } from './paths.ts';
import { unsafePlan } from './refusals.ts';

/** Files and folders that git, a package manager or apm owns. `git~1` is Windows' short name for `.git`. */
const RESERVED =
  /^(?:\.git|\.gitmodules|\.gitattributes|node_modules|\.yarn|\.yarnrc.*|\.npmrc|\.?pnpmfile\..*|\.pnp\..*|\.npm-extension\..*|\.corepack\.env|\.bunfig\.toml|package\.(?:yaml|json5)|binding\.gyp|apm\.config\.json|\.apm-kept|.*\.apm-draft|.*~\d+(?:\..{0,3})?)$/;
const MANAGERS_FILES = Object.values(MANAGERS).flatMap(({ lockfiles, markers }) => [...lockfiles, ...markers]);
/** The manifest fields that decide which manager runs, and what it links or builds. */
const INSTALL_FIELD = /^(?:allowScripts|devEngines|volta|bin|directories|gypfile|os|cpu|libc)$/;

/** Throws if a source edit touches a file that decides what is installed. Such files are validated separately. */
export function refuseUnsafeEdits(plan: Plan, directory: string, root: InstallRoot): void {
  if (!hasRepairs(plan)) return;
  // An earlier release would show such a plan without its edits.
  if (plan.executor.planFormat < 2) throw unsafePlan('it edits source, in a format that has no such edits');
  const { files } = plan.repairs;
  if (new Set(files.map(({ path }) => folded(path))).size < files.length) throw unsafePlan('it edits a file twice');
  const isReserved = reservedFinder(root);
  for (const change of files) {
    refuseUnsafePath(directory, change.path);
    if (isReserved(change.path)) throw unsafePlan(`${change.path} is not a source file`);
    const fault = manifestFault(change);
    if (fault) throw unsafePlan(`its edit of ${change.path} ${fault}`);
  }
}

/** Reads files as `edits` leave them, with null for no file. It throws for a path that no source edit may write. */
export function editableReader(
  directory: string,
  root: InstallRoot,
  edits: FileChange[],
): (path: string) => string | null {
  const isReserved = reservedFinder(root);
  return (path) => {
    refuseUnsafePath(directory, path);
    if (isReserved(path)) throw unsafePlan(`${path} is not a source file`);
    const edit = edits.find((change) => change.path === path);
    return edit ? edit.after : (readTextFile(directory, path, LIMITS.sourceBytes)?.text ?? null);
  };
}

/**
 * Returns a test for the paths that no source edit may write. Manifests pass it, because some of their fields may be
 * edited.
 */
function reservedFinder(root: InstallRoot): (path: string) => boolean {
  const { configFiles } = root.settings;
  // A file that the manager's settings name may be a hook or a plugin, which runs even with install scripts off.
  const named = configFiles.flatMap((path) => readTextFile(root.directory, path)?.text.split(/[\s"'=,[\]]+/) ?? []);
  const local = localFilesOf(root).filter((path) => !isManifest(path));
  const inputs = new Set([...configFiles, ...named, ...local].map((path) => folded(projectPath(root, path))));
  return (path) =>
    inputs.has(folded(path)) ||
    (isManifest(path) && posix.basename(path) !== 'package.json') ||
    folded(path)
      .split('/')
      .some((part) => part === '' || part.includes(':') || RESERVED.test(part) || MANAGERS_FILES.includes(part));
}

/** What is wrong with an edit of a manifest, or null. Scripts and tools' settings may be edited freely. */
function manifestFault({ path, before, after }: FileChange): string | null {
  if (!isManifest(path)) return null;
  if (before === null || after === null) return 'adds or removes a manifest';
  const fields = changedInstallFields(path, before, after);
  return fields.length > 0 ? `changes ${fields.join(', ')}` : null;
}

export function changedInstallFields(path: string, before: string, after: string): string[] {
  const [old = {}, now = {}] = [before, after].map((text) => parseJsonObject({ path, text }));
  return Object.keys({ ...old, ...now }).filter(
    (field) =>
      (RESOLUTION_FIELD.test(field) || INSTALL_FIELD.test(field)) && !isDeepStrictEqual(old[field], now[field]),
  );
}

function isManifest(path: string): boolean {
  return posix.basename(folded(path)) === 'package.json';
}

/**
 * The path as the most lenient file system reads it, which ignores case, invisible characters, and trailing dots and
 * spaces.
 */
function folded(path: string): string {
  return path
    .normalize('NFKC')
    .toLowerCase()
    .replace(/\p{Cf}|[. ]+(?=\/|$)/gu, '');
}
