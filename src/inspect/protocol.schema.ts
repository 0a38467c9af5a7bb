import * as z from 'zod';
import { diagnostic } from '../host/diagnostic.schema.ts';
import {
  comparison,
  costs,
  inspectReport,
  lane,
  placement,
  preparation,
  previewReport,
  status,
} from './report.schema.ts';
import { importSite, loadContext, loading } from './snapshot/snapshot.schema.ts';

const requestId = z.union([z.string(), z.number()]);
export type RequestId = z.infer<typeof requestId>;

const envelope = { schemaVersion: z.literal(1).optional(), id: requestId.optional() };
const snapshotId = z.string().optional().describe('By default, that of the latest capture or prepare');
const context = z.strictObject(loadContext.shape).partial().optional();
const limit = z.int().min(1).max(100_000).optional();
const paging = { limit, page: z.string().optional().describe('The `nextPage` of the same request') };
const texts = z.array(z.string()).optional();
const kind = z.enum(['workspace', 'dependency', 'package', 'file', 'export']);
const unit = z.enum(['bytes', 'scalars', 'tokens']);
export type Unit = z.infer<typeof unit>;

// Strict, so that a field which would name another root is refused rather than ignored.
const operation = <Op extends string, Shape extends z.ZodRawShape>(
  op: Op,
  description: string,
  shape: Shape,
): z.ZodObject<typeof envelope & { op: z.ZodLiteral<Op> } & Shape, z.core.$strict> =>
  z.strictObject({ ...envelope, op: z.literal(op), ...shape }).describe(description);

export const queryRequest = z.discriminatedUnion('op', [
  operation('capture', 'Take a snapshot of the project, and give its report', {
    context,
    outline: z.boolean().optional().describe('Only what the locks say, which is quick: no sizes and no imports'),
  }),
  operation('read', "A snapshot's report, or the source of a file or an export", {
    snapshotId,
    element: z.string().optional(),
    line: z.int().min(1).optional().describe('The first line to give'),
    limit,
  }),
  operation('tree', 'The children of an element, or the workspaces', {
    snapshotId,
    element: z.string().optional(),
    ...paging,
  }),
  operation('list', 'Elements of one kind', {
    snapshotId,
    kind: z.enum(['dependency', 'package', 'file']).optional(),
    lane: lane.optional(),
    name: z.string().optional().describe('Text that the label contains'),
    sort: z.enum(['name', 'direct', 'inclusive', 'marginal']).optional(),
    ...paging,
  }),
  operation('explain', 'Why an element is there', { snapshotId, element: z.string(), limit }),
  operation('costs', 'What an element costs', { snapshotId, element: z.string(), unit: unit.optional() }),
  operation('prepare', 'Say what is missing; with `download`, fetch it and give a new snapshot', {
    snapshotId,
    download: z.boolean().optional(),
  }),
  operation('preview', 'Resolve a change in staging, and compare the result with today', {
    selections: texts,
    add: texts,
    remove: texts,
    place: z.array(placement).optional(),
    keepOperator: z.boolean().optional(),
    withCompanions: z.boolean().optional(),
    context,
  }),
  operation('compare', 'Compare two snapshots, by id', { before: z.string(), after: z.string() }),
  operation('cancel', 'Stop a running request', { request: requestId }),
]);
export type QueryRequest = z.infer<typeof queryRequest>;
export type Operation = QueryRequest['op'];
export type RequestOf<Op extends Operation> = Omit<Extract<QueryRequest, { op: Op }>, 'op' | keyof typeof envelope>;

const element = z.object({
  id: z.string(),
  kind,
  label: z.string(),
  lane: lane.nullable(),
  bytes: costs.pick({ direct: true, inclusive: true, shared: true, marginal: true }),
  hasChildren: z.boolean(),
});
export type Element = z.infer<typeof element>;

const page = z.object({
  snapshotId: z.string(),
  elements: z.array(element),
  total: z.number(),
  nextPage: z.string().nullable(),
});

const importLine = importSite.extend({
  owner: z.string().describe('The workspace or the name@version that holds the file'),
  loading,
  condition: z.string().nullable(),
});
export type ExplainedImport = z.infer<typeof importLine>;

const source = z.object({
  snapshotId: z.string(),
  element: z.string(),
  path: z.string(),
  line: z.number().describe('The number of the first of `lines`'),
  lines: z.array(z.string()).nullable().describe('Null for a file that is not text'),
  totalLines: z.number(),
});

const results = {
  capture: inspectReport,
  read: z.union([inspectReport, source]),
  tree: page,
  list: page,
  explain: z.object({
    snapshotId: z.string(),
    element,
    dependencies: z.array(z.string()).describe('What the package itself depends on, as name@version'),
    chains: z.array(z.array(z.string())),
    imports: z.array(importLine).describe('The lines that pull it in'),
    importPath: z.array(importLine).describe("One shortest run of imports from the project's source to it"),
    truncated: z.boolean(),
  }),
  costs: z.object({
    snapshotId: z.string(),
    element: z.string(),
    status,
    unit,
    tokenizer: z.object({ name: z.string(), version: z.string(), encoding: z.string() }).nullable(),
    costs,
    aggregate: z
      .string()
      .nullable()
      .describe('Where no cost can be attributed to it: the element that has the figures'),
    preparation,
  }),
  prepare: z.object({ preparation, report: inspectReport.nullable(), failures: z.array(diagnostic) }),
  preview: previewReport,
  compare: comparison,
  cancel: z.object({ cancelled: z.boolean() }),
};
export type ResultOf<Op extends Operation> = z.infer<(typeof results)[Op]>;
export type Source = z.infer<typeof source>;

export const queryErrorCode = z.enum([
  'invalid-request',
  'unsupported-version',
  'unknown-snapshot',
  'unknown-element',
  'stale',
  'needs-preparation',
  'cancelled',
  'failed',
]);

const reply = {
  schemaVersion: z.literal(1),
  id: requestId.nullable(),
  sequence: z.number().describe('Counts from 0 within one request. A result or an error comes last'),
};

const queryResponse = z.union([
  z.object({
    ...reply,
    type: z.literal('progress'),
    progress: z.object({
      stage: z.string(),
      message: z.string(),
      done: z.number().optional(),
      total: z.number().optional(),
    }),
  }),
  z.object({
    ...reply,
    type: z.literal('error'),
    error: z.object({
      code: queryErrorCode,
      cause: z.string().nullable().describe('For `failed`, the code that the command line would give'),
      message: z.string(),
      hint: z.string().nullable(),
    }),
  }),
  ...Object.entries(results).map(([op, result]) =>
    z.object({ ...reply, type: z.literal('result'), op: z.literal(op), result }),
  ),
]);
export type QueryResponse = z.infer<typeof queryResponse>;

export const documents = { 'query-request': queryRequest, 'query-response': queryResponse };
