import { spawnSync } from 'node:child_process';
import { delimiter, isAbsolute } from 'node:path';
import { ApmError } from '../host/errors.ts';
import { LIMITS } from '../host/limits.ts';
import { plainLine, shellWord } from '../host/plain-text.ts';
import { findProgram } from '../host/processes.ts';

const FLAGS = ['--no-pager', '--literal-pathspecs', '-c', 'core.fsmonitor=false'];

const MODES = { file: '100', link: '120' };

const ENVIRONMENT = {
  GIT_NO_LAZY_FETCH: '1',
  // Older versions of git ignore the variable above. Unlike `protocol.allow`, this one can't be overridden by the
  // repository.
  GIT_ALLOW_PROTOCOL: 'none',
  // Git sets these inside a hook, with paths that are only valid from another folder.
  GIT_DIR: undefined,
  GIT_WORK_TREE: undefined,
};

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
    const changes = this.#line(['rev-list', `--max-count=${most}`, 'HEAD', '--', path]);
    const commits = changes?.split('\n').filter(Boolean);
    return commits ? ['HEAD', ...commits.map((commit) => `${commit}^`)] : [];
  }

  /** The commit at which HEAD left `ref`. Where there is none, the error says what to do. */
  mergeBaseWith(ref: string): string {
    const commit = this.#commitOf(ref);
    const base = commit && this.#line(['merge-base', commit, 'HEAD']);
    if (base) return base;

    const { status, stdout, stderr } = this.#spawn(['rev-parse', '--is-shallow-repository']);
    if (status !== 0) {
      throw new ApmError('git-failed', `git can't read this repository: ${plainLine(String(stderr)).trim()}`, {
        hint: 'Mend that, so that `git log` works here.',
      });
    }
    if (!commit && this.#commitOf(`origin/${ref}`)) {
      throw new ApmError('unknown-base', `This clone has no branch ${ref} of its own.`, {
        hint: `Pass --base ${shellWord(`origin/${ref}`)}.`,
      });
    }
    if (String(stdout).trim() === 'true') {
      throw new ApmError('shallow-clone', `This clone is shallow, and lacks the commit where the branch left ${ref}.`, {
        hint: 'Run `git fetch --unshallow`, and fetch the base too. In CI, set `fetch-depth: 0` (GitHub) or `GIT_DEPTH: 0` (GitLab).',
      });
    }
    throw commit
      ? new ApmError('no-merge-base', `HEAD has no commit in common with ${ref}.`, {
          hint: 'Pass the branch that this one started from.',
        })
      : new ApmError('unknown-base', `git knows no branch, tag or commit named ${ref}.`, {
          hint: 'Check the name, or fetch it first with `git fetch origin`.',
        });
  }

  fileAt(revision: string, path: string): string | null {
    return this.#run(['cat-file', 'blob', `${revision}:./${path}`])?.toString() ?? null;
  }

  /** The id of each regular file's content at a revision, or of each symbolic link's. Null where there is no such revision. */
  blobsAt(revision: string, kind: keyof typeof MODES = 'file'): Map<string, string> | null {
    const listing = this.#run(['ls-tree', '-r', '-z', revision])?.toString();
    const entries = listing
      ?.split('\0')
      .filter((entry) => entry.startsWith(MODES[kind]))
      .map((entry) => /^\d+ blob (\w+)\t(.+)/s.exec(entry));
    return entries ? new Map(entries.flatMap((entry) => (entry ? [[entry[2] ?? '', entry[1] ?? '']] : []))) : null;
  }

  /** The text of the wanted files at a revision. Null where this clone lacks the revision, or one of them. */
  filesAt(revision: string, isWanted: (path: string) => boolean): Map<string, string> | null {
    const blobs = this.blobsAt(revision);
    return blobs && this.textsOf([...blobs].filter(([path]) => isWanted(path)));
  }

  textsOf(blobs: [path: string, id: string][]): Map<string, string> | null {
    const files = new Map<string, string>();
    if (blobs.length === 0) return files;
    const bytes = this.#run(['cat-file', '--batch'], blobs.map(([, id]) => `${id}\n`).join(''));
    if (!bytes) return null;
    let at = 0;
    for (const [path] of blobs) {
      const start = bytes.indexOf('\n', at) + 1;
      const size = Number(bytes.toString('latin1', at, start).split(' ')[2]);
      if (Number.isNaN(size)) return null;
      files.set(path, bytes.toString('utf8', start, start + size));
      at = start + size + 1;
    }
    return files;
  }

  /** No ref begins with a dash. Refusing one keeps it from reaching git as an option. */
  #commitOf(ref: string): string | undefined {
    return /^[^-\0][^\0]*$/.test(ref) ? this.#line(['rev-parse', '--verify', '--quiet', `${ref}^{commit}`]) : undefined;
  }

  #line(args: string[]): string | undefined {
    return this.#run(args)?.toString().trim();
  }

  #run(args: string[], input?: string): Buffer | undefined {
    const { status, stdout } = this.#spawn(args, input);
    return status === 0 ? stdout : undefined;
  }

  #spawn(args: string[], input?: string): { status: number | null; stdout: Buffer; stderr: Buffer } {
    return spawnSync(this.#program, [...FLAGS, ...args], {
      cwd: this.#directory,
      env: { ...process.env, ...ENVIRONMENT },
      input,
      maxBuffer: LIMITS.unpackedBytes,
    });
  }
}
