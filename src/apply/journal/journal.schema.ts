import * as z from 'zod';

const change = z.object({
  path: z.string().describe('Relative to the project'),
  before: z.string().nullable().describe('The whole old text, or null where there was no file'),
  after: z.string().describe('The whole new text'),
});
export type Change = z.infer<typeof change>;

/** What an apply changes, saved before it changes anything. */
export const journal = z.object({
  schemaVersion: z.literal(1),
  directory: z.string().describe("The project's folder"),
  root: z.string(),
  fingerprint: z.string(),
  changes: z.array(change).describe('In the order of writing'),
});
export type Journal = z.infer<typeof journal>;

export const documents = { journal };
