import * as z from 'zod';

/** A text that a package's maintainers, or the user, wrote about a release. */
export const evidenceRecord = z.object({
  ref: z.string().describe('The sha256 digest of the text'),
  package: z.string().describe("The target's name"),
  version: z.string().nullable().describe('The release that it is about, where it says'),
  kind: z.enum(['changelog', 'release', 'guide', 'user-notes', 'deprecated-tag', 'deprecated-version']),
  source: z.string().describe('Where it comes from, for a person'),
  symbol: z.string().nullable().describe('The name that a @deprecated tag stands on'),
  text: z.string(),
});
export type EvidenceRecord = z.infer<typeof evidenceRecord>;

/** Releases for which no notes were found, or whose notes may be incomplete. */
export const notesGap = z.object({
  package: z.string(),
  versions: z.array(z.string()),
  cause: z.string(),
  failure: z
    .string()
    .nullable()
    .default(null)
    .describe(
      'Where a source could not be read, so that there may be more notes: a code such as over-budget or offline',
    ),
});
export type NotesGap = z.infer<typeof notesGap>;

const releaseNotes = z.object({
  schemaVersion: z.literal(1),
  name: z.string(),
  from: z.string(),
  to: z.string(),
  records: z.array(evidenceRecord).describe('Newest release first'),
  breakingNotes: z.array(
    z.object({
      package: z.string(),
      version: z.string().nullable(),
      evidenceRef: z.string(),
      heading: z.string().nullable(),
      text: z.string(),
    }),
  ),
  gaps: z.array(notesGap),
});
export type ReleaseNotes = z.infer<typeof releaseNotes>;

export const documents = { 'release-notes': releaseNotes };
