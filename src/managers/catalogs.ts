import { objectOf, stringEntriesOf } from '../host/json.ts';
import type { CatalogEntry, SpecifierSite } from './manager.ts';

/** The entries of one catalog, which stands at `site`. */
export function catalogEntries(catalog: string, entries: unknown, { file, keys }: SpecifierSite): CatalogEntry[] {
  return stringEntriesOf(entries).map(([name, range]) => ({
    catalog,
    name,
    range,
    site: { file, keys: [...keys, name] },
  }));
}

/** The entries of a `catalogs` section, which stands at `site`. */
export function namedCatalogEntries(catalogs: unknown, { file, keys }: SpecifierSite): CatalogEntry[] {
  return Object.entries(objectOf(catalogs)).flatMap(([catalog, entries]) =>
    catalogEntries(catalog, entries, { file, keys: [...keys, catalog] }),
  );
}
