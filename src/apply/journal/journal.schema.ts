import * as z from 'zod';

const change = z.object({
  path: z.string().describe('Relative to the project'),
  before: z.string().nullable().describe('The whole old text, or null where there was no file'),
  after: z.string().describe('The whole new text'),
});
export type Change = z.infer<typeof change>;

const lostBuild = z.object({
  name: z.string(),
  version: z.string(),
  isEdited: z.boolean().describe("The project's own scripts may have changed its files"),
  leavesFiles: z.boolean().describe('Its files differed from the published ones'),
});
export type LostBuild = z.infer<typeof lostBuild>;

/** What an apply changes, saved before it changes anything. */
export const journal = z.object({
  schemaVersion: z.literal(1),
  directory: z.string().describe("The project's folder"),
  root: z.string(),
  fingerprint: z.string(),
  changes: z.array(change).describe('In the order of writing'),
  lostBuilds: z.array(lostBuild).optional().describe('The built packages that the install replaces or removes'),
});
export type Journal = z.infer<typeof journal>;

export const documents = { journal };
