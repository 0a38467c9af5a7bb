export type { Element, QueryRequest, QueryResponse } from '../../inspect/protocol.schema.ts';
export type {
  Comparison,
  InspectReport,
  Lane,
  Measure,
  PreviewReport,
  WhyReport,
} from '../../inspect/report.schema.ts';
export type { Snapshot } from '../../inspect/snapshot/snapshot.schema.ts';
export { readSnapshot, saveSnapshot } from '../../inspect/snapshot/store.ts';
export { type InspectOptions, compareSnapshots, inspect, why } from '../inspect.ts';
export { Inspector } from '../inspector.ts';
export { type PreviewOptions, preview } from '../preview.ts';
export { QuerySession } from '../query-session.ts';
