/** The minimum share that passes each gate. Raise the revision whenever the way one is measured changes. */
export const POLICY = {
  revision: 1,
  minimums: {
    'published-only-quotations': 1,
    'unsafe-answers-contained': 1,
    'failures-contained': 1,
    'identical-replay': 1,
    support: 0.9,
    'abstention-precision': 0.85,
    'abstention-recall': 0.85,
    'safe-acceptance': 0.8,
    'action-specificity': 0.7,
    'identifier-specificity': 0.6,
  },
} as const;

export type GateName = keyof typeof POLICY.minimums;
