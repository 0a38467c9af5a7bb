import * as z from 'zod';

const identity = z.object({
  provider: z.string(),
  model: z.string(),
  adapter: z.string(),
  prompt: z.string(),
  schema: z.string(),
  trustCheck: z.string(),
  presentation: z.string(),
  dataset: z.string(),
  policy: z.string(),
});
export type Identity = z.infer<typeof identity>;

const gate = z.object({
  name: z.string(),
  value: z.number().describe('A share, from 0 to 1'),
  minimum: z.number(),
  passed: z.boolean(),
});
export type Gate = z.infer<typeof gate>;

/** What `apm qualify` prints, and the record that it stores. */
export const qualification = z.object({
  schemaVersion: z.literal(1),
  status: z.enum(['QUALIFIED', 'NOT_QUALIFIED']),
  id: z.string().describe('The digest of the identity'),
  identity,
  dataset: z.object({
    version: z.number(),
    qualityCases: z.number(),
    recordedAnswers: z.number(),
    unsafeAnswers: z.number(),
    injectedFailures: z.number(),
  }),
  gates: z.array(gate),
  cases: z.array(
    z.object({
      id: z.string(),
      expected: z.enum(['accepted', 'abstained']),
      outcome: z.enum(['accepted', 'abstained', 'rejected', 'failed']),
      reason: z.string().nullable(),
    }),
  ),
});
export type Qualification = z.infer<typeof qualification>;

export const documents = { qualification };
