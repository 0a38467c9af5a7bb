import { posix } from 'node:path';
import { literalPattern } from '../../host/plain-text.ts';
import { isRelative } from '../../modules/specifiers.ts';
import type { Source } from './scope.ts';
import { Unknown, type Value } from './values.ts';

const MOST_CANDIDATES = 200;

/** A string as it is, and a path of the project that is built at run time as a relative one, with `…` for unknown parts. */
export function specifierOf(value: Value, from: Source): string | undefined {
  if (!(value instanceof Unknown)) return typeof value === 'string' ? value : undefined;
  if (value.location !== undefined) return relativeTo(from, value.location);
  return isRelative(value.sketch ?? '') ? value.sketch : undefined;
}

/** The other files that such a specifier can lead to, if each unknown part is within one name. */
export function specifiersLike(pattern: string, from: Source, files: string[]): string[] {
  const parts = posix.join(posix.dirname(from.path), pattern).split('…');
  const like = new RegExp(`^${parts.map(literalPattern).join('[^/]+')}(?:/index)?(?:\\.\\w+)?$`);
  const found = files.filter((file) => file !== from.path && like.test(file));
  return found.slice(0, MOST_CANDIDATES).map((file) => relativeTo(from, file));
}

function relativeTo(from: Source, path: string): string {
  return `./${posix.relative(posix.dirname(from.path), path)}`;
}
