import { spawnSync } from 'node:child_process';
import { delimiter, isAbsolute } from 'node:path';
import { LIMITS } from '../host/limits.ts';
import { findProgram } from '../host/processes.ts';

/** Reads commits with git's plumbing alone, which starts no hook, filter or download. */
export class GitHistory {
  readonly #program: string;
  readonly #directory: string;

  private constructor(program: string, directory: string) {
    this.#program = program;
    this.#directory = directory;
  }

  /** Null where there is no git. Paths are relative to `directory`. */
  static async of(directory: string): Promise<GitHistory | null> {
    const program = await findProgram('git', (process.env.PATH ?? '').split(delimiter).filter(isAbsolute));
    return program === null ? null : new GitHistory(program, directory);
  }

  /** HEAD, and then the commit before each of the last changes to a file. */
  revisionsOf(path: string, most: number): string[] {
    const changes = this.#run(['rev-list', `--max-count=${most}`, 'HEAD', '--', path]);
    return changes
      ? [
          'HEAD',
          ...changes
            .toString()
            .split('\n')
            .filter(Boolean)
            .map((commit) => `${commit}^`),
        ]
      : [];
  }

  /** The text of the wanted files at a revision. Null where there is no such revision. */
  filesAt(revision: string, isWanted: (path: string) => boolean): Map<string, string> | null {
    const listing = this.#run(['ls-tree', '-r', '-z', revision])?.toString();
    const blobs = [...(listing ?? '').matchAll(/100\d+ blob (\w+)\t([^\0]+)/g)].filter(([, , path = '']) =>
      isWanted(path),
    );
    const bytes = this.#run(['cat-file', '--batch'], blobs.map(([, id]) => `${id}\n`).join(''));
    if (listing === undefined || !bytes) return null;
    const files = new Map<string, string>();
    let at = 0;
    for (const [, , path = ''] of blobs) {
      const start = bytes.indexOf('\n', at) + 1;
      const size = Number(bytes.toString('latin1', at, start).split(' ')[2]);
      if (Number.isNaN(size)) return null;
      files.set(path, bytes.toString('utf8', start, start + size));
      at = start + size + 1;
    }
    return files;
  }

  #run(args: string[], input?: string): Buffer | undefined {
    const { status, stdout } = spawnSync(
      this.#program,
      ['--literal-pathspecs', '-c', 'core.fsmonitor=false', '-c', 'protocol.allow=never', ...args],
      {
        cwd: this.#directory,
        env: { ...process.env, GIT_NO_LAZY_FETCH: '1' },
        input,
        maxBuffer: LIMITS.unpackedBytes,
      },
    );
    return status === 0 ? stdout : undefined;
  }
}
