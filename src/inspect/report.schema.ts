import * as z from 'zod';
import { diagnostic } from '../host/diagnostic.schema.ts';
import { blocker } from '../plan/resolution.schema.ts';
import { stage, loadContext } from './snapshot/snapshot.schema.ts';

export const lane = z.enum(['static', 'dynamic', 'conditional', 'on-demand']);
export type Lane = z.infer<typeof lane>;

export const measure = z.object({
  value: z.number().nullable(),
  quality: z.enum(['exact', 'estimated', 'unavailable']),
});
export type Measure = z.infer<typeof measure>;

export const costs = z.object({
  direct: measure.describe('Its own files'),
  inclusive: measure.describe('It and all that it depends on, each copy once'),
  shared: measure.describe('The part of `inclusive` that something else keeps too'),
  marginal: measure.describe('What removing it would free. Marginals do not add up'),
  unique: measure.describe('The part of `inclusive` left with one copy of each payload'),
  repeated: measure.describe('The part of `inclusive` in further copies of a payload'),
  reached: measure.describe('The whole files that static and dynamic imports lead to'),
});
export type Costs = z.infer<typeof costs>;

export const status = z.enum(['ready', 'needs-preparation']);

export const preparation = z.object({
  downloads: z.array(z.object({ name: z.string(), version: z.string(), unpackedSize: z.number().nullable() })),
  estimate: measure.describe("The downloads' unpacked bytes"),
  unobtainable: z.array(z.string()).describe('Missing packages that no registry supplies, such as git dependencies'),
});
export type Preparation = z.infer<typeof preparation>;

export const inspectReport = z.object({
  schemaVersion: z.literal(1),
  snapshotId: z.string(),
  status,
  context: loadContext,
  totals: z.object({ instances: z.number(), bytes: measure, unique: measure, repeated: measure, reached: measure }),
  lanes: z.array(z.object({ lane, instances: z.number(), bytes: measure, reached: measure })),
  dependencies: z.array(
    z.object({
      id: z.string(),
      workspace: z.string(),
      name: z.string(),
      version: z.string().nullable(),
      lane,
      bytes: costs,
    }),
  ),
  otherContexts: z
    .array(
      z.object({
        by: z.enum(['platform', 'optional', 'condition']),
        when: z.string(),
        packages: z.array(z.string()),
        bytes: measure,
      }),
    )
    .describe('What another context could add. The entries exclude or overlap each other, so they have no total'),
  preparation,
  stages: z.array(stage),
  diagnostics: z.array(diagnostic),
});
export type InspectReport = z.infer<typeof inspectReport>;

export const whyReport = z.object({
  schemaVersion: z.literal(1),
  name: z.string(),
  chains: z.array(z.array(z.string())).describe('Each from a workspace, through name@version, to the package'),
  truncated: z.boolean().describe('There are more. Each direct dependency that leads there has at least one'),
});
export type WhyReport = z.infer<typeof whyReport>;

const shift = z.object({ before: measure, after: measure, change: measure });
export type Shift = z.infer<typeof shift>;

const packageShift = z.object({
  name: z.string(),
  from: z.array(z.string()).describe('The version of each copy before'),
  to: z.array(z.string()),
  bytes: measure.describe('The change'),
});
export type PackageShift = z.infer<typeof packageShift>;

export const comparison = z.object({
  schemaVersion: z.literal(1),
  before: z.object({ snapshotId: z.string(), context: loadContext }),
  after: z.object({ snapshotId: z.string(), context: loadContext }),
  added: z.array(packageShift),
  removed: z.array(packageShift),
  moved: z.array(packageShift).describe('As many copies, with other versions or other content'),
  duplicated: z.array(packageShift).describe('More copies than before'),
  deduplicated: z.array(packageShift).describe('Fewer copies than before'),
  laneChanges: z.array(z.object({ name: z.string(), from: lane, to: lane })),
  bytes: shift,
  lanes: z.array(z.object({ lane, bytes: shift, reached: shift })),
  diagnostics: z.array(diagnostic),
});
export type Comparison = z.infer<typeof comparison>;

export const placement = z.strictObject({ name: z.string(), lane: z.enum(['static', 'dynamic']) });
export type Placement = z.infer<typeof placement>;

export const previewReport = comparison.extend({
  status: z.enum([...status.options, 'incompatible']),
  placements: z.array(
    z.object({
      ...placement.shape,
      status: z.enum(['placed', 'incompatible', 'unverified']),
      reason: z.string().nullable(),
    }),
  ),
  preparation: preparation.describe('What would make the figures of the change exact'),
  blockers: z.array(blocker).describe('What would block a plan of it'),
});
export type PreviewReport = z.infer<typeof previewReport>;

export const documents = { inspect: inspectReport, why: whyReport, compare: comparison, preview: previewReport };
