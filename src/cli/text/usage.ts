import { groupBy, sortedBy, sortedUnique } from '../../host/collections.ts';
import { counted, firstFew, plainLine } from '../../host/plain-text.ts';
import { toolingInWords } from '../../usage/usage-index.ts';
import type { DependencyUsage, UsageReport } from '../../usage/usage.schema.ts';
import { table } from '../table.ts';
import { indented, paragraphs, workspaceTitle } from './layout.ts';

const SYMBOLS_SHOWN = 5;

/** A table for each workspace, or with `sites` every line that uses each dependency. */
export function usageText(
  { dependencies, noImportFound, warnings }: UsageReport,
  { sites }: { sites: boolean },
): string {
  const byWorkspace = groupBy(dependencies, ({ workspace }) => workspace);
  const sections = sites
    ? dependencies.map(siteLines)
    : [...byWorkspace].map(([workspace, own]) => [workspaceTitle(workspace), ...indented(summaryLines(own))]);
  const unnamed = [...groupBy(noImportFound, ({ workspace }) => workspace)].map(([workspace, own]) =>
    plainLine(`${workspaceTitle(workspace)}: ${own.map(({ name }) => name).join(', ')}`),
  );
  if (unnamed.length > 0) sections.push(['No import found, which does not mean unused', ...indented(unnamed)]);
  if (warnings.length > 0) sections.push(warnings.map(({ message }) => `! ${plainLine(message)}`));
  return paragraphs(sections) || 'No dependencies are declared.';
}

function summaryLines(dependencies: DependencyUsage[]): string[] {
  const rows = dependencies.map(({ name, use, files, symbols }) => {
    if (use !== 'imported') return [name, '', '', `(used by ${use})`];
    const ranked = sortedBy(symbols, (symbol) => -symbol.sites.length).map((symbol) => symbol.name);
    const sites = symbols.reduce((sum, symbol) => sum + symbol.sites.length, 0);
    return [name, String(files.length), String(sites), firstFew(ranked, SYMBOLS_SHOWN)];
  });
  return table([['package', 'files', 'sites', 'symbols'], ...rows], [1, 2]);
}

function siteLines({ workspace, name, files, symbols, tooling }: DependencyUsage): string[] {
  const withSymbol = new Set(symbols.flatMap((symbol) => symbol.files));
  const rows = [
    ...symbols.flatMap((symbol) =>
      symbol.sites.map(({ file, line, column, specifier, memberPath }) => [
        [symbol.name, ...memberPath].join('.') + (specifier === name ? '' : ` from ${specifier}`),
        `${file}:${line}:${column}`,
      ]),
    ),
    ...files.filter((file) => !withSymbol.has(file)).map((file) => ['(import only)', file]),
    ...tooling.flatMap(({ by, file, sites }) =>
      sites.map((site) => [`(${toolingInWords({ by, ...site })})`, `${file}:${site.line}:${site.column}`]),
    ),
  ];
  const count = counted(sortedUnique([...files, ...tooling.map(({ file }) => file)]).length, 'file');
  return [plainLine(`${name}${workspace === '.' ? '' : ` in ${workspace}`}: ${count}`), ...indented(table(rows))];
}
