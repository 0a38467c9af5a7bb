import * as z from 'zod';
import { fileChange } from '../../plan-file/repairs.schema.ts';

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
  changes: z.array(fileChange).describe('In the order of writing'),
  editsOnly: z.boolean().optional().describe('No package moves, so an undo installs nothing'),
  lostBuilds: z.array(lostBuild).optional().describe('The built packages that the install replaces or removes'),
});
export type Journal = z.infer<typeof journal>;

export const documents = { journal };
