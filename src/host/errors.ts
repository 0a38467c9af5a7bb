/** What stops a run. Blockers, skips and failed look-ups are values instead. */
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
