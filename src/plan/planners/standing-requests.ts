import { RecordCache } from '../../host/cache.ts';
import { groupBy, remembered, sortedUnique } from '../../host/collections.ts';
import type { Diagnostic } from '../../host/diagnostic.schema.ts';
import { type JsonObject, isObject, jsonOrNull, objectOf } from '../../host/json.ts';
import { LIMITS } from '../../host/limits.ts';
import { counted, withoutCredentials } from '../../host/plain-text.ts';
import { acceptsPeer } from '../../inventory/peers.ts';
import { lookupFolders, manifestInFolder } from '../../managers/installed.ts';
import { type Instance, labelOf } from '../../managers/lock-graph.ts';
import type { HttpResponse } from '../../registry/http.ts';
import { type Lookup, failed, found } from '../../registry/lookup.ts';
import { registryOf } from '../../registry/npmrc.ts';
import { readPackageFiles } from '../../registry/package-store.ts';
import type { Registry } from '../../registry/registry.ts';
import type { Baseline } from '../baseline.ts';
import { type Choice, plannedVersion } from '../targets/choice.ts';
import { requiresOf } from './built-in.ts';
import type { PlannerRequest } from './planner.ts';

// A published version never changes, so its record never expires.
const apmKeys = new RecordCache<JsonObject>('apm-keys-1');

// A survey settles every group against the same packages.
const readAlready = new WeakMap<Registry, Map<string, Promise<Lookup<JsonObject>>>>();

/** The `apm.requires` of the declared packages that stay. One that is not met today is not the plan's to mend. */
export async function standingRequests(
  baseline: Baseline,
  choices: Choice[],
): Promise<{ requests: PlannerRequest[]; warnings: Diagnostic[] }> {
  const { root, inventory, registry } = baseline;
  const staying = inventory.direct.flatMap(({ declaration: { workspace, name }, instance }) =>
    instance?.source === 'registry' && plannedVersion(baseline, choices, workspace, name) === instance.version
      ? [{ workspace, name, instance }]
      : [],
  );
  const isMetToday = (workspace: string, { name, range }: Pick<PlannerRequest, 'name' | 'range'>): boolean => {
    const version = plannedVersion(baseline, [], workspace, name) ?? plannedVersion(baseline, [], root.path, name);
    return version !== undefined && acceptsPeer(range, version);
  };

  const manifests = readAlready.get(registry) ?? new Map<string, Promise<Lookup<JsonObject>>>();
  readAlready.set(registry, manifests);
  const unread: string[] = [];
  const requests = [...groupBy(staying, ({ instance }) => labelOf(instance))].map(async ([label, uses]) => {
    const [{ workspace, name, instance }] = uses;
    const manifest = await remembered(manifests, label, async () => {
      const installed = installedManifest(baseline, workspace, name, instance);
      return installed ? found({ apm: installed.apm }) : publishedApmKey(registry, instance);
    });
    if (!manifest.ok) unread.push(`${label} (${manifest.message})`);
    return requiresOf(manifest.ok ? manifest.value : {}, label).map((ask) => ({
      ...ask,
      requestedBy: label,
      workspaces: uses.map((use) => use.workspace).filter((path) => isMetToday(path, ask)),
    }));
  });
  return { requests: (await Promise.all(requests)).flat(), warnings: unreadWarning(sortedUnique(unread)) };
}

function installedManifest({ root }: Baseline, workspace: string, name: string, locked: Instance): JsonObject | null {
  const pathInRoot = root.workspaces.find(({ path }) => path === workspace)?.pathInRoot ?? '.';
  const copies = lookupFolders(pathInRoot, name).map((folder) => manifestInFolder(root.directory, folder));
  return copies.find((copy) => copy?.name === locked.name && copy.version === locked.version) ?? null;
}

/** The published manifest, or from the cache its `apm` key alone. */
async function publishedApmKey(registry: Registry, instance: Instance): Promise<Lookup<JsonObject>> {
  if (registry.lookups.settings.source) return manifestInTarball(registry, instance);
  const packument = `${registryOf(registry.config, instance.name)}${instance.name.replace('/', '%2f')}`;
  const key = withoutCredentials(`${packument}/${instance.version}`);
  const stored = await apmKeys.get(key);
  if (stored) return found(stored);
  const manifest = await manifestInRegistry(registry, packument, instance);
  if (manifest.ok) await apmKeys.set(key, { apm: manifest.value.apm });
  return manifest;
}

/** The version's own document is a small download, but not every registry serves one. */
async function manifestInRegistry(
  registry: Registry,
  packument: string,
  { name, version }: Instance,
): Promise<Lookup<JsonObject>> {
  const ask = (url: string): Promise<Lookup<HttpResponse>> =>
    registry.fetch(name, { url, headers: { accept: 'application/json' }, maxBytes: LIMITS.packumentBytes });
  const own = await ask(`${packument}/${version}`);
  const document = own.ok ? objectOf(jsonOrNull(own.value.body.toString())) : null;
  if (document?.version === version) return found(document);
  const whole = await ask(packument);
  if (!whole.ok) return whole;
  const manifest = objectOf(objectOf(jsonOrNull(whole.value.body.toString())).versions)[version];
  return isObject(manifest) ? found(manifest) : failed('not-found', 'the registry does not list that version');
}

async function manifestInTarball(registry: Registry, instance: Instance): Promise<Lookup<JsonObject>> {
  const files = await readPackageFiles(registry, instance, ['package.json']);
  return files.ok ? found(objectOf(jsonOrNull(files.value['package.json'] ?? ''))) : files;
}

function unreadWarning(unread: string[]): Diagnostic[] {
  const which = `${counted(unread.length, 'package')} that the plan leaves alone, such as ${unread[0]}`;
  return unread.length === 0
    ? []
    : [
        {
          code: 'requires-unknown',
          message: `apm could not read ${which}. They may ask for more upgrades in \`apm.requires\`.`,
        },
      ];
}
