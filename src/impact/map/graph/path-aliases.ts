import { posix } from 'node:path';
import { groupBy, sortedBy } from '../../../host/collections.ts';
import { type JsonObject, stringsOf } from '../../../host/json.ts';
import { CONFIG_DIR, type Tsconfig } from './tsconfigs.ts';

type Substitute = (specifier: string) => string[];

const substitutes = new WeakMap<JsonObject, Substitute>();

/** The paths that `paths` and `baseUrl` let a bare specifier stand for, the likeliest first. */
export function aliasedPaths({ folder, baseUrl, paths }: Tsconfig, specifier: string): string[] {
  const place = (base: string, path: string): string => {
    const joined = path.startsWith(CONFIG_DIR) ? path : `${base}/${path}`;
    return posix.normalize(joined.replace(CONFIG_DIR, () => folder));
  };
  const mapped = paths ? substituted(paths.patterns, specifier).map((to) => place(baseUrl ?? paths.folder, to)) : [];
  return baseUrl === undefined ? mapped : [...mapped, place(baseUrl, specifier)];
}

function substituted(patterns: JsonObject, specifier: string): string[] {
  const substitute = substitutes.get(patterns) ?? substituter(patterns);
  substitutes.set(patterns, substitute);
  return substitute(specifier);
}

/** As the compiler does: an exact pattern, or else the one with the longest text before its star. */
function substituter(paths: JsonObject): Substitute {
  const wildcards = Object.entries(paths).flatMap(([pattern, targets]) => {
    const [prefix = '', suffix] = pattern.split('*');
    return suffix === undefined ? [] : [{ prefix, suffix, targets: stringsOf(targets) }];
  });
  // A large monorepo has hundreds of patterns, but their prefixes have few lengths.
  const byPrefix = groupBy(wildcards, ({ prefix }) => prefix);
  const lengths = sortedBy(new Set(wildcards.map(({ prefix }) => prefix.length)), (length) => -length);
  return (specifier) => {
    if (Object.hasOwn(paths, specifier)) return stringsOf(paths[specifier]);
    for (const length of lengths) {
      const rest = specifier.slice(length);
      const match = byPrefix.get(specifier.slice(0, length))?.find(({ suffix }) => rest.endsWith(suffix));
      const starred = rest.slice(0, rest.length - (match?.suffix.length ?? 0));
      if (match) return match.targets.map((target) => target.replace('*', () => starred));
    }
    return [];
  };
}
