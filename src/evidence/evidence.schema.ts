import { z } from 'zod';

/** A text that a package's maintainers, or the user, wrote about a release. */
export const evidenceRecord = z.object({
  ref: z.string().describe('The sha256 digest of the text'),
  package: z.string().describe("The target's name"),
  version: z.string().nullable(),
  source: z.string().describe('Where it comes from, for a person'),
  text: z.string(),
});
export type EvidenceRecord = z.infer<typeof evidenceRecord>;

/** Releases for which no notes were found. */
export const notesGap = z.object({ package: z.string(), versions: z.array(z.string()), cause: z.string() });
export type NotesGap = z.infer<typeof notesGap>;
