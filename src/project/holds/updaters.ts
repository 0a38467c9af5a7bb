import picomatch from 'picomatch';
import validRange from 'semver/ranges/valid.js';
import { objectOf, stringEntriesOf, stringsOf } from '../../host/json.ts';
import { type HoldFinder, holdOutside, holdWithin } from './hold.ts';
import { type Matcher, UnreadableRule, slashedRegex, wildcard } from './patterns.ts';
import type { ToolFile } from './tool-file.ts';

/** npm-check-updates. A glob with no `/` in it also matches across the one of a scope. */
export function ncuHolds(file: ToolFile): HoldFinder {
  const globs = (list: string): Matcher => {
    const patterns = list.split(/[\s,]+/).filter(Boolean);
    return (name) =>
      patterns.some((glob) => picomatch.isMatch(glob.includes('/') ? name : name.replace('/', '_'), glob));
  };
  const rejected = stringsOf(file.data.reject).flatMap((entry) =>
    file.rule('reject', () => slashedRegex(entry) ?? globs(entry)),
  );
  return ({ name }) => (rejected.some((matches) => matches(name)) ? [holdWithin(null, file)] : []);
}

/** The last pattern that matches decides, and a list of nothing but `!` patterns starts from every name. */
export function pnpmHolds(file: ToolFile): HoldFinder {
  const { update, updateConfig } = file.data;
  const patterns = stringsOf(objectOf(update).ignoreDeps ?? objectOf(updateConfig).ignoreDependencies);
  const isNegative = (pattern: string): boolean => pattern.startsWith('!');
  const all = patterns.length > 0 && patterns.every(isNegative) ? ['*', ...patterns] : patterns;
  return ({ name }) => {
    const last = all.findLast((pattern) => wildcard(pattern.replace(/^!/, ''))(name));
    return last === undefined || isNegative(last) ? [] : [holdWithin(null, file)];
  };
}

/** In `exclude`, `name@range` refuses only those versions. In `packageMode`, the first name that matches decides. */
export function tazeHolds(file: ToolFile): HoldFinder {
  const matcherOf = (pattern: string): Matcher => slashedRegex(pattern) ?? wildcard(pattern);
  const excluded = stringsOf(file.data.exclude)
    .flatMap((list) => list.split(',').map((entry) => entry.trim()))
    .flatMap((entry) =>
      file.rule('exclude', () => {
        const [, name = entry, range = '*'] = /^([^/].*)@(.+)$/.exec(entry) ?? [];
        if (validRange(range) === null) throw new UnreadableRule(`${range} is not a range of versions`);
        return { matches: matcherOf(name), range };
      }),
    );
  const modes = stringEntriesOf(file.data.packageMode).flatMap(([pattern, mode]) =>
    file.rule('packageMode', () => ({ matches: matcherOf(pattern), mode })),
  );
  return ({ name, from }) => {
    const refused = excluded.filter(({ matches }) => matches(name)).map(({ range }) => range);
    const mode = modes.find(({ matches }) => matches(name))?.mode;
    const range = mode === 'ignore' ? null : mode === 'minor' ? `^${from}` : mode === 'patch' ? `~${from}` : undefined;
    return [
      ...(refused.length > 0 ? [holdOutside(refused, from, file)] : []),
      ...(range === undefined ? [] : [holdWithin(range, file)]),
    ];
  };
}
