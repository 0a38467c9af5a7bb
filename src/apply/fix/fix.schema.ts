import * as z from 'zod';
import { finding } from '../../impact/findings.schema.ts';
import { blocker, target } from '../../plan/resolution.schema.ts';
import { applySummary } from '../apply.schema.ts';
import { verifyReport } from '../verify/verify.schema.ts';

const sourceEdit = z.object({
  file: z.string(),
  finding: z.string().describe('The id of the finding that a new check no longer shows in this file'),
  summary: z.string().describe("That finding's summary"),
  evidence: z.array(z.string()).describe('What the edit is derived from'),
});
export type SourceEdit = z.infer<typeof sourceEdit>;

const suggestion = z.object({
  finding: z.string().describe('The id of a breaking finding that the edits leave'),
  text: z.string().describe("A quotation of the maintainers' on what may take its place, with its source"),
});
export type Suggestion = z.infer<typeof suggestion>;

const fixSummary = z.object({
  schemaVersion: z.literal(1),
  status: z
    .enum(['fixed', 'needs-work', 'incomplete', 'up-to-date', 'blocked', 'declined', 'rolled-back'])
    .describe('The first three are applied, and verification passed, failed or lacked evidence'),
  targets: z.array(target),
  blockers: z.array(blocker),
  edits: z.array(sourceEdit),
  remaining: z.array(finding).describe('Work for a person, at its lines after the edits'),
  suggestions: z.array(suggestion).describe('Advice that is too doubtful to edit by, or that a check did not bear out'),
  apply: applySummary.nullable(),
  verify: verifyReport.nullable(),
});
export type FixSummary = z.infer<typeof fixSummary>;

export const documents = { fix: fixSummary };
