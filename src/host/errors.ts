import type { ErrorDocument } from './diagnostic.schema.ts';
import { withoutCredentials } from './plain-text.ts';

/** An error that stops a run. Blockers, skips and failed look-ups are returned as values instead. */
export class ApmError extends Error {
  override readonly name = 'ApmError';
  readonly code: string;
  /** The next step for the user. */
  readonly hint: string | null;
  /** 1: the answer is no. 2: a wrong call, or input that can't be read. 3: something could not be looked up. */
  readonly exitStatus: 1 | 2 | 3;

  constructor(code: string, message: string, details: { hint?: string; exitStatus?: 1 | 2 | 3; cause?: unknown } = {}) {
    super(message, { cause: details.cause });
    this.code = code;
    this.hint = details.hint ?? null;
    this.exitStatus = details.exitStatus ?? 2;
  }
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

/** The `code` of a Node or library error, such as `ENOENT`. */
export function codeOf(error: unknown): string | undefined {
  return error instanceof Error && 'code' in error && typeof error.code === 'string' ? error.code : undefined;
}

/** The result of `step`, or undefined where it throws. For work whose failure only means that there is no answer. */
export function attempt<T>(step: () => T): T | undefined {
  try {
    return step();
  } catch {
    return undefined;
  }
}

const NO_ROOM = 'Free some room on that disk, then try again.';
const NO_RIGHT = 'Check the permissions there, then try again.';

/** Errors that the system can give for any call, and that are not apm's fault. */
const REFUSALS = new Map<string | undefined, [cause: string, hint: string]>([
  ['EACCES', ['permission is denied', NO_RIGHT]],
  ['EPERM', ['it is not permitted', NO_RIGHT]],
  ['EROFS', ['the file system is read-only', NO_RIGHT]],
  ['ENOSPC', ['the disk is full', NO_ROOM]],
  ['EDQUOT', ['the disk quota is used up', NO_ROOM]],
  ['EBUSY', ['another program has it open', 'Close that program, then try again.']],
  ['EMFILE', ['too many files are open', 'Raise the limit with `ulimit -n`, then try again.']],
  ['ELOOP', ['its symbolic links form a loop', 'Mend the link, then try again.']],
  ['ENOTDIR', ['a part of that path is not a folder', 'Check the path.']],
  ['ENAMETOOLONG', ['the name is too long', 'Check the path.']],
]);

/** Whatever was thrown, as an error with a cause and a next step. */
export function explained(error: unknown): ApmError {
  if (error instanceof ApmError) return error;
  const { path, syscall } = Object(error) as NodeJS.ErrnoException;
  if (syscall === 'uv_cwd')
    return new ApmError('no-such-folder', 'The current folder no longer exists.', { hint: 'Change to one that does.' });
  const [cause, hint] = REFUSALS.get(codeOf(error)) ?? [];
  if (cause === undefined) {
    return new ApmError('internal-error', `Something went wrong inside apm: ${messageOf(error)}`, {
      hint: 'Run it again with APM_DEBUG=1 for a stack trace, and report it.',
    });
  }
  return new ApmError('system-refusal', `Can't ${path ? `use ${path}` : (syscall ?? 'go on')}: ${cause}.`, { hint });
}

/** Anything that was thrown, in the form that the CLI, the session and MCP show. */
export function describedFailure(failure: unknown): ErrorDocument['error'] {
  const { code, message, hint } = explained(failure);
  return { code, message: withoutCredentials(message), hint };
}
