import * as z from 'zod';
import { notesGap } from '../evidence/evidence.schema.ts';

export const site = z.object({ file: z.string(), line: z.number(), column: z.number() });
export type Site = z.infer<typeof site>;

/** One cause, with every place that it shows. */
export const finding = z.object({
  id: z.string(),
  package: z.string().describe("The target's name"),
  workspaces: z.array(z.string()),
  level: z.enum(['breaking', 'possible', 'deprecated']),
  summary: z.string(),
  proof: z.string().describe('What shows it, in plain words'),
  impacted: z.boolean(),
  sites: z.array(site),
  symbol: z.string().nullable().describe('The export, member path or subpath that it is about'),
  declaration: z.object({ before: z.string().nullable(), after: z.string().nullable() }).nullable(),
  note: z
    .object({ evidenceRef: z.string().nullable(), version: z.string().nullable(), text: z.string() })
    .nullable()
    .describe('The release note or @deprecated text behind it'),
});
export type Finding = z.infer<typeof finding>;

export const coverage = z.object({
  uses: z.number(),
  checked: z.number(),
  unchecked: z.array(
    site.extend({ package: z.string(), workspace: z.string(), reason: z.string(), message: z.string() }),
  ),
  skipped: z
    .array(
      z.object({
        kind: z.enum(['package', 'file', 'workspace']),
        name: z.string(),
        reason: z.string(),
        message: z.string(),
      }),
    )
    .describe('What could not be analysed at all'),
  missingNotes: z.array(notesGap),
});
export type Coverage = z.infer<typeof coverage>;
