import { isBuiltin } from 'node:module';
import { posix } from 'node:path';
import { objectOf, stringOf } from '../host/json.ts';
import { type Aliases, aliasedPaths } from './aliases.ts';
import { mappedPaths } from './export-maps.ts';
import { type FileTree, ancestorsOf, manifestIn, packageScope } from './file-tree.ts';
import { type Loader, type Rules, rulesOf } from './rules.ts';
import { isRelative, packageNameOf } from './specifiers.ts';

export type Resolution =
  { kind: 'file'; path: string } | { kind: 'builtin' } | { kind: 'no-package' | 'no-file' | 'not-exported' };

/** What a specifier asks of another package. */
export interface PackageRequest {
  name: string;
  /** With the aliases replaced. */
  specifier: string;
  /** It is a path through node_modules, to which `exports` does not apply. */
  isPath?: boolean;
}

/** Where a specifier leads, as far as is known without opening another package. */
export interface Lead {
  files: string[];
  requests: PackageRequest[];
}

const MODULES = '/node_modules/';
const SCRIPT = /(?:\.d)?\.[cm]?[jt]sx?$/;
const DECLARATIONS = /\.d\.[cm]?ts$/;
const NOWHERE: Lead = { files: [], requests: [] };

/** The file that a specifier loads at run time. */
export function resolveModule(
  tree: FileTree,
  importer: string,
  specifier: string,
  how: Loader | Rules,
  aliases: Aliases = {},
): Resolution {
  const rules = typeof how === 'string' ? rulesOf(how) : how;
  if (isBuiltin(specifier)) return { kind: 'builtin' };
  const { files, requests } = leadOf(tree, importer, specifier, rules, aliases);
  const [request] = requests;
  if (!request) return asResolution(tree, files);
  if (isBuiltin(request.specifier)) return { kind: 'builtin' };

  const home = homeOf(tree, importer, request.name);
  if (home === undefined) return { kind: 'no-package' };
  const subpath = `.${request.specifier.slice(request.name.length)}`;
  const found = request.isPath
    ? filesAt(tree, posix.join(home, subpath), rules)
    : entriesOf(tree, home, subpath, rules);
  return found ? asResolution(tree, found) : { kind: 'not-exported' };
}

/** Follows a path, an alias, a `#` import or the `browser` field. */
export function leadOf(tree: FileTree, importer: string, written: string, rules: Rules, aliases: Aliases = {}): Lead {
  const specifier = written.replace(/\?.*/, '');
  if (isRelative(specifier)) return leadOfPath(tree, importer, pathOf(importer, specifier), rules);
  const aliased = first(aliasedPaths(aliases, specifier), (path) => {
    // A pattern that only points to node_modules or @types is not a real alias.
    if (path.endsWith(MODULES + specifier) || path.includes(`${MODULES}@types/`)) return [];
    const lead = leadOfPath(tree, importer, path, rules);
    return lead.files.length + lead.requests.length > 0 ? [lead] : [];
  })[0];
  if (aliased?.requests.length || aliased?.files.some((file) => !DECLARATIONS.test(file))) return aliased;
  // An alias to declarations only describes the package, so the package itself is still loaded.
  const { files, requests } = leadOfName(tree, importer, specifier, rules);
  return { files: [...(aliased?.files ?? []), ...files], requests };
}

/** For a relative specifier. One that can only mean a folder ends in a slash. */
export function pathOf(importer: string, specifier: string): string {
  return posix.join(posix.dirname(importer), specifier.endsWith('.') ? `${specifier}/` : specifier);
}

/** The folder of the package that a name means in a file. */
function homeOf(tree: FileTree, importer: string, name: string): string | undefined {
  const scope = packageScope(tree, importer);
  if (scope?.manifest.name === name && scope.manifest.exports) return scope.folder;
  return ancestorsOf(posix.dirname(importer))
    .map((ancestor) => ancestor + MODULES + name)
    .find((candidate) => tree.kindOf(candidate) === 'directory');
}

/** The files behind `.` or `./subpath` of a package, or null where its `exports` do not offer that. */
export function entriesOf(tree: FileTree, home: string, subpath: string, rules: Rules): string[] | null {
  const manifest = manifestIn(tree, home);
  if (!manifest?.exports || rules.ignoresExports) {
    return subpath === '.' ? filesIn(tree, home, rules) : filesAt(tree, posix.join(home, subpath), rules);
  }
  if (rules.isStyle) {
    const keys = subpath === '.' ? [subpath] : [subpath, `${subpath}/index`].flatMap((key) => spellingsOf(key, rules));
    const paths = keys.flatMap((key) => mappedPaths(manifest, key, rules));
    return paths.length === 0 ? null : first(paths, (path) => filesAt(tree, posix.join(home, path), rules));
  }
  const targets = mappedPaths(manifest, subpath, rules).map((target) => posix.join(home, target));
  const candidates = targets.flatMap((path) => (rules.findsAll ? [path, ...standInsOf(path, rules)] : path));
  return targets.length === 0 ? null : existing(tree, candidates, rules);
}

/** What a path means: the file itself, one with an extension, or the main file of a folder. */
export function filesAt(tree: FileTree, path: string, rules: Rules): string[] {
  if (path.endsWith('/')) return rules.isExact ? [] : filesIn(tree, path.slice(0, -1), rules);
  if (rules.isExact) return existing(tree, [path], rules);
  const files = withExtensions(tree, path, rules);
  return files.length > 0 ? files : filesIn(tree, path, rules);
}

function leadOfPath(tree: FileTree, importer: string, path: string, rules: Rules): Lead {
  const at = path.lastIndexOf(MODULES);
  const specifier = at < 0 ? '' : path.slice(at + MODULES.length);
  const name = packageNameOf(specifier);
  const isOtherPackage = name !== null && !importer.startsWith(`${path.slice(0, at)}${MODULES}${name}/`);
  if (isOtherPackage) return { files: [], requests: [{ name, specifier, isPath: specifier !== name }] };
  return { files: filesAt(tree, path, rules), requests: [] };
}

function leadOfName(tree: FileTree, importer: string, specifier: string, rules: Rules): Lead {
  const isPrivate = specifier.startsWith('#');
  const replacement = isPrivate ? undefined : replacementOf(tree, importer, () => [specifier], rules);
  if (!isPrivate && replacement === undefined) return leadOfTarget(tree, '', specifier, rules);
  const scope = packageScope(tree, importer);
  if (!scope) return NOWHERE;
  const targets = isPrivate ? mappedPaths(scope.manifest, specifier, rules) : replacement ? [replacement] : [];
  const leads = targets
    .slice(0, rules.findsAll ? undefined : 1)
    .map((target) => leadOfTarget(tree, scope.folder, target, rules));
  return { files: leads.flatMap(({ files }) => files), requests: leads.flatMap(({ requests }) => requests) };
}

function leadOfTarget(tree: FileTree, folder: string, target: string, rules: Rules): Lead {
  if (isRelative(target)) return { files: filesAt(tree, posix.join(folder, target), rules), requests: [] };
  return { files: [], requests: [{ name: packageNameOf(target) ?? target, specifier: target }] };
}

function filesIn(tree: FileTree, folder: string, rules: Rules): string[] {
  if (tree.kindOf(folder) !== 'directory') return [];
  const manifest = manifestIn(tree, folder) ?? {};
  const behind = (main: string): string[] =>
    first([main, `${main}/index`], (path) => withExtensions(tree, posix.join(folder, path), rules));
  const mains = rules.mainFields.flatMap((field) => stringOf(manifest[field]) || []);
  const all = rules.findsAll ? [...mains, ...(manifest.main ? [] : ['index'])].flatMap(behind) : [];
  return all.length > 0 ? [...new Set(all)] : first([...mains, 'index'], behind);
}

function withExtensions(tree: FileTree, path: string, rules: Rules): string[] {
  if (rules.isStyle) {
    const sheets = spellingsOf(path, rules).filter((one) => rules.extensions.includes(posix.extname(one)));
    return existing(tree, sheets, rules);
  }
  const named = SCRIPT.test(path) ? existing(tree, [path, ...standInsOf(path, rules)], rules) : [];
  if (named.length > 0) return named;
  // TypeScript can describe `a.css` in `a.d.css.ts`.
  const described = rules.findsAll ? path.replace(/\.\w+$/, '.d$&.ts') : path;
  return existing(tree, [...new Set([path, described]), ...rules.extensions.map((ending) => path + ending)], rules);
}

function spellingsOf(path: string, { extensions, hasPartials }: Rules): string[] {
  const stems = hasPartials ? [path, path.replace(/[^/]*$/, '_$&')] : [path];
  return ['', ...extensions].flatMap((ending) => stems.map((stem) => stem + ending));
}

/** TypeScript source imports `a.ts` as `a.js`. */
function standInsOf(path: string, { isNode, findsAll, extensions }: Rules): string[] {
  if (isNode || !SCRIPT.test(path)) return [];
  const endings = findsAll ? extensions.filter((ending) => SCRIPT.test(ending)) : ['.ts', '.tsx', '.mts', '.cts'];
  return endings.map((ending) => path.replace(SCRIPT, ending));
}

function existing(tree: FileTree, paths: string[], rules: Rules): string[] {
  if (rules.findsAll) return [...new Set(paths.filter((path) => tree.kindOf(path) === 'file'))];
  const file = paths.find((path) => tree.kindOf(path) === 'file' && !DECLARATIONS.test(path));
  if (file === undefined) return [];
  const keysOf = (folder: string): string[] => {
    const inner = file.slice(folder.length + 1);
    return [`./${inner}`, inner, `./${inner.replace(/\.js$/, '')}`];
  };
  const replacement = replacementOf(tree, file, keysOf, rules);
  if (!replacement) return replacement === false ? [] : [file];
  const path = posix.join(packageScope(tree, file)?.folder ?? '', replacement);
  return [filesAt(tree, path, { ...rules, mainFields: ['main'] })[0] ?? file];
}

/** What the `browser` field around a file puts in the place of a name or a path: another one, or false for nothing. */
function replacementOf(
  tree: FileTree,
  file: string,
  keysOf: (folder: string) => string[],
  { mainFields }: Rules,
): string | false | undefined {
  const scope = mainFields.includes('browser') ? packageScope(tree, file) : undefined;
  const replacements = scope ? keysOf(scope.folder).map((key) => objectOf(scope.manifest.browser)[key]) : [];
  return replacements.find((one) => one === false || typeof one === 'string');
}

function first<T>(paths: string[], find: (path: string) => T[]): T[] {
  for (const path of paths) {
    const found = find(path);
    if (found.length > 0) return found;
  }
  return [];
}

function asResolution(tree: FileTree, [file]: string[]): Resolution {
  return file === undefined ? { kind: 'no-file' } : { kind: 'file', path: tree.realpath(file) };
}
