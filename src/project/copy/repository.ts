import { cpSync, mkdirSync, readFileSync, readdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { gitFoldersOf } from '../repository.ts';

const FORMAT_SETTING =
  /^\s*(?:repositoryformatversion|objectformat|refstorage|autocrlf|filemode|ignorecase)\s*=|^\[(?:core|extensions)\]/i;

/**
 * Gives the copy a repository, because builds ask git for the commit and the changed files. It has the same refs and
 * index, and borrows the objects as `git clone --shared` does. It has no remotes and no hooks.
 */
export function lendRepository(from: string, to: string): void {
  try {
    const { own, common } = gitFoldersOf(from);
    const settings = readFileSync(join(common, 'config'), 'utf8').split('\n');
    const folder = join(to, '.git');
    mkdirSync(join(folder, 'objects/info'), { recursive: true });
    writeFileSync(join(folder, 'objects/info/alternates'), `${join(common, 'objects')}\n`);
    writeFileSync(join(folder, 'config'), `${settings.filter((line) => FORMAT_SETTING.test(line)).join('\n')}\n`);
    for (const [source, names] of [
      [common, /^(?:refs|packed-refs|reftable|shallow|info)$/],
      [own, /^(?:HEAD|index|sharedindex\..*)$/],
    ] as const) {
      for (const name of readdirSync(source).filter((each) => names.test(each)))
        cpSync(join(source, name), join(folder, name), { recursive: true, dereference: true });
    }
  } catch {
    // If the repository is damaged, the copy does without it.
  }
}
