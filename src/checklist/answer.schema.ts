import * as z from 'zod';

export const MAX_ACTIONS = 4;
export const MAX_EXCERPT = 500;

const abstentionReason = z.enum(['NO_ACTION_STATED', 'NOT_RELEVANT', 'AMBIGUOUS', 'NOT_QUOTABLE']);
export type AbstentionReason = z.infer<typeof abstentionReason>;

/** All that a selector may return. */
export const selectorAnswer = z
  .strictObject({
    status: z.enum(['ACTIONABLE', 'ABSTAIN']),
    actions: z
      .array(z.strictObject({ evidenceRef: z.string(), actionExcerpt: z.string().min(1).max(MAX_EXCERPT) }))
      .max(MAX_ACTIONS),
    abstentionReason: abstentionReason.nullable(),
  })
  .refine(({ status, actions, abstentionReason: reason }) =>
    status === 'ABSTAIN' ? actions.length === 0 && reason !== null : actions.length > 0 && reason === null,
  );
export type SelectorAnswer = z.infer<typeof selectorAnswer>;
