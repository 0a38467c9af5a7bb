import pLimit from 'p-limit';
import { remembered, sortedBy } from '../host/collections.ts';
import type { Diagnostic } from '../host/diagnostic.schema.ts';
import { withoutCredentials } from '../host/plain-text.ts';
import { unresolvedIn } from '../inspect/costs/costs.ts';
import { SnapshotView } from '../inspect/costs/view.ts';
import { preparationOf } from '../inspect/queries/preparation.ts';
import { type Surroundings, downloadOf, withContent } from '../inspect/snapshot/content.ts';
import { type SnapshotDraft, sealed } from '../inspect/snapshot/draft.ts';
import { withInstall } from '../inspect/snapshot/install.ts';
import { installedGraph } from '../inspect/snapshot/installed-graph.ts';
import { type RootGraph, outline } from '../inspect/snapshot/outline.ts';
import type { Package } from '../inspect/snapshot/snapshot.schema.ts';
import { withProjectImports } from '../inspect/trace/project-imports.ts';
import { downloadsInWords } from '../inspect/wording.ts';
import { labelOf } from '../managers/lock-graph.ts';
import { Lookups } from '../registry/lookups.ts';
import { unpack } from '../registry/package-store.ts';
import { Registry } from '../registry/registry.ts';
import { type InstallRoot, projectPath } from '../project/install-root.ts';
import { type Context, mainRoot } from './context.ts';

/** A root as it is: by its lock, or else by its node_modules. */
export async function graphToday(context: Context, root: InstallRoot): Promise<RootGraph> {
  const { lock, diagnostics } = await context.inventoryOf(root);
  const message = `${projectPath(root, 'package.json')} has no lock, so only what is installed is known.`;
  return {
    root,
    graph: lock?.graph ?? installedGraph(root),
    estimated: false,
    diagnostics: diagnostics.map((one) => (one.code === 'no-lock' ? { ...one, message } : one)),
  };
}

/**
 * The snapshot that a preparation starts from. An outline is measured first, and a root without a lock or an install is
 * resolved in staging.
 */
export async function preparable(context: Context, view: SnapshotView): Promise<SnapshotView> {
  const { snapshot } = view;
  const unresolved = unresolvedIn(view).map(({ workspace }) => workspace);
  const needsResolving = (root: InstallRoot): boolean =>
    root.lockfile === null && root.workspaces.some(({ path }) => unresolved.includes(path));
  if (!context.roots.some(needsResolving))
    return view.isTraced ? view : new SnapshotView(sealed(await measured(context, snapshot)));
  const { graphOnceInstalled } = await import('./changed-root.ts');
  const roots = await Promise.all(
    context.roots.map((root) => (needsResolving(root) ? graphOnceInstalled : graphToday)(context, root)),
  );
  return new SnapshotView(sealed(await measured(context, outline(roots, snapshot.scope, snapshot.context))));
}

/**
 * Adds the install, the packages' content and the project's imports to an outline. It reads only the project and apm's
 * cache.
 */
export async function measured(context: Context, outlined: SnapshotDraft): Promise<SnapshotDraft> {
  const { project, task, preferences } = context;
  const installed = await withInstall(outlined, project.directory, task);
  const draft = await withContent(installed, surroundingsOf(context));
  return withProjectImports(draft, project, { ...task, sourceCache: preferences.sourceCache });
}

export function surroundingsOf(context: Context): Surroundings {
  const lookups = new Lookups({ ...context.lookups.settings, offline: true, budget: Infinity });
  const registries = new Map<string, Promise<Registry>>();
  return {
    projectDirectory: context.project.directory,
    task: context.task,
    cachedRegistry: (root) =>
      remembered(registries, root, async () => new Registry((await registryAt(context, root)).config, null, lookups)),
  };
}

/** Brings the registry's size of each package into apm's cache. It downloads no package. */
export async function withSizes(context: Context, packages: Package[]): Promise<Package[]> {
  const sized = packages.map(async (instance) => {
    if (instance.content !== null || instance.unpackedSize !== null || instance.source !== 'registry') return instance;
    const manifest = await (await registryAt(context, instance.root)).manifest(instance.name, instance.version);
    return { ...instance, unpackedSize: manifest.ok ? manifest.value.dist.unpackedSize : null };
  });
  return Promise.all(sized);
}

/** Says what it will download, then unpacks it into apm's cache. Gives what failed. */
export async function download(context: Context, packages: Package[]): Promise<Diagnostic[]> {
  const preparation = preparationOf(packages);
  const total = preparation.downloads.length;
  if (total === 0) return [];
  const report = context.task.onProgress;
  report?.({ stage: 'prepare', message: `Downloading ${downloadsInWords(preparation)} into apm's cache` });
  const finished = new Set<string>();
  const failures = new Map<string, Diagnostic>();
  const limit = pLimit(context.preferences.concurrency);
  await limit.map(packages, async (instance) => {
    const [reference, label] = [instance.content === null && downloadOf(instance), labelOf(instance)];
    if (!reference) return;
    context.task.signal?.throwIfAborted();
    const folder = await unpack(await registryAt(context, instance.root), reference);
    if (!folder.ok)
      failures.set(label, {
        code: folder.code,
        message: withoutCredentials(`Can't download ${label}: ${folder.message}.`),
      });
    report?.({ stage: 'download', message: 'Downloading', done: finished.add(label).size, total });
  });
  return sortedBy(failures.values(), ({ message }) => message);
}

function registryAt(context: Context, path: string): Promise<Registry> {
  return context.registryOf(context.project.roots.find((root) => root.path === path) ?? mainRoot(context));
}
