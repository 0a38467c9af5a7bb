import * as z from 'zod';

/** The only part of a document that may differ between two runs on the same inputs. */
export const freshness = z.object({
  offline: z.boolean(),
  fetchedAt: z.string().nullable().describe('When the oldest registry answer in use was fetched'),
  ageSeconds: z.number().nullable(),
  fromCache: z.number().describe("How many answers came from apm's cache"),
});
export type Freshness = z.infer<typeof freshness>;
