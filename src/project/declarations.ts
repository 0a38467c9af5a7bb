import { sortedBy } from '../host/collections.ts';
import { stringEntriesOf } from '../host/json.ts';
import type { CatalogEntry, SpecifierSite } from '../managers/manager.ts';
import { DEPENDENCY_FIELDS, type DependencyField, type Manifest } from '../managers/manifest.ts';
import { type Specifier, parseSpecifier } from '../managers/specifier.ts';

/** One entry in a dependency field of one workspace. */
export interface Declaration {
  /** Relative to the project. */
  workspace: string;
  field: DependencyField;
  /** The key in the manifest, for an alias too. */
  name: string;
  /** The manifest's own text, which may be a catalog reference. */
  written: string;
  catalog: string | null;
  /** The text that decides the version: the catalog's entry where there is one, else `written`. */
  range: string;
  /** `range`, parsed. It is still a catalog reference where the catalog lacks the name. */
  specifier: Specifier;
  /** Where `range` is written, relative to the install root. */
  site: SpecifierSite;
}

export function declarationsOf(workspace: string, manifest: Manifest, catalogs: CatalogEntry[]): Declaration[] {
  const declarations = DEPENDENCY_FIELDS.flatMap((field) =>
    stringEntriesOf(manifest.data[field]).map(([name, written]): Declaration => {
      const specifier = parseSpecifier(name, written);
      const site = { file: manifest.path, keys: [field, name] };
      const own = { workspace, field, name, written, catalog: null, range: written, specifier, site };
      if (specifier.kind !== 'catalog') return own;
      const { catalog } = specifier;
      const entry = catalogs.find((candidate) => candidate.catalog === catalog && candidate.name === name);
      if (!entry) return { ...own, catalog };
      return { ...own, catalog, range: entry.range, specifier: parseSpecifier(name, entry.range), site: entry.site };
    }),
  );
  return sortedBy(declarations, ({ name }) => name);
}
