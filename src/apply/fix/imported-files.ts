import { posix } from 'node:path';
import { isRelative } from '../../modules/specifiers.ts';

const ENDING = /(?:\/index)?\.[cm]?[jt]sx?$/;

/**
 * The one source file that an import may mean. An alias is matched by the end of its path, which is enough, since a check
 * judges any edit there.
 */
export function importedFile(importer: string, specifier: string, files: string[]): string | undefined {
  const stem = specifier.replace(ENDING, '');
  const isMeant = (own: string): boolean =>
    isRelative(stem)
      ? own === posix.join(posix.dirname(importer), stem)
      : `/${own}`.endsWith(`/${stem.replace(/^[@~#$]\w*\//, '')}`);
  const [file, rival] = files.filter((one) => isMeant(one.replace(ENDING, '')));
  return rival === undefined ? file : undefined;
}
