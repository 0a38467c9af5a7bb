import { ApmError } from '../../host/errors.ts';
import { didYouMean } from '../../host/suggestion.ts';
import { labelOf } from '../../managers/lock-graph.ts';
import { packageNameOf } from '../../usage/module-references.ts';
import type { Placement, PreviewReport } from '../report.schema.ts';
import type { SnapshotDraft } from '../snapshot/draft.ts';
import type { Package, ProjectImport } from '../snapshot/snapshot.schema.ts';
import { ImportResolver } from '../trace/import-resolver.ts';

type Outcome = PreviewReport['placements'][number];

/** Pretends that the project loads each package in the given lane. An impossible placement is reported and skipped. */
export function withPlacements(
  draft: SnapshotDraft,
  placements: Placement[],
  projectDirectory: string,
): { draft: SnapshotDraft; outcomes: Outcome[] } {
  const resolver = new ImportResolver(draft, projectDirectory);
  let { imports } = draft;
  const outcomes = placements.map((placement): Outcome => {
    const { name } = placement;
    if (placements.some((other) => other.name === name && other.lane !== placement.lane))
      throw new ApmError('wrong-call', `${name} can't be placed in two lanes.`);
    const declaring = draft.workspaces.filter(
      ({ path, dependencies }) => path === (draft.scope ?? path) && dependencies.some((edge) => edge.name === name),
    );
    if (declaring.length === 0) {
      const declared = draft.workspaces.flatMap(({ dependencies }) => dependencies.map((edge) => edge.name));
      throw new ApmError('unknown-package', `${name} can't be placed, since no workspace would declare it.`, {
        hint:
          didYouMean(
            name,
            declared.filter((other) => other !== name),
          ) ?? 'Add it in the same preview.',
      });
    }
    const isMoved = (each: ProjectImport): boolean =>
      packageNameOf(each.specifier) === name &&
      each.loading !== 'types' &&
      each.workspace === (draft.scope ?? each.workspace);
    const written = imports.filter(isMoved);
    const supposed = written.length > 0 ? written : declaring.map(({ path }) => mainImport(path, name));
    const placed = supposed.map((each) => inLane(each, placement, imports));
    const instances = placed.map(({ workspace }) => resolver.namedIn(workspace, name).instance);
    const [reason] = placed.flatMap((each, index) => obstacle(resolver, instances[index], each, draft) ?? []);
    if (reason) return { ...placement, status: 'incompatible', reason };
    imports = [...imports.filter((each) => !isMoved(each)), ...placed];
    return instances.every((instance) => instance && (instance.content !== null || instance.workspace !== null))
      ? { ...placement, status: 'placed', reason: null }
      : { ...placement, status: 'unverified', reason: `The format of ${name} is not known until it is prepared.` };
  });
  return { draft: { ...draft, imports }, outcomes };
}

function mainImport(workspace: string, specifier: string): ProjectImport {
  return { workspace, specifier, syntax: 'import', loading: 'static', symbols: [], site: null };
}

/** Any module can call `import()`. At the top level, a workspace that only ever requires has `require` alone. */
function inLane(written: ProjectImport, { lane }: Placement, imports: ProjectImport[]): ProjectImport {
  if (written.site !== null && written.loading === lane) return written;
  const own = imports.filter(({ workspace, loading }) => workspace === written.workspace && loading === 'static');
  const isCommonJs = own.length > 0 && own.every(({ syntax }) => syntax === 'require');
  const keepsRequire = written.site !== null && written.syntax === 'require';
  return {
    ...written,
    loading: lane,
    syntax: keepsRequire || (lane === 'static' && isCommonJs) ? 'require' : 'import',
  };
}

function obstacle(
  resolver: ImportResolver,
  instance: Package | undefined,
  request: ProjectImport,
  { context }: SnapshotDraft,
): string | null {
  if (!instance) return null;
  if (!resolver.present.has(instance)) return `${labelOf(instance)} is not installed on ${context.os}/${context.cpu}.`;
  const modules = resolver.modulesOf(instance);
  const loadsBy = (syntax: ProjectImport['syntax']): boolean =>
    resolver
      .entriesOf(instance, { ...request, syntax })
      .some(({ to, condition }) => condition === null && to !== instance.id);
  if (!modules || loadsBy(request.syntax)) return null;
  if (modules.hasOnlyTypes) return `${labelOf(instance)} has only type declarations, and nothing to load.`;
  const other = request.syntax === 'import' ? 'require' : 'import';
  return loadsBy(other)
    ? `${labelOf(instance)} offers ${request.specifier} only to \`${other}\`, and this would load it by \`${request.syntax}\`.`
    : `${labelOf(instance)} has no module to load at ${request.specifier} in this context.`;
}
