import type { FixSummary } from '../../apply/fix/fix.schema.ts';
import type { FixPreview } from '../../library/fix.ts';
import type { Plan } from '../../plan-file/plan.schema.ts';

/** What the user is asked to confirm. A plain apply is a fix without edits. */
export interface ApplyOffer {
  preview: FixPreview;
  /** The install, as it would be run with scripts on. */
  commandWithScripts: string | null;
}

export interface ApplyState {
  withFixes: boolean;
  offer: ApplyOffer | null;
  /** Undefined until the user chooses. */
  runScripts: boolean | undefined;
  /** What the user asked for during the apply. It follows once the files are settled. */
  afterwards: 'stay' | 'quit' | null;
  /** How the last apply ended. */
  outcome: FixSummary | null;
}

export const NO_APPLY: ApplyState = {
  withFixes: false,
  offer: null,
  runScripts: undefined,
  afterwards: null,
  outcome: null,
};

export type ApplyJob =
  | { name: 'preview-apply'; plan: Plan; base: string | null; withFixes: boolean }
  | { name: 'apply'; preview: FixPreview; runScripts: boolean | undefined };

export type ApplyResult =
  | { type: 'apply-offered'; offer: ApplyOffer }
  | { type: 'apply-outcome'; outcome: FixSummary }
  | { type: 'apply-signalled' };
