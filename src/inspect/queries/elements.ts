import { labelOf } from '../../managers/lock-graph.ts';
import { diskCosts } from '../costs/costs.ts';
import { UNAVAILABLE } from '../costs/measures.ts';
import { byteScale } from '../costs/scale.ts';
import type { SnapshotView } from '../costs/view.ts';
import type { Element } from '../protocol.schema.ts';
import type { Lane, Measure } from '../report.schema.ts';
import { fileId } from '../snapshot/element-ids.ts';
import { mayHaveExports } from './source.ts';
import { type QuerySubject, dependenciesOfPackage } from './subjects.ts';

export function elementOf(view: SnapshotView, subject: QuerySubject): Element {
  const { id, kind } = subject;
  return {
    id,
    kind,
    label: labelOfSubject(subject),
    lane: laneOf(view, subject),
    bytes: bytesOf(view, subject),
    hasChildren: hasChildren(view, subject),
  };
}

export function labelOfSubject(subject: QuerySubject): string {
  switch (subject.kind) {
    case 'workspace':
      return subject.workspace.path;
    case 'dependency':
      return subject.dependency.name;
    case 'package':
      return labelOf(subject.instance);
    case 'file':
      return subject.entry[0];
    case 'export':
      return subject.exported.name;
  }
}

/** Null for a workspace, and in an outline, which has followed no imports. An export is loaded with its file. */
export function laneOf(view: SnapshotView, subject: QuerySubject): Lane | null {
  if (subject.kind === 'workspace' || !view.isTraced) return null;
  if (subject.kind === 'dependency') return view.laneOfDependency(subject.dependency);
  if (subject.kind === 'package') return view.laneOfPackage(subject.instance);
  return view.reach.get(fileId(subject.instance.id, subject.entry[0]))?.lane ?? 'on-demand';
}

export function bytesOf(view: SnapshotView, subject: QuerySubject): Element['bytes'] {
  const scale = byteScale(view);
  if (subject.kind === 'export') return ownOnly(UNAVAILABLE);
  return subject.kind === 'file' ? ownOnly(scale.ofFile(subject.entry)) : diskCosts(view, scale, subject.id);
}

/** A file is installed with its package, and can't be removed alone. */
export function ownOnly(direct: Measure): Element['bytes'] {
  return { direct, inclusive: direct, shared: UNAVAILABLE, marginal: UNAVAILABLE };
}

function hasChildren(view: SnapshotView, subject: QuerySubject): boolean {
  if (subject.kind === 'workspace') return subject.workspace.dependencies.length > 0;
  if (subject.kind === 'dependency') return subject.dependency.instance !== undefined;
  if (subject.kind !== 'package') return subject.kind === 'file' && mayHaveExports(subject.entry);
  return view.filesOf(subject.instance).length > 0 || dependenciesOfPackage(view, subject.instance).length > 0;
}
