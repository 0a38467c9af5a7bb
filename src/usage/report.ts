import { groupBy, sortedBy, sortedUnique, uniqueBy } from '../host/collections.ts';
import type { InstallRoot } from '../project/install-root.ts';
import { type SymbolUse, type ToolingUse, type UsageIndex, toolingLabel } from './usage-index.ts';
import type { DependencyUsage, UsageReport } from './usage.schema.ts';

type Dependency = Pick<DependencyUsage, 'workspace' | 'name'>;

const keyOf = ({ workspace, name }: Dependency): string => `${workspace}\0${name}`;

/** The index by workspace and package. `declared` holds the declarations that the scan looked for. */
export function usageReportOf(index: UsageIndex, roots: InstallRoot[], declared: Dependency[]): UsageReport {
  const imports = groupBy(index.imports, keyOf);
  const uses = groupBy(index.uses, keyOf);
  const tooling = groupBy(index.tooling, keyOf);
  const dependencies = distinct([...index.imports, ...index.tooling]).map((dependency): DependencyUsage => {
    const key = keyOf(dependency);
    const files = filesOf(imports.get(key) ?? []);
    const tools = toolingOf(tooling.get(key) ?? []);
    const use = files.length > 0 ? 'imported' : (toolingLabel(tools) ?? 'config');
    return { ...dependency, use, files, symbols: symbolsOf(uses.get(key) ?? []), tooling: tools };
  });
  const used = usedDeclarations(dependencies, roots);
  const noImportFound = distinct(declared).filter((dependency) => !used.has(keyOf(dependency)));
  return { schemaVersion: 1, dependencies, noImportFound, warnings: index.warnings };
}

function toolingOf(uses: ToolingUse[]): DependencyUsage['tooling'] {
  return [...groupBy(uses, ({ file, by }) => `${file}\0${by}`).values()].map((all) => ({
    by: all[0].by,
    file: all[0].file,
    sites: all.map(({ line, column, script, isOwn }) => ({
      line,
      column,
      ...(script && { script }),
      ...(isOwn && { isOwn }),
    })),
  }));
}

function distinct(dependencies: Dependency[]): Dependency[] {
  return sortedBy(
    uniqueBy(dependencies, keyOf).map(({ workspace, name }) => ({ workspace, name })),
    ({ workspace }) => (workspace === '.' ? '' : workspace),
    ({ name }) => name,
  );
}

function filesOf(places: { file: string }[]): string[] {
  return sortedUnique(places.map(({ file }) => file));
}

function symbolsOf(uses: SymbolUse[]): DependencyUsage['symbols'] {
  const bySymbol = groupBy(uses, ({ symbol }) => symbol);
  return sortedBy(bySymbol, ([name]) => name).map(([name, all]) => ({
    name,
    files: filesOf(all),
    sites: all.map(({ file, line, column, specifier, memberPath }) => ({ file, line, column, specifier, memberPath })),
  }));
}

/** A member's use of a package that it does not declare is a use of its root's declaration. */
function usedDeclarations(dependencies: Dependency[], roots: InstallRoot[]): Set<string> {
  const members = new Map(roots.flatMap((root) => root.workspaces.map((member) => [member.path, { root, member }])));
  return new Set(
    dependencies.map(({ workspace, name }) => {
      const { root, member } = members.get(workspace) ?? {};
      const isOwn = member?.declarations.some((declaration) => declaration.name === name);
      return keyOf({ workspace: isOwn || !root ? workspace : root.path, name });
    }),
  );
}
