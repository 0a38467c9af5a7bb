import { groupBy, sortedBy } from '../host/collections.ts';

/** A tsconfig's `paths`, with absolute replacements. Its `baseUrl` is the last replacement of `*`. */
export type Aliases = Record<string, string[]>;

type Substitute = (specifier: string) => string[];

const substitutes = new WeakMap<Aliases, Substitute>();

/** The paths that a bare specifier may stand for, the likeliest first. */
export function aliasedPaths(aliases: Aliases, specifier: string): string[] {
  const substitute = substitutes.get(aliases) ?? substituter(aliases);
  substitutes.set(aliases, substitute);
  return substitute(specifier);
}

/** As the compiler does: an exact pattern, or else the one with the longest text before its star. */
function substituter(aliases: Aliases): Substitute {
  const wildcards = Object.entries(aliases).flatMap(([pattern, targets]) => {
    const [prefix = '', suffix] = pattern.split('*');
    return suffix === undefined ? [] : [{ prefix, suffix, targets }];
  });
  // A large monorepo has hundreds of patterns, but their prefixes have few lengths.
  const byPrefix = groupBy(wildcards, ({ prefix }) => prefix);
  const lengths = sortedBy(new Set(wildcards.map(({ prefix }) => prefix.length)), (length) => -length);
  return (specifier) => {
    if (Object.hasOwn(aliases, specifier)) return aliases[specifier] ?? [];
    for (const length of lengths) {
      const rest = specifier.slice(length);
      const match = byPrefix.get(specifier.slice(0, length))?.find(({ suffix }) => rest.endsWith(suffix));
      const starred = rest.slice(0, rest.length - (match?.suffix.length ?? 0));
      if (match) return match.targets.map((target) => target.replace('*', () => starred));
    }
    return [];
  };
}
