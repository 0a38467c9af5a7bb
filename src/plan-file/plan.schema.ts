import * as z from 'zod';
import { advisoryChanges } from '../advisories/advisories.schema.ts';
import { checklistItem } from '../checklist/checklist.schema.ts';
import { diagnostic } from '../host/diagnostic.schema.ts';
import { coverage, finding } from '../impact/findings.schema.ts';
import { impactMap } from '../impact/map/impact-map.schema.ts';
import { verdict } from '../impact/verdict.schema.ts';
import { MANAGER_NAMES } from '../managers/known-managers.ts';
import { blocker, packageChange, target } from '../plan/resolution.schema.ts';
import { freshness } from '../registry/freshness.schema.ts';
import { NO_REPAIRS, plannedRepairs } from './repairs.schema.ts';

const digest = z.string().regex(/^sha256:[0-9a-f]{64}$/);

const plannedFile = z.object({
  path: z.string(),
  role: z.enum(['manifest', 'catalog', 'lock']),
  before: digest.nullable().describe('Null where the file is new'),
  after: digest,
  content: z.string(),
  diff: z.string().nullable().describe('The change as unified hunks, for reading. Null for a lock'),
});
export type PlannedFile = z.infer<typeof plannedFile>;

export const step = z.object({
  id: z.string(),
  kind: z.enum(['write', 'install']),
  path: z.string().describe('The file to write, or the root to install'),
  description: z.string(),
  prerequisites: z.array(z.string()),
});
export type Step = z.infer<typeof step>;

export const mark = z.object({
  id: z.string().describe('The id of a finding or a checklist item'),
  state: z.enum(['reviewed', 'not-applicable', 'needs-work']).nullable(),
  note: z.string().nullable(),
});
export type Mark = z.infer<typeof mark>;

export const review = z.object({
  status: z.enum(['checked', 'partly checked', 'not checked']),
  notChecked: z.array(z.string()).describe('The names of the targets that no check covers'),
  changedSources: z.array(z.string()).describe('Files that changed between the check and the plan'),
  verdicts: z.array(verdict).default([]).describe('One for each target that was checked'),
  findings: z.array(finding),
  coverage: coverage.nullable(),
  impactMap: impactMap.nullable(),
  impactMapConfirmed: z.boolean(),
  checklist: z.array(checklistItem),
  marks: z.array(mark),
});
export type Review = z.infer<typeof review>;

export const plan = z.object({
  schemaVersion: z.literal(1),
  status: z.enum(['ready', 'blocked']),
  fingerprint: digest.describe('Of the inputs, the targets and the executor'),
  root: z.string().describe('The install root that it plans'),
  request: z
    .object({ selections: z.array(z.string()), keepOperator: z.boolean(), trustProject: z.boolean() })
    .describe('Selections that plan the same targets again'),
  inputs: z
    .array(z.object({ path: z.string(), digest }))
    .describe('For each file that decides the resolution, a digest of what in it matters'),
  targets: z.array(target),
  blockers: z.array(blocker),
  warnings: z.array(diagnostic),
  unknown: z.array(diagnostic.extend({ name: z.string() })).describe('Packages that could not be looked up'),
  files: z.array(plannedFile),
  repairs: plannedRepairs.default(NO_REPAIRS).describe('The source edits that are written with the files'),
  changes: z.array(packageChange),
  advisories: advisoryChanges.nullable().default(null).describe('What the new lock does to known vulnerabilities'),
  graph: z.array(
    z.object({
      name: z.string(),
      version: z.string(),
      source: z.string(),
      integrity: z.string().nullable(),
    }),
  ),
  steps: z.array(step),
  executor: z.object({
    planFormat: z.literal([1, 2]).describe('2 where the plan has repairs, which earlier releases would leave out'),
    manager: z.enum(MANAGER_NAMES).nullable(),
    major: z.number().nullable().describe('Null where no manager ran'),
  }),
  shipment: z.object({ overTheAir: z.enum(['eligible', 'ineligible', 'unknown']), reason: z.string() }),
  review,
  freshness,
});
export type Plan = z.infer<typeof plan>;

export const documents = { plan };
