import { groupBy, uniqueBy } from '../../host/collections.ts';
import type { Task } from '../../host/task.ts';
import { NO_COSTS, costsOf, payloadOf, reachedParts } from '../costs/costs.ts';
import { loadsHere } from '../costs/import-reach.ts';
import { exact, sumOf } from '../costs/measures.ts';
import { type Scale, byteScale, scalarScale, tokenScale } from '../costs/scale.ts';
import { countTokens } from '../costs/tokens.ts';
import type { SnapshotView } from '../costs/view.ts';
import type { ResultOf, Unit } from '../protocol.schema.ts';
import type { Costs } from '../report.schema.ts';
import { fileId } from '../snapshot/element-ids.ts';
import type { FileEntry, Link, Package } from '../snapshot/snapshot.schema.ts';
import { ownOnly } from './elements.ts';
import { preparationOf, statusOf } from './preparation.ts';
import type { QuerySubject } from './subjects.ts';

export async function elementCosts(
  view: SnapshotView,
  subject: QuerySubject,
  unit: Unit,
  projectDirectory: string,
  task: Task,
): Promise<ResultOf<'costs'>> {
  const held = view.holding.heldBy([subject.id]);
  const counted = unit === 'tokens' ? await countTokens(projectDirectory, filesWeighed(view, subject), task) : null;
  const scale = counted ? tokenScale(view, counted.counts) : unit === 'bytes' ? byteScale(view) : scalarScale(view);
  return {
    snapshotId: view.snapshot.snapshotId,
    element: subject.id,
    status: statusOf(view, held),
    unit,
    tokenizer: counted?.tokenizer ?? null,
    costs: costsOfSubject(view, scale, subject),
    aggregate: subject.kind === 'export' ? fileId(subject.instance.id, subject.entry[0]) : null,
    preparation: preparationOf(view.installed(held)),
  };
}

/** An export has no cost of its own, since a file's code can't be divided among its exports. */
function costsOfSubject(view: SnapshotView, scale: Scale, subject: QuerySubject): Costs {
  if (subject.kind === 'export') return NO_COSTS;
  if (subject.kind !== 'file') return costsOf(view, scale, subject.id);
  const size = scale.ofFile(subject.entry);
  const start: Link[] = view.imports.intoPackage(subject.instance.id).filter(({ to }) => to === subject.id);
  const reach = view.imports.reach(start, loadsHere);
  return {
    ...ownOnly(size),
    unique: size,
    repeated: exact(0),
    reached: sumOf(reachedParts(view, scale, reach).values()),
  };
}

/**
 * Finds the files that the figures depend on, by computing them once with a scale that only records what it is asked.
 */
function filesWeighed(view: SnapshotView, subject: QuerySubject): { instance: Package; files: FileEntry[] }[] {
  const files = new Set<FileEntry>();
  const ofFile: Scale['ofFile'] = (entry) => exact(files.add(entry).size);
  costsOfSubject(view, { ofFile, ofPackage: (instance) => sumOf(view.filesOf(instance).map(ofFile)) }, subject);
  const weighed = uniqueBy(view.snapshot.packages, payloadOf).flatMap((instance) =>
    view.filesOf(instance).flatMap((entry) => (files.has(entry) ? [{ instance, entry }] : [])),
  );
  return [...groupBy(weighed, ({ instance }) => instance)].map(([instance, own]) => ({
    instance,
    files: own.map(({ entry }) => entry),
  }));
}
