import { remembered } from '../host/collections.ts';
import { positionFinder } from './markup.ts';
import type { ProjectSource, ProjectSources } from './project-sources.ts';
import type { PackageImport, SymbolUse } from './usage-index.ts';

/** Markup whose code no detector follows, such as an MDX or HTML page. */
export interface Page {
  file: string;
  workspace: string;
  text: string;
}

const RE_EXPORT = /\bexport\s*(?:type\s*)?(?:\*|\{)[^;'"]*?\bfrom\s*['"]([^'"\n]+)/g;

/** The places where a page imports from a file of the project that only passes on a package's exports. */
export async function usesThroughReExports(
  { tree, modules }: ProjectSources,
  sources: ProjectSource[],
  imports: PackageImport[],
  pages: Page[],
): Promise<SymbolUse[]> {
  if (pages.length === 0 || imports.length === 0) return [];
  const byPath = new Map(sources.map((source) => [tree.absolute(source.path), source]));
  const known = new Map<string, string[]>();
  function packagesPassedOnBy(start: string): string[] {
    const names = new Set<string>();
    const reached = new Set([start]);
    for (const path of reached) {
      const source = byPath.get(path);
      for (const [, specifier = ''] of source?.text.matchAll(RE_EXPORT) ?? []) {
        for (const one of imports) if (one.file === source?.path && one.specifier === specifier) names.add(one.name);
        for (const next of source?.leads.get(specifier)?.files ?? []) reached.add(next);
      }
    }
    return [...names];
  }

  const { loadsInMarkup } = await import('./tooling/templates.ts');
  return pages.flatMap(({ file, workspace, text }) =>
    (text.includes('from') ? loadsInMarkup(text, file) : []).flatMap(({ text: specifier, offsetOf }) => {
      const offset = offsetOf(0);
      // A script's `src` runs the file, and takes no name from it.
      if (!/from\s*['"]$/.test(text.slice(Math.max(offset - 20, 0), offset))) return [];
      const { files } = modules.graph.leadOf(tree.absolute(file), specifier);
      const names = files.flatMap((path) => remembered(known, path, () => packagesPassedOnBy(path)));
      return [...new Set(names)].map((name): SymbolUse => {
        const place = { workspace, file, ...positionFinder(text)(offset) };
        return { ...place, name, specifier, symbol: '*', memberPath: [], isUnfollowed: true };
      });
    }),
  );
}
