import * as z from 'zod';
import { coverage, finding, site } from '../../impact/findings.schema.ts';
import { verdict } from '../../impact/verdict.schema.ts';

export const verifyCheck = z.object({
  name: z.enum(['digests', 'locked', 'installed', 'peers', 'impact', 'scripts']),
  status: z
    .enum(['passed', 'failed', 'unknown', 'skipped'])
    .describe('`unknown`: the evidence is missing. `skipped`: nobody asked for it, or the plan is not applied'),
  details: z.array(z.string()),
});
export type Check = z.infer<typeof verifyCheck>;

const scriptRun = z.object({
  name: z.string(),
  workspace: z.string(),
  status: z.enum(['passed', 'failed']),
  exitStatus: z.number().nullable(),
  output: z.string().nullable().describe('The end of its output, where it failed'),
});
export type ScriptRun = z.infer<typeof scriptRun>;

export const openUse = site.extend({
  cause: z.enum(['lead', 'unchecked']),
  message: z.string(),
});
export type OpenUse = z.infer<typeof openUse>;

export const verifyReport = z.object({
  schemaVersion: z.literal(1),
  status: z.enum(['verified', 'failed', 'incomplete']),
  fingerprint: z.string(),
  checks: z.array(verifyCheck).describe('In the order in which they run'),
  verdicts: z.array(verdict).default([]).describe('Of the source as it is now, without what is waived'),
  waived: z.array(finding).default([]).describe('The findings that the review marks as not applicable'),
  findings: z.array(finding).describe('From a check of the source as it is now'),
  newFaults: z
    .array(finding)
    .default([])
    .describe("What that check can't lay on a package: new compiler errors, and new lines that can't be judged"),
  coverage: coverage.nullable(),
  toJudge: z
    .array(openUse)
    .default([])
    .describe(
      'What `verified` does not vouch for: the leads that nobody has marked, and the uses that were not checked',
    ),
  scripts: z.array(scriptRun).describe('In the order in which they ran'),
  notVerified: z.array(z.string()),
});
export type VerifyReport = z.infer<typeof verifyReport>;

export const documents = { verify: verifyReport };
