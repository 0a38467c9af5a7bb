import type { Element, RequestOf, ResultOf, Source, Unit } from '../../inspect/protocol.schema.ts';
import type { InspectReport, Preparation, PreviewReport } from '../../inspect/report.schema.ts';
import type { Plan } from '../../plan-file/plan.schema.ts';

export interface InspectorState {
  /** The session is `apm inspect`, with no list under it. */
  standalone: boolean;
  context: RequestOf<'capture'>['context'];
  /** An outline at first, and then the measured snapshot. */
  report: InspectReport | null;
  /** The snapshot is of a previewed change, and not of the project as it is. */
  isWhatIf: boolean;
  /** Each open element's children. Those of an earlier snapshot stay in view until the new ones come. */
  branches: ReadonlyMap<string, { snapshotId: string; elements: Element[] }>;
  /** The ids of the open rows. */
  open: ReadonlySet<string>;
  isFlat: boolean;
  bySize: boolean;
  details: ElementDetails | null;
  downloads: Preparation | null;
  diff: Diff | null;
}

export interface ElementDetails {
  snapshotId: string;
  id: string;
  explanation: ResultOf<'explain'> | null;
  source: Source | null;
  costs: Partial<Record<Unit, ResultOf<'costs'>>>;
}

export type PreviewRequest = RequestOf<'preview'> & { plan?: Plan; prepare?: boolean };

export interface Diff {
  title: string;
  request: PreviewRequest;
  report: PreviewReport | null;
}

export type InspectorJob =
  | { name: 'capture'; context: InspectorState['context'] }
  | { name: 'reopen'; snapshotId: string }
  | { name: 'branch' | 'details' | 'weigh'; snapshotId: string; id: string }
  | { name: 'prepare'; snapshotId: string; download: boolean }
  | { name: 'preview' | 'plan-cost'; request: PreviewRequest };

export type InspectorResult =
  | { type: 'snapshot'; report: InspectReport }
  | { type: 'branch'; snapshotId: string; id: string; elements: Element[] }
  | { type: 'details'; details: Pick<ElementDetails, 'snapshotId' | 'id'> & Partial<ElementDetails> }
  | { type: 'downloads'; downloads: Preparation }
  | { type: 'previewed'; request: PreviewRequest; report: PreviewReport };

/** False for an outline. */
export function isMeasured(report: InspectReport | null): boolean {
  return report?.stages.some(({ name }) => name === 'content') ?? false;
}

/** The keys of the two branches that no element has. */
export const WORKSPACES = 'workspaces';
export const ALL_PACKAGES = 'packages';

export const CLOSED_INSPECTOR: InspectorState = {
  standalone: false,
  context: undefined,
  report: null,
  isWhatIf: false,
  branches: new Map(),
  open: new Set(),
  isFlat: false,
  bySize: false,
  details: null,
  downloads: null,
  diff: null,
};
