import { sortedBy, uniqueBy } from '../../host/collections.ts';
import { labelOf } from '../../managers/lock-graph.ts';
import type { SnapshotView } from '../costs/view.ts';
import type { ExplainedImport, ResultOf } from '../protocol.schema.ts';
import { fileId, ownerId } from '../snapshot/element-ids.ts';
import type { Link } from '../snapshot/snapshot.schema.ts';
import { DEFAULT_CHAINS, chainsTo } from './chains.ts';
import { elementOf } from './elements.ts';
import { type QuerySubject, dependenciesOfPackage } from './subjects.ts';

/** The chains that install an element, and the import lines that load it. */
export function explain(
  view: SnapshotView,
  subject: QuerySubject,
  limit: number = DEFAULT_CHAINS,
): ResultOf<'explain'> {
  const instance =
    subject.kind === 'workspace'
      ? undefined
      : subject.kind === 'dependency'
        ? subject.dependency.instance
        : subject.instance;
  const { chains, truncated } = chainsTo(view, instance ? [instance] : [], limit);
  const loaded = 'entry' in subject ? fileId(subject.instance.id, subject.entry[0]) : subject.id;
  const imports = sortedBy(
    uniqueBy(linesOf(view, linksTo(view, subject, loaded)), ({ owner, file, line, column }) =>
      JSON.stringify([owner, file, line, column]),
    ),
    ({ owner }) => owner,
    ({ file }) => file,
    ({ line }) => line,
  );
  return {
    snapshotId: view.snapshot.snapshotId,
    element: elementOf(view, subject),
    dependencies: instance ? dependenciesOfPackage(view, instance).map(labelOf) : [],
    chains,
    imports: imports.slice(0, limit),
    importPath: linesOf(view, pathTo(view, loaded)),
    truncated: truncated || imports.length > limit,
  };
}

function linksTo({ imports }: SnapshotView, subject: QuerySubject, loaded: string): Link[] {
  if (subject.kind === 'workspace') return [];
  if (subject.kind === 'dependency') return imports.via(subject.id);
  const links = imports.intoPackage(subject.instance.id);
  if (subject.kind === 'package') return links.filter(({ from }) => ownerId(from) !== subject.id);
  const takes = ({ symbols }: Link): boolean =>
    subject.kind === 'file' || symbols.includes(subject.exported.name) || symbols.includes('*');
  return links.filter((link) => link.to === loaded && takes(link));
}

function pathTo({ reach }: SnapshotView, id: string): Link[] {
  const path: Link[] = [];
  for (let step = reach.get(id); step && !path.includes(step.link); step = reach.get(step.link.from))
    path.unshift(step.link);
  return path;
}

function linesOf({ packages }: SnapshotView, links: Link[]): ExplainedImport[] {
  return links.flatMap(({ from, site, loading, condition }) => {
    const instance = packages.get(ownerId(from) ?? '');
    const owner = instance ? (instance.workspace ?? labelOf(instance)) : from.slice(from.indexOf(':') + 1);
    return site ? [{ owner, ...site, loading, condition }] : [];
  });
}
