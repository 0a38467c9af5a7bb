import type { Change } from '../change.ts';

/** What becomes of one command, word or module under the new version. Null where it is accepted. */
export type ScriptOutcome =
  { level: 'breaking' | 'possible'; change: Change; proof: string } | { doubt: string; isFamiliar?: boolean } | null;
