import * as z from 'zod';
import { diagnostic } from '../../host/diagnostic.schema.ts';
import { finding } from '../../impact/findings.schema.ts';
import { addedPackage, plannedEdit } from '../../plan-file/repairs.schema.ts';
import { blocker, target } from '../../plan/resolution.schema.ts';
import { applySummary } from '../apply.schema.ts';
import { migration } from '../migrations/migration.schema.ts';
import { openUse, verifyCheck, verifyReport } from '../verify/verify.schema.ts';

const sourceEdit = z.object({
  file: z.string(),
  finding: z
    .string()
    .describe('The id of the finding that a new check no longer shows in this file, or of a migration'),
  summary: z.string().describe("That finding's summary"),
  evidence: z.array(z.string()).describe('What the edit is derived from'),
});
export type SourceEdit = z.infer<typeof sourceEdit>;

const suggestion = z.object({
  finding: z.string().describe('The id of a breaking finding that the edits leave'),
  text: z.string().describe("A quotation of the maintainers' on what may take its place, with its source"),
});
export type Suggestion = z.infer<typeof suggestion>;

const fileDiff = z.object({ path: z.string(), diff: z.string().describe('Unified hunks against the file on disk') });

const offer = plannedEdit.extend({
  lines: z.array(z.number()).describe('Where its findings show in the unedited file'),
  doubt: z.string().nullable().describe('Why it is only suggested'),
  packages: z.array(z.string()).describe('The packages that it adds to the plan'),
  diffs: z.array(fileDiff).describe('Of this edit alone'),
});
export type EditOffer = z.infer<typeof offer>;

const remainingLine = finding.extend({
  finding: z.string().describe("The finding's id. Its other fields are here too, with the sites of this line alone"),
  file: z.string(),
  line: z.number(),
  code: z.string().describe('The text of the line'),
  before: z.string().nullable().describe('The old signature'),
  after: z.string().nullable().describe('The new signature'),
  guidance: z
    .string()
    .nullable()
    .describe("The maintainers' words on that name, with a codemod's command where they give one"),
});
export type RemainingLine = z.infer<typeof remainingLine>;

const result = z.enum(['fixed', 'needs-work', 'incomplete']);

export const fixSummary = z.object({
  schemaVersion: z.literal(1),
  status: z
    .enum([...result.options, 'previewed', 'up-to-date', 'blocked', 'declined', 'rolled-back'])
    .describe('The first three are applied, and verification passed, failed or lacked evidence'),
  result: result.nullable().describe('What the edits come to, whether they are written or only previewed'),
  targets: z.array(target),
  added: z.array(addedPackage).describe('The split-off packages that join the plan'),
  blockers: z.array(blocker),
  edits: z.array(sourceEdit),
  files: z.array(z.object({ path: z.string(), content: z.string() })).describe('Each edited source file, whole'),
  removedFiles: z.array(z.string()),
  diffs: z.array(fileDiff).describe('Of those files'),
  remaining: z
    .array(remainingLine)
    .describe('Work for a person: one entry for each finding on a line, after the edits'),
  toJudge: z.array(openUse).describe("What `fixed` does not vouch for, as in verify's report"),
  offers: z.array(offer).describe('Edits that are made only where they are taken by their id'),
  suggestions: z.array(suggestion).describe('Advice that is too doubtful to edit by, or that a check did not bear out'),
  migrations: z
    .array(migration)
    .describe('Those that the packages publish for these releases, in the order of running'),
  impact: verifyCheck.nullable().describe("The source with its edits, judged as by verify's check of that name"),
  warnings: z.array(diagnostic),
  apply: applySummary.nullable(),
  verify: verifyReport.nullable(),
});
export type FixSummary = z.infer<typeof fixSummary>;

export const documents = { fix: fixSummary };
