import { ApmError } from '../host/errors.ts';

export type FailureCode =
  | 'not-found'
  | 'unauthorized'
  | 'registry-error'
  | 'unreachable'
  | 'bad-response'
  | 'integrity'
  | 'offline'
  | 'over-budget';

/** Why something is unknown. The message holds no credentials. */
export interface Failure {
  code: FailureCode;
  message: string;
}

export type Lookup<T> = { ok: true; value: T } | ({ ok: false } & Failure);

export function found<T>(value: T): Lookup<T> {
  return { ok: true, value };
}

export function failed(code: FailureCode, message: string): Lookup<never> {
  return { ok: false, code, message };
}

export const NEXT_STEP: Record<FailureCode, string> = {
  'not-found': 'Check the name, and the registry that .npmrc gives for its scope.',
  unauthorized: "Check the registry's credentials in .npmrc.",
  'registry-error': 'Try again later.',
  unreachable: 'Check the network and the registry address, or use --offline.',
  'bad-response': 'Check the registry address and any proxy.',
  integrity: 'Check the registry or mirror: it serves other bytes than were published.',
  offline: 'Run once without --offline.',
  'over-budget': 'Raise the budget with `apm config lookupBudget N`.',
};

/** For a look-up that the run can't go on without. */
export function lookupError(name: string, { code, message }: { code: string; message: string }): ApmError {
  const hint = code in NEXT_STEP ? NEXT_STEP[code as FailureCode] : undefined;
  return new ApmError(code, `Can't look up ${name}: ${message}.`, { hint, exitStatus: 3 });
}
