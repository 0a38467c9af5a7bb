import { typesPackageOf } from '../candidates/flags.ts';
import { groupBy } from '../host/collections.ts';
import { stableId } from '../host/digest.ts';
import { importerEdge, targetOf } from '../managers/lock-graph.ts';
import type { Upgrade } from '../plan/upgrade.ts';
import { PATCH } from '../usage/tooling/file-kinds.ts';
import type { PackageImport, ToolingUse, UsageIndex } from '../usage/usage-index.ts';
import { type Gap, placeOf } from './detection.ts';
import type { Site } from './findings.schema.ts';
import { type Mover, type Movers, moverNamed } from './movers.ts';

/** One place where the project depends on a target. In the end it is either checked, or has a gap that says why not. */
export interface Use extends Site {
  id: string;
  target: string;
  workspace: string;
  /** It alone does not explain the target, as with the use of a package that only moves along. */
  isIncidental?: boolean;
  /** The further targets that lie behind the same package. */
  sharedWith?: string[];
  /** The specifiers that bring the package into its file. */
  imports?: Site[];
  /** It uses the module as a whole, so it works as long as the module loads. */
  isWhole?: boolean;
  tooling?: ToolingUse;
  gap?: Gap;
}

const UNREAD = {
  script: 'A script runs it, and that command could not be held against the new version.',
  config: 'A config is for it or names it, and could not be held against the new version.',
  template: 'Markup uses it, and could not be held against the new version.',
  style: 'A stylesheet uses it, and could not be held against the new version.',
};

const UNFOLLOWED: Gap = {
  reason: 'computed-access',
  message: "It is loaded by a computed name, or by a loader that apm can't follow.",
};

export function useAt({ file, line, column, via }: Site, target: string, workspace: string): Use {
  return { id: stableId(target, placeOf({ file, line, column }), via), file, line, column, via, target, workspace };
}

/** Every use of something that the upgrade moves. One outside code has a gap until a detector settles it. */
export function usesOf({ imports, uses, tooling }: UsageIndex, upgrade: Upgrade, movers: Movers): Use[] {
  const importsOf = groupBy(imports, ({ file, specifier }) => `${file} ${specifier}`);
  const used = new Set(
    uses.flatMap(({ file, specifier, isUnfollowed }) => (isUnfollowed ? [] : `${file} ${specifier}`)),
  );
  const moverFor = moverFinder(upgrade, movers);
  const useOf = (found: Located, via: Site['via'], more: Partial<Use>): Use[] => {
    const mover = moverFor(found.name, found.workspace);
    if (!mover) return [];
    const gap =
      via === 'import' || via === 'manifest' ? undefined : { reason: `unread-${via}` as const, message: UNREAD[via] };
    return [
      {
        ...useAt({ ...found, via }, mover.target, found.workspace),
        isIncidental: mover.relation === 'below',
        sharedWith: mover.sharedWith,
        gap,
        ...more,
      },
    ];
  };
  const loadsOf = ({ file, specifier }: Pick<PackageImport, 'file' | 'specifier'>): Site[] =>
    (importsOf.get(`${file} ${specifier}`) ?? []).map(({ line, column }) => ({ file, line, column, via: 'import' }));
  // Types that move alone change nothing for a tool.
  const hasNewCode = (name: string): boolean =>
    !name.startsWith('@types/') &&
    (moverNamed(movers, name)?.relation === 'above' ||
      [...upgrade.targets, ...upgrade.changes].some((one) => one.name === name));

  return [
    ...uses.flatMap((use) => {
      if (use.isUnfollowed) return useOf(use, 'import', { gap: UNFOLLOWED });
      const loads = loadsOf(use);
      const isWhole = use.symbol === '*' && loads.some(({ line, column }) => line === use.line && column > use.column);
      return useOf(use, use.inMarkup ? 'template' : 'import', { imports: loads, isWhole });
    }),
    // An import that nothing reads still has to load.
    ...imports
      .filter(({ file, specifier }) => !used.has(`${file} ${specifier}`))
      .flatMap((one) => useOf({ ...one, ...one.named[0] }, 'import', { imports: loadsOf(one) })),
    ...tooling
      .filter(({ name }) => hasNewCode(name))
      .flatMap((use) => {
        // A patch or a mock that holds does not show what the project does with the package.
        const isAside = use.tool === PATCH || use.load?.isMock;
        return useOf(use, use.by, { tooling: use, ...(isAside && { isIncidental: true }) });
      }),
  ];
}

type Located = Pick<ToolingUse, 'name' | 'workspace' | 'file' | 'line' | 'column'>;

/**
 * Finds the mover behind a use. There is none in a workspace whose own copy of the package, and of its types, stays the
 * same.
 */
function moverFinder(
  { root, before, after }: Upgrade,
  movers: Movers,
): (name: string, workspace: string) => Mover | undefined {
  const paths = new Map(root.workspaces.map(({ path, pathInRoot }) => [path, pathInRoot]));
  return (name, workspace) => {
    const mover = moverNamed(movers, name);
    if (!mover || mover.relation === 'above') return mover?.isOnlyWayIn ? mover : undefined;
    const [old, fresh] = [before, after].map((graph) =>
      [name, typesPackageOf(name)].map((one) => {
        const edge = importerEdge(graph, paths.get(workspace) ?? '.', one) ?? importerEdge(graph, '.', one);
        return targetOf(graph, edge)?.version;
      }),
    );
    return old?.[0] !== undefined && String(old) === String(fresh) ? undefined : mover;
  };
}
