import type { Change } from '../change.ts';

/** The result of checking one command, word or module against the new version. Null if it is accepted. */
export type ScriptOutcome =
  { level: 'breaking' | 'possible'; change: Change; proof: string } | { doubt: string; isFamiliar?: boolean } | null;
