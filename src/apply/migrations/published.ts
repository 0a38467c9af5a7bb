import { posix } from 'node:path';
import { parse } from 'jsonc-parser';
import compare from 'semver/functions/compare.js';
import satisfies from 'semver/functions/satisfies.js';
import valid from 'semver/functions/valid.js';
import { compareText } from '../../host/collections.ts';
import type { Diagnostic } from '../../host/diagnostic.schema.ts';
import { type JsonObject, objectOf, stringEntriesOf, stringOf } from '../../host/json.ts';
import { withoutBom } from '../../host/text-form.ts';
import {
  type Instance,
  type LockGraph,
  copyLoadedBy,
  importerEdge,
  labelOf,
  targetOf,
} from '../../managers/lock-graph.ts';
import { packageNameOf } from '../../modules/specifiers.ts';
import type { Target } from '../../plan/resolution.schema.ts';
import type { Upgrade } from '../../plan/upgrade.ts';
import { packageFiles } from '../../registry/package-store.ts';
import type { Registry } from '../../registry/registry.ts';
import type { Migration } from './migration.schema.ts';

export interface PublishedMigration {
  listed: Migration;
  name: string;
  /** The list of migrations that the manifest names. It is a file of the package, or of one of its dependencies. */
  collection: string;
  /** Its module, with the name of the export after a `#`. */
  implementation: string;
  /** A schematic is written for Angular's engine, and a generator for Nx's tree of files. */
  isSchematic: boolean;
  /** The workspaces to run it in, by their paths in the project. */
  workspaces: string[];
}

interface Published {
  migrations: PublishedMigration[];
  warnings: Diagnostic[];
}

/** The migrations in `ng-update` and `nx-migrations` for the releases that the targets cross, oldest first. It runs none. */
export async function publishedMigrations(upgrade: Upgrade, registry: Registry): Promise<Published> {
  const direct = upgrade.targets.filter(({ transitive, from, to }) => !transitive && from !== to);
  const found = await Promise.all(direct.map((target) => migrationsOf(target, upgrade, registry)));
  return {
    migrations: found
      .flatMap(({ migrations }) => migrations)
      .sort(({ listed: a }, { listed: b }) => compare(a.version, b.version) || compareText(a.id, b.id)),
    warnings: found.flatMap(({ warnings }) => warnings),
  };
}

async function migrationsOf(target: Target, { root, after }: Upgrade, registry: Registry): Promise<Published> {
  const { name, from, to } = target;
  const home = root.workspaces.find(({ path }) => target.workspaces.includes(path))?.pathInRoot ?? '.';
  const instance = targetOf(after, importerEdge(after, home, name));
  const read = async (owner: Instance | undefined, path: string): Promise<JsonObject | null> => {
    const files = owner?.source === 'registry' ? await packageFiles(registry, owner) : null;
    const text = files?.ok ? files.value.read(path) : undefined;
    return text === undefined ? null : objectOf(parse(withoutBom(text)));
  };
  // A package that can't be read at all is a gap of the check.
  const manifest = (await read(instance, 'package.json')) ?? {};
  const [collection] = [manifest['nx-migrations'], manifest['ng-update']].flatMap(
    (field) => stringOf(field) ?? stringOf(objectOf(field).migrations) ?? [],
  );
  if (!instance || collection === undefined) return { migrations: [], warnings: [] };

  const lender = instance.edges.find((edge) => edge.name === packageNameOf(collection));
  const list =
    (await read(instance, posix.normalize(collection))) ??
    (await read(targetOf(after, lender), collection.slice((lender?.name.length ?? 0) + 1)));
  if (!list) {
    const message = `${labelOf(instance)} publishes migrations in ${collection}, which can't be read.`;
    return { migrations: [], warnings: [{ code: 'unread-migrations', message }] };
  }
  const generators = objectOf(list.generators);
  const migrations = Object.entries({ ...objectOf(list.schematics), ...generators }).flatMap(([key, value]) => {
    const entry = objectOf(value);
    const version = versionOf(entry.version);
    // Angular's rule: a release's migrations also serve its prereleases, at either end.
    const crossed = `>${from.replace(/-.*/, '-0')} <=${to.replace(/-.*/, '')}`;
    if (!version || !satisfies(version, crossed, { includePrerelease: true }) || !isMet(entry.requires, after, home))
      return [];
    const listed: Migration = {
      id: `${name}:${key}`,
      package: name,
      version,
      description: stringOf(entry.description) ?? '',
      optional: entry.optional === true,
      status: 'not-run',
      files: [],
      leftOut: [],
      output: null,
    };
    const isSchematic = entry.cli ? entry.cli !== 'nx' : !(key in generators);
    const workspaces = target.workspaces.includes(root.path) ? [root.path] : target.workspaces;
    const implementation = stringOf(entry.implementation) ?? stringOf(entry.factory) ?? '';
    return { listed, name: key, collection, implementation, isSchematic, workspaces };
  });
  return { migrations, warnings: [] };
}

/** Lists of migrations also have short versions, such as `18`, `15.2` and `13-beta`. */
function versionOf(value: unknown): string | null {
  const [, major, minor = '.0', patch = '.0', rest = ''] = /^(\d+)(\.\d+)?(\.\d+)?(.*)$/.exec(String(value)) ?? [];
  return valid(`${major}${minor}${patch}${rest}`);
}

/** Nx's `requires` names the versions that other packages must have. */
function isMet(requires: unknown, graph: LockGraph, workspace: string): boolean {
  return stringEntriesOf(requires).every(([name, range]) => {
    const locked = copyLoadedBy(graph, workspace, name);
    return locked !== undefined && satisfies(locked.version, range, { includePrerelease: true });
  });
}
