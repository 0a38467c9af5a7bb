import { type JsonObject, objectOf, stringOf } from '../../host/json.ts';
import { withoutSuffixes } from './graph.ts';

/**
 * Format 6 has one section for packages and their snapshots, puts `/` before the keys of registry packages and no name
 * in the others, and keeps a lone project's dependencies at the top.
 */
export function inFormat9(data: JsonObject): JsonObject {
  const entries = Object.entries(objectOf(data.packages)).map(([key, value]) => {
    const entry = objectOf(value);
    return { key, entry, id: key.startsWith('/') ? key.slice(1) : `${stringOf(entry.name) ?? 'unnamed'}@${key}` };
  });
  const ids = new Map(entries.map(({ key, id }) => [key, id]));
  const rekeyed = (reference: unknown): unknown => ids.get(String(reference)) ?? reference;
  const withEdges = (owner: unknown, convert: (value: unknown) => unknown): JsonObject =>
    mapValues(owner, (section, field) =>
      /^(?:d|devD|optionalD)ependencies$/.test(field) ? mapValues(section, convert) : section,
    );
  const rekeyedEntry = (entry: unknown): JsonObject => ({
    ...objectOf(entry),
    version: rekeyed(objectOf(entry).version),
  });

  return {
    importers: mapValues(data.importers ?? { '.': data }, (importer) => withEdges(importer, rekeyedEntry)),
    packages: Object.fromEntries(entries.map(({ id, entry }) => [withoutSuffixes(id), entry])),
    snapshots: Object.fromEntries(entries.map(({ id, entry }) => [id, withEdges(entry, rekeyed)])),
  };
}

function mapValues(section: unknown, convert: (value: unknown, key: string) => unknown): JsonObject {
  return Object.fromEntries(Object.entries(objectOf(section)).map(([key, value]) => [key, convert(value, key)]));
}
