import { isBuiltin } from 'node:module';
import { posix } from 'node:path';
import { type Options, type Package, exports as exported, imports as imported } from 'resolve.exports';
import { type JsonObject, stringOf } from '../../host/json.ts';
import { isRelative, packageNameOf } from '../../usage/module-references.ts';
import type { Mount } from './mount.ts';

/** Who loads a module: Node's `require`, Node's `import`, or a bundler. */
export type Loader = 'require' | 'import' | 'bundler';

/** A tsconfig's `paths`, with absolute replacements. */
export type Aliases = Record<string, string[]>;

export type Resolution =
  { kind: 'file'; path: string } | { kind: 'builtin' } | { kind: 'no-package' | 'no-file' | 'not-exported' };

type PackageMap = (manifest: Package, entry: string, options: Options) => string[] | void;

const EXTENSIONS = ['.js', '.json', '.node', '.ts', '.tsx', '.jsx', '.mjs', '.cjs', '.vue'];
const CONDITIONS: Record<Loader, string[][]> = {
  require: [['node', 'require', 'module-sync']],
  import: [['node', 'import', 'module-sync']],
  bundler: [
    ['browser', 'import', 'module'],
    ['node', 'import', 'require', 'style'],
  ],
};

/** The file that a specifier loads at run time. */
export function resolveModule(
  mount: Mount,
  importer: string,
  specifier: string,
  loader: Loader,
  aliases: Aliases = {},
): Resolution {
  const folder = posix.dirname(importer);
  if (isRelative(specifier)) return asResolution(mount, fileAt(mount, posix.join(folder, specifier), loader));
  if (isBuiltin(specifier)) return { kind: 'builtin' };
  const own = resolveAlias(mount, specifier, aliases);
  if (own) return { kind: 'file', path: own };
  if (specifier.startsWith('#')) {
    const scope = packageScope(mount, importer);
    const [target] = scope ? mapped(imported, scope.manifest, specifier, loader) : [];
    return scope && target ? resolveModule(mount, `${scope.folder}/package.json`, target, loader) : { kind: 'no-file' };
  }

  const name = packageNameOf(specifier) ?? specifier;
  const home = ancestorsOf(folder)
    .map((ancestor) => `${ancestor}/node_modules/${name}`)
    .find((candidate) => mount.kindOf(candidate) === 'directory');
  if (home === undefined) return { kind: 'no-package' };
  const subpath = `.${specifier.slice(name.length)}`;
  const manifest = mount.manifestIn(home);
  if (manifest?.exports === undefined || manifest.exports === null) {
    return asResolution(mount, fileAt(mount, posix.join(home, subpath), loader));
  }
  const targets = mapped(exported, manifest, subpath, loader).map((target) => posix.join(home, target));
  const file = targets.find((target) => mount.kindOf(target) === 'file');
  return targets.length === 0 ? { kind: 'not-exported' } : asResolution(mount, file);
}

export function resolveAlias(mount: Mount, specifier: string, aliases: Aliases): string | undefined {
  for (const [pattern, replacements] of Object.entries(aliases)) {
    const [prefix = '', suffix] = pattern.split('*');
    if (suffix === undefined ? specifier !== prefix : !specifier.startsWith(prefix) || !specifier.endsWith(suffix))
      continue;
    const matched = specifier.slice(prefix.length, specifier.length - (suffix?.length ?? 0));
    for (const replacement of replacements) {
      const file = fileAt(mount, replacement.split('*').join(matched), 'bundler');
      if (file) return mount.realpath(file);
    }
  }
  return undefined;
}

/** The nearest manifest above a file. */
export function packageScope(mount: Mount, file: string): { folder: string; manifest: JsonObject } | undefined {
  for (const folder of ancestorsOf(posix.dirname(file))) {
    const manifest = mount.manifestIn(folder);
    if (manifest) return { folder, manifest };
  }
  return undefined;
}

/** A folder and those above it, nearest first. */
export function ancestorsOf(folder: string): string[] {
  const parts = folder.split('/');
  return parts.map((_, dropped) => parts.slice(0, parts.length - dropped).join('/')).filter(Boolean);
}

function mapped(map: PackageMap, manifest: JsonObject, entry: string, loader: Loader): string[] {
  return CONDITIONS[loader].flatMap((conditions) => {
    try {
      return map(manifest as Package, entry, { unsafe: true, conditions }) ?? [];
    } catch {
      // The library throws where the map has no such entry.
      return [];
    }
  });
}

function fileAt(mount: Mount, path: string, loader: Loader): string | undefined {
  const withExtension = (base: string): string | undefined =>
    [base, ...EXTENSIONS.map((ending) => base + ending), ...sourcesOf(base)].find(
      (file) => mount.kindOf(file) === 'file',
    );
  const file = path.endsWith('/') ? undefined : withExtension(path);
  const folder = path.replace(/\/$/, '');
  if (file !== undefined || mount.kindOf(folder) !== 'directory') return file;
  const manifest = mount.manifestIn(folder);
  return [stringOf(manifest?.main), loader === 'bundler' ? stringOf(manifest?.module) : null, 'index']
    .flatMap((entry) => (entry ? [posix.join(folder, entry), posix.join(folder, entry, 'index')] : []))
    .map(withExtension)
    .find((entry) => entry !== undefined);
}

/** TypeScript source imports `a.ts` as `a.js`. */
function sourcesOf(path: string): string[] {
  return /\.[cm]?jsx?$/.test(path) ? [path.replace(/js(x?)$/, 'ts$1'), path.replace(/js$/, 'tsx')] : [];
}

function asResolution(mount: Mount, file: string | undefined): Resolution {
  return file === undefined ? { kind: 'no-file' } : { kind: 'file', path: mount.realpath(file) };
}
