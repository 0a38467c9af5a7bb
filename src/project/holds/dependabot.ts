import { posix } from 'node:path';
import picomatch from 'picomatch';
import validRange from 'semver/ranges/valid.js';
import { type JsonObject, objectOf, stringOf, stringsOf } from '../../host/json.ts';
import { type HoldFinder, UPDATE_TYPES, holdOutside, rangeOfUpdate } from './hold.ts';
import { UnreadableRule, wildcard } from './patterns.ts';
import type { ToolFile } from './tool-file.ts';

const ECOSYSTEMS = ['npm', 'bun'];

/**
 * An entry for the install root's folder covers its workspaces too. Entries for other branches only count if there is
 * no other.
 */
export function dependabotHolds(file: ToolFile): HoldFinder {
  const entries = listOf(file.data.updates)
    .map((update, index) => ({ update, index }))
    .filter(({ update }) => ECOSYSTEMS.includes(stringOf(update['package-ecosystem']) ?? ''));
  const ofDefaultBranch = entries.filter(({ update }) => update['target-branch'] === undefined);
  const finders = (ofDefaultBranch.length > 0 ? ofDefaultBranch : entries).map(({ update, index }): HoldFinder => {
    const directories = stringsOf(update.directories ?? update.directory ?? '/').map((path) =>
      posix.join('.', path, '.'),
    );
    const covers = (folder: string): boolean =>
      directories.some(
        (path) => path === folder || path === '**' || (folder !== '.' && picomatch.isMatch(folder, path)),
      );
    const ignores = listOf(update.ignore).flatMap((ignore, position) =>
      file.rule(`updates[${index}].ignore[${position}]`, () => ({
        matches: wildcard((stringOf(ignore['dependency-name']) ?? '*').toLowerCase()),
        versions: stringsOf(ignore.versions).map(rangeOf),
        types: stringsOf(ignore['update-types']),
      })),
    );
    return ({ name, from, declarations }) => {
      const places = [file.root, ...declarations.map(({ workspace }) => workspace)];
      const refused = ignores
        .filter(({ matches }) => matches(name.toLowerCase()))
        .flatMap(({ versions, types }) => {
          const named = UPDATE_TYPES.filter((type) => types.includes(`version-update:semver-${type}`));
          return versions.length + types.length === 0
            ? ['*']
            : [...versions, ...named.map((type) => rangeOfUpdate(type, from))];
        });
      return refused.length > 0 && places.map(file.folderOf).some(covers) ? [holdOutside(refused, from, file)] : [];
    };
  });
  return (subject) => finders.flatMap((finder) => finder(subject));
}

function listOf(value: unknown): JsonObject[] {
  return [value ?? []].flat().map(objectOf);
}

/** Dependabot also takes Ruby's forms, and wrote them itself: `>= 4.a, < 5` and `~> 4.1`. */
function rangeOf(written: string): string {
  const range = written
    .replaceAll(',', ' ')
    .replace(/(\d)\.a\b/g, '$1')
    .replace(/~>\s*(\d+)\.(\d+)(?![.\d])/g, (_, major, minor) => `>=${major}.${minor} <${Number(major) + 1}`);
  if (validRange(range) === null) throw new UnreadableRule(`${written} is not a range of versions`);
  return range;
}
