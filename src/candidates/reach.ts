import { groupBy, sortedBy } from '../host/collections.ts';
import { type UsageIndex, toolingLabel } from '../usage/usage-index.ts';
import type { Project } from '../project/project.ts';
import type { Candidate } from './list.schema.ts';

/** How much of the source uses a row's package. */
export type UsageCounts = Pick<
  Candidate,
  'importingFiles' | 'callSites' | 'use' | 'symbols' | 'toolingSites' | 'tooling'
>;

const TOOLING_LISTED = 8;

function unused(name: string): UsageCounts {
  return {
    importingFiles: 0,
    callSites: 0,
    use: name.startsWith('@types/') ? 'types' : 'no-import-found',
    symbols: [],
    toolingSites: 0,
    tooling: [],
  };
}

/**
 * Counts a workspace's uses of a package towards its own declaration. If it has none, they count for the root's, whose
 * copy it loads.
 */
export function reachFinder(project: Project, usage: UsageIndex): (name: string, workspaces: string[]) => UsageCounts {
  // The session's first rows come before the scan.
  if (usage.imports.length + usage.tooling.length === 0) return unused;
  const declared = new Map(
    project.roots.flatMap((root) =>
      root.workspaces.map(({ path, declarations }) => {
        const names = declarations.filter(({ field }) => field !== 'peerDependencies').map(({ name }) => name);
        return [path, { root: root.path, names: new Set(names) }] as const;
      }),
    ),
  );
  const keyOf = ({ workspace, name }: { workspace: string; name: string }): string => {
    const own = declared.get(workspace);
    return `${own?.names.has(name) ? workspace : own?.root}\0${name}`;
  };
  const imports = groupBy(usage.imports, keyOf);
  const uses = groupBy(usage.uses, keyOf);
  const tooling = groupBy(usage.tooling, keyOf);

  return (name, workspaces) => {
    const gather = <T>(groups: Map<string, T[]>): T[] =>
      [...new Set(workspaces)].flatMap((workspace) => groups.get(`${workspace}\0${name}`) ?? []);
    const files = new Set(gather(imports).map(({ file }) => file));
    const sites = gather(uses);
    const symbols = [...groupBy(sites, ({ symbol }) => symbol)].map(([symbol, all]) => ({
      name: symbol,
      sites: all.length,
    }));
    const tools = gather(tooling);
    const otherUse = toolingLabel(tools) ?? 'no-import-found';
    return {
      importingFiles: files.size,
      callSites: sites.length,
      use: files.size > 0 ? 'imported' : name.startsWith('@types/') ? 'types' : otherUse,
      symbols: sortedBy(
        symbols,
        (symbol) => -symbol.sites,
        (symbol) => symbol.name,
      ),
      toolingSites: tools.length,
      tooling: tools.slice(0, TOOLING_LISTED).map(({ workspace: _workspace, name: _name, ...site }) => site),
    };
  };
}
