import { boundCache } from '../host/cache-size.ts';
import { remembered } from '../host/collections.ts';
import { ApmError } from '../host/errors.ts';
import { DAY, MINUTE } from '../host/limits.ts';
import { type Preferences, readPreferences } from '../host/preferences.ts';
import type { Task } from '../host/task.ts';
import { type Inventory, readInventory } from '../inventory/inventory.ts';
import type { ReleaseAgeLimit } from '../managers/manager.ts';
import { CONFIG_FILE, readConfig } from '../project/holds/config.ts';
import { type InstallRoot, projectPath } from '../project/install-root.ts';
import { type Project, findWorkspace, noManifest, openProject } from '../project/project.ts';
import { noteRefresh } from '../registry/last-refresh.ts';
import { Lookups, type RegistrySource } from '../registry/lookups.ts';
import { readNpmrc } from '../registry/npmrc.ts';
import { Registry } from '../registry/registry.ts';

/** What every library call accepts. */
export interface ProjectOptions extends Task {
  /** Any folder of the project. By default, the working directory. */
  cwd?: string;
  /** Only this workspace, by path or by name. */
  workspace?: string;
  /** Only this install root, by path. */
  root?: string;
  /** Use apm's cache, however old, and never the network. */
  offline?: boolean;
  /** Ask the registry again, even where the cache is fresh. */
  refresh?: boolean;
  /** In place of the default registry. Scopes keep their own. */
  registry?: string;
  /** Leave out versions younger than this many days. By default, as apm.config.json says. */
  minAge?: number;
  concurrency?: number;
  lookupBudget?: number;
  registrySource?: RegistrySource;
}

/** One call's view of a project. It reads each lock and each set of registry settings once. */
export interface Context {
  options: ProjectOptions;
  task: Task;
  preferences: Preferences;
  project: Project;
  /** The roots that `root` and `workspace` leave. */
  roots: InstallRoot[];
  /** The path of the one workspace in scope, or null for all. */
  workspace: string | null;
  lookups: Lookups;
  inventoryOf(root: InstallRoot): Promise<Inventory>;
  registryOf(root: InstallRoot): Promise<Registry>;
}

export async function openContext(options: ProjectOptions): Promise<Context> {
  const { cwd = process.cwd(), concurrency, lookupBudget, signal, onProgress } = options;
  validate(options);
  const preferences = await readPreferences({ concurrency, lookupBudget });
  boundCache(preferences.cacheMegabytes);
  const project = await openProject(cwd);
  const workspace = options.workspace === undefined ? null : findWorkspace(project, options.workspace);
  const roots = project.roots.filter(
    (root) => (options.root ?? root.path) === root.path && (workspace === null || root.workspaces.includes(workspace)),
  );
  if (roots.length === 0 && options.root !== undefined) {
    throw new ApmError('unknown-root', `This project has no install root at ${options.root}.`, {
      hint: '`apm status` lists the roots.',
    });
  }

  if (options.refresh) await noteRefresh();
  const lookups = new Lookups({
    offline: options.offline ?? false,
    maxAgeMs: options.refresh ? 0 : preferences.cacheMinutes * MINUTE,
    concurrency: preferences.concurrency,
    budget: preferences.lookupBudget,
    source: options.registrySource,
    signal,
  });
  const inventories = new Map<InstallRoot, Promise<Inventory>>();
  const registries = new Map<InstallRoot, Promise<Registry>>();
  return {
    options,
    task: { signal, onProgress },
    preferences,
    project,
    roots,
    workspace: workspace?.path ?? null,
    lookups,
    inventoryOf: (root) => remembered(inventories, root, () => readInventory(root)),
    registryOf: (root) => remembered(registries, root, () => openRegistry(root, options, lookups)),
  };
}

/** The default root for a call that works on only one: the first in scope, which is usually the project's own. */
export function mainRoot({ roots, project }: Context): InstallRoot {
  const [root] = roots;
  if (!root) throw noManifest(project.directory);
  return root;
}

export function rootAt({ project }: Context, path: string): InstallRoot {
  const root = project.roots.find((each) => each.path === path);
  if (!root) throw new ApmError('unknown-root', `This project has no install root at ${path}.`);
  return root;
}

function validate({ registry, minAge, offline, refresh }: ProjectOptions): void {
  if (registry !== undefined && !/^https?:$/.test(URL.parse(registry)?.protocol ?? '')) {
    throw new ApmError('invalid-option', 'The registry must be an http or https URL.');
  }
  if (minAge !== undefined && !(Number.isFinite(minAge) && minAge >= 0)) {
    throw new ApmError('invalid-option', 'The minimum age must be a number of days, 0 or more.');
  }
  if (offline && refresh) throw new ApmError('invalid-option', "A run can't be both offline and refreshed.");
}

async function openRegistry(
  root: InstallRoot,
  { registry, minAge: flag }: ProjectOptions,
  lookups: Lookups,
): Promise<Registry> {
  const { directory, settings } = root;
  const { minAge: committed } = readConfig(root);
  const minAge = flag ?? committed;
  const setting = flag === undefined ? `minAge in ${projectPath(root, CONFIG_FILE)}` : '--min-age';
  const npmrc = await readNpmrc(directory);
  const config = { ...settings.registryConfig(npmrc), ...(registry === undefined ? {} : { registry }) };
  const own = settings.releaseAge(npmrc);
  // The stricter limit applies, because the manager would refuse a version that is too young for its own.
  const asked: ReleaseAgeLimit | null = minAge ? { milliseconds: minAge * DAY, exempt: [], setting } : null;
  return new Registry(config, asked && asked.milliseconds > (own?.milliseconds ?? 0) ? asked : own, lookups);
}
