import { type Dirent, existsSync, lstatSync, readFileSync, readdirSync } from 'node:fs';
import { dirname, join, posix } from 'node:path';
import ignore, { type Ignore } from 'ignore';
import { attempt, codeOf } from '../host/errors.ts';
import { portablePath } from '../host/files.ts';
import { trackedFiles } from './tracked-files.ts';

/** Why a file or a folder is not listed. `output` is build output that git does not ignore, recognised by its name. */
export type LeftOut = 'installed' | 'cache' | 'ignored' | 'output' | 'link';

export interface ProjectFiles {
  /** Every regular file that the project's authors keep, relative to the project. */
  files: string[];
  /** The other files, and the folders that were not entered. */
  leftOut: Record<string, LeftOut>;
  /** Folders that could not be listed, each with the cause. */
  unreadable: { path: string; cause: string }[];
}

const INSTALLED = new Set(
  'node_modules bower_components jspm_packages .git .hg .svn .yarn .pnpm-store .pnp.cjs .pnp.js .pnp.loader.mjs .venv'.split(
    ' ',
  ),
);
const CACHES = new Set(
  '.cache .turbo .nx .next .nuxt .output .svelte-kit .astro .angular .expo .docusaurus .parcel-cache .vercel'.split(
    ' ',
  ),
);

/** These names mean build output only beside a manifest. Deeper down, as in `src/build`, they hold source. */
const BUILD_OUTPUT = new Set(['dist', 'build', 'out', 'coverage', 'storybook-static']);

/** The rules of one ignore file, and how a project path is written from its folder. */
interface IgnoreRules {
  matcher: Ignore;
  localPath(path: string): string;
}

/** Walks the project, leaving out what git ignores, build output and symbolic links. Members are always entered. */
export function listProjectFiles(directory: string, members: string[]): ProjectFiles {
  const found: ProjectFiles = { files: [], leftOut: {}, unreadable: [] };
  const leadsToMember = new Set(
    members.flatMap((member) => member.split('/').map((_, end, parts) => parts.slice(0, end + 1).join('/'))),
  );

  function visit(prefix: string, inherited: IgnoreRules[]): void {
    let entries: Dirent[];
    try {
      entries = readdirSync(join(directory, prefix), { withFileTypes: true });
    } catch (error) {
      found.unreadable.push({ path: prefix.slice(0, -1) || '.', cause: codeOf(error) ?? 'unreadable' });
      return;
    }
    const has = (name: string): boolean => entries.some((entry) => entry.name === name && entry.isFile());
    const own = has('.gitignore')
      ? rulesIn(join(directory, prefix, '.gitignore'), (path) => path.slice(prefix.length))
      : [];
    const rules = [...own, ...inherited];
    const isPackage = has('package.json');

    const whyNot = (entry: Dirent, path: string): LeftOut | undefined => {
      if (INSTALLED.has(entry.name)) return 'installed';
      if (CACHES.has(entry.name)) return 'cache';
      if (!entry.isDirectory()) return isIgnored(rules, path) ? 'ignored' : entry.isSymbolicLink() ? 'link' : undefined;
      if (leadsToMember.has(path)) return undefined;
      return isIgnored(rules, `${path}/`)
        ? 'ignored'
        : isPackage && BUILD_OUTPUT.has(entry.name)
          ? 'output'
          : undefined;
    };

    for (const entry of entries) {
      const path = prefix + entry.name;
      const why = whyNot(entry, path);
      if (why) found.leftOut[path] = why;
      else if (entry.isFile()) found.files.push(path);
      else if (entry.isDirectory()) visit(`${path}/`, rules);
    }
  }

  visit('', rulesAbove(directory));
  found.files.sort();
  return found;
}

/** Undefined for a path that the listing covers, and for one outside the project. */
export function whyLeftOut(leftOut: ProjectFiles['leftOut'], path: string): LeftOut | undefined {
  for (let end = path.length; end > 0; end = path.lastIndexOf('/', end - 1)) {
    const place = path.slice(0, end);
    if (INSTALLED.has(place.slice(place.lastIndexOf('/') + 1))) return 'installed';
    if (Object.hasOwn(leftOut, place)) return leftOut[place];
  }
  return undefined;
}

/**
 * The source files in places that the listing leaves out. `tracked` are those that git tracks. Without git, the files
 * in a `build` folder are `undecided`, because such a folder holds scripts as often as output.
 */
export function unlistedFiles(
  directory: string,
  leftOut: ProjectFiles['leftOut'],
): Record<'tracked' | 'undecided', string[]> {
  const places = Object.keys(leftOut);
  if (places.every((path) => leftOut[path] === 'installed')) return { tracked: [], undecided: [] };
  const repositories = places.filter((path) => path.endsWith('/.git')).map((path) => posix.dirname(path));
  const known = [
    ...trackedFiles(directory),
    ...repositories.flatMap((folder) => trackedFiles(join(directory, folder)).map((path) => `${folder}/${path}`)),
  ];
  const tracked = known.filter(
    (path) => (whyLeftOut(leftOut, path) ?? 'installed') !== 'installed' && isRegularFile(join(directory, path)),
  );
  const undecided = places
    .filter((path) => known.length === 0 && leftOut[path] === 'output' && posix.basename(path) === 'build')
    .flatMap((folder) => listProjectFiles(join(directory, folder), []).files.map((path) => `${folder}/${path}`));
  return { tracked, undecided };
}

/** Every file whose edit can change a verdict: the listed ones, the unlisted ones that count, and links to files. */
export function watchedFiles({ directory, files, leftOut }: ProjectFiles & { directory: string }): string[] {
  const { tracked, undecided } = unlistedFiles(directory, leftOut);
  return [...files, ...tracked, ...undecided, ...Object.keys(leftOut).filter((path) => leftOut[path] === 'link')];
}

function isRegularFile(path: string): boolean {
  return attempt(() => lstatSync(path).isFile()) ?? false;
}

/** The nearest ignore file with a matching rule decides. */
function isIgnored(rules: IgnoreRules[], path: string): boolean {
  for (const { matcher, localPath } of rules) {
    const local = localPath(path);
    if (!ignore.isPathValid(local)) continue;
    const { ignored, unignored } = matcher.test(local);
    if (ignored || unignored) return ignored;
  }
  return false;
}

/**
 * The ignore rules of the repository around the project. If they ignore the whole project, they were not written for it
 * and don't apply.
 */
function rulesAbove(directory: string): IgnoreRules[] {
  const rules: IgnoreRules[] = [];
  for (let folder = directory; ; folder = dirname(folder)) {
    const prefix = folder === directory ? '' : `${portablePath(folder, directory)}/`;
    const localPath = (path: string): string => prefix + path;
    if (prefix) rules.push(...rulesIn(join(folder, '.gitignore'), localPath));
    if (existsSync(join(folder, '.git'))) {
      rules.push(...rulesIn(join(folder, '.git/info/exclude'), localPath));
      return isIgnored(rules, '') ? [] : rules;
    }
    if (dirname(folder) === folder) return [];
  }
}

function rulesIn(file: string, localPath: (path: string) => string): IgnoreRules[] {
  try {
    return [{ matcher: ignore({ ignorecase: false }).add(new TextDecoder().decode(readFileSync(file))), localPath }];
  } catch {
    // Git also passes over an ignore file that it can't read.
    return [];
  }
}
