import { type Dirent, existsSync, readFileSync, readdirSync } from 'node:fs';
import { dirname, join } from 'node:path';
import ignore, { type Ignore } from 'ignore';
import { codeOf } from '../host/errors.ts';
import { portablePath } from '../host/files.ts';

export interface ProjectFiles {
  /** Every regular file that the project's authors keep, relative to the project. */
  files: string[];
  /** Folders that could not be listed, each with the cause. */
  unreadable: { path: string; cause: string }[];
}

const NEVER_SOURCE = new Set(
  'node_modules bower_components jspm_packages .git .hg .svn .yarn .pnpm-store .pnp.cjs .pnp.js .pnp.loader.mjs .venv .cache .turbo .nx .next .nuxt .output .svelte-kit .astro .angular .expo .docusaurus .parcel-cache .vercel'.split(
    ' ',
  ),
);

/** Build output where it stands beside a manifest. Deeper down, as in `src/build`, it is source. */
const BUILD_OUTPUT = new Set(['dist', 'build', 'out', 'coverage', 'storybook-static']);

/** The rules of one ignore file, and how a project path is written from its folder. */
interface IgnoreRules {
  matcher: Ignore;
  localPath(path: string): string;
}

/** Walks the project, leaving out what git ignores, build output and symbolic links. Members are always entered. */
export function listProjectFiles(directory: string, members: string[]): ProjectFiles {
  const found: ProjectFiles = { files: [], unreadable: [] };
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

    for (const entry of entries) {
      const path = prefix + entry.name;
      if (NEVER_SOURCE.has(entry.name)) continue;
      if (entry.isFile() && !isIgnored(rules, path)) found.files.push(path);
      if (!entry.isDirectory()) continue;
      const skipped = (isPackage && BUILD_OUTPUT.has(entry.name)) || isIgnored(rules, `${path}/`);
      if (!skipped || leadsToMember.has(path)) visit(`${path}/`, rules);
    }
  }

  visit('', rulesAbove(directory));
  found.files.sort();
  return found;
}

/** The nearest file with a verdict decides. */
function isIgnored(rules: IgnoreRules[], path: string): boolean {
  for (const { matcher, localPath } of rules) {
    const local = localPath(path);
    if (!ignore.isPathValid(local)) continue;
    const { ignored, unignored } = matcher.test(local);
    if (ignored || unignored) return ignored;
  }
  return false;
}

/** The rules of the repository around the project. One that ignores the whole project was not written for it. */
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
