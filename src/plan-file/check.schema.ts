import * as z from 'zod';
import { checklistItem } from '../checklist/checklist.schema.ts';
import { evidenceRecord } from '../evidence/evidence.schema.ts';
import { diagnostic } from '../host/diagnostic.schema.ts';
import { coverage, finding } from '../impact/findings.schema.ts';
import { impactMap } from '../impact/map/impact-map.schema.ts';
import { verdict } from '../impact/verdict.schema.ts';
import { blocker, packageChange, target } from '../plan/resolution.schema.ts';
import { freshness } from '../registry/freshness.schema.ts';

export const checkReport = z.object({
  schemaVersion: z.literal(1),
  repository: z.string().describe('An identity of the project that is the same in every checkout'),
  sources: z
    .array(z.object({ path: z.string(), digest: z.string() }))
    .describe('The files that use a target, as they were'),
  base: z
    .object({ ref: z.string(), commit: z.string().describe('The merge base') })
    .nullable()
    .default(null)
    .describe('Set where the targets are what a branch changed'),
  targets: z
    .array(target.omit({ edits: true }))
    .describe('On a branch, `from` is empty for a package that is added, and `to` for one that is removed'),
  changes: z.array(packageChange).default([]).describe('Every package whose locked versions differ'),
  verdicts: z.array(verdict).default([]).describe('One for each target, in their order'),
  findings: z.array(finding),
  repairable: z
    .array(z.object({ file: z.string(), line: z.number() }))
    .default([])
    .describe('The broken lines that `fix` repairs'),
  coverage,
  impactMap,
  checklist: z.array(checklistItem),
  evidence: z.array(evidenceRecord.omit({ text: true })),
  highestClean: z.record(z.string(), z.string().nullable()),
  blockers: z.array(blocker).describe('What would block a plan of these targets'),
  warnings: z.array(diagnostic),
  freshness,
});
export type CheckReport = z.infer<typeof checkReport>;

export const documents = { check: checkReport };
