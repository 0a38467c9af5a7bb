import { join } from 'node:path';
import { stringify } from 'ini';
import { dump } from 'js-yaml';
import major from 'semver/functions/major.js';
import satisfies from 'semver/functions/satisfies.js';
import { groupBy, sortedUnique } from '../../host/collections.ts';
import { cacheDirectory } from '../../host/directories.ts';
import { type JsonObject, isObject, objectOf, stringsOf } from '../../host/json.ts';
import { MINUTE } from '../../host/limits.ts';
import { PRIVATE_FOLDER } from '../resolver-environment.ts';
import type { Stage } from '../resolver.ts';
import { patchKey } from './frozen-check.ts';
import { pnpmfileSetting } from './hooks.ts';
import { effectiveValue } from './registries.ts';
import { configOf } from './settings.ts';
import { WORKSPACE_FILE } from './workspace-file.ts';

/** Settings that say which packages are chosen, or how the lock is written. Any other might run a program or move a write. */
const RESOLUTION_SETTINGS = new Set(
  `packages catalog catalogs overrides packageExtensions patchedDependencies allowUnusedPatches allowNonAppliedPatches
  configDependencies ignoredOptionalDependencies peerDependencyRules supportedArchitectures ignoreCompatibilityDb
  autoInstallPeers autoInstallPeersFromHighestMatch resolvePeersFromWorkspaceRoot projectScopedOptionalPeers
  addMissingPeerTypes dedupePeers dedupePeerDependents dedupeInjectedDeps autoDedupe peersSuffixMaxLength
  linkWorkspacePackages preferWorkspacePackages injectWorkspacePackages excludeLinksFromLockfile resolutionMode
  lockfile lockfileIncludeTarballUrl registries namedRegistries registrySupportsTimeField blockExoticSubdeps
  trustPolicy trustPolicyExclude trustPolicyIgnoreAfter minimumReleaseAgeIgnoreMissingTime referenceTime
  fetchRetries networkConcurrency`.split(/\s+/),
);

/** What a run needs beyond the project's own settings. */
export interface Additions {
  /** The lock's own `settings`. They may have come from the user settings of whoever made it. */
  lockSettings: JsonObject;
  overrides: Record<string, string>;
}

/**
 * Writes the workspace file, .npmrc and the root's manifest. The workspace file is always written, or pnpm would search
 * the parent folders.
 */
export function stageSettings(stage: Stage, { lockSettings, overrides }: Additions): void {
  const { layers, npmrc, workspace } = configOf(stage.root);
  const running = major(stage.managerVersion);
  const inWorkspace = running >= 10 ? workspace : { packages: workspace.packages, ...layers[0]?.data };
  const settings: JsonObject = {
    ...resolutionSettings({ ...lockSettings, ...(running <= 10 ? npmrc : {}), ...inWorkspace }),
    ...pathSettings(stage, inWorkspace),
    ...(running >= 10 ? ageSettings(stage) : {}),
    fetchTimeout: Number(stage.registryConfig['fetch-timeout']) || undefined,
    fetchRetryMintimeout: 500,
    fetchRetryMaxtimeout: 5000,
    updateNotifier: false,
  };
  const manifest = stage.root.manifests.get('.');
  const hasManifest = Boolean(manifest?.text);
  const inManifest = resolutionSettings(objectOf(manifest?.data.pnpm));
  // An override in a place that this major doesn't read has no effect, and no error.
  const holder = running >= 11 || (running === 10 && (settings.overrides || !hasManifest)) ? settings : inManifest;
  if (Object.keys(overrides).length > 0) addOverrides(holder, overrides);

  // A manifest that the project lacks would put the root in the lock.
  if (hasManifest || running <= 9) {
    stage.write('package.json', JSON.stringify({ ...manifest?.data, pnpm: running <= 10 ? inManifest : undefined }));
  }
  stage.write(
    WORKSPACE_FILE,
    dump({ ...settings, packages: settings.packages ?? ['.'] }, { noRefs: true, skipInvalid: true }),
  );
  if (running <= 10) stage.write('.npmrc', asNpmrc(settings));
}

function resolutionSettings(settings: JsonObject): JsonObject {
  const kept = Object.entries(settings).filter(([name, value]) => RESOLUTION_SETTINGS.has(name) && value !== null);
  // The YAML reader leaves numbers as text.
  return Object.fromEntries(
    kept.map(([name, value]) => [name, typeof value === 'string' && /^\d+$/.test(value) ? Number(value) : value]),
  );
}

function pathSettings({ root, directory, trustProject }: Stage, workspace: JsonObject): JsonObject {
  const { lockfile, patchedDependencies } = workspace;
  // An included file gives its paths from its own folder.
  const patches = root.settings.patches.map((patch) => [patchKey(patch), patch.file]);
  return {
    cacheDir: cacheDirectory('pnpm', 'cache'),
    storeDir: cacheDirectory('pnpm', 'store'),
    stateDir: join(directory, PRIVATE_FOLDER),
    pnpmfile: trustProject ? pnpmfileSetting(root) : undefined,
    ...(isObject(lockfile) && { lockfile: { ...lockfile, dir: undefined } }),
    ...(isObject(patchedDependencies) && {
      patchedDependencies: { ...patchedDependencies, ...Object.fromEntries(patches) },
    }),
  };
}

/** If apm has no age limit, pnpm's default one is left on, since its frozen install would apply it too. */
function ageSettings(stage: Stage): JsonObject {
  const { root, releaseAge, registryConfig, managerVersion } = stage;
  const own = (name: string): unknown => effectiveValue(configOf(root), registryConfig, name);
  const minutes = releaseAge ? Math.ceil(releaseAge.milliseconds / MINUTE) : own('minimumReleaseAge');
  return {
    minimumReleaseAge: minutes === undefined ? undefined : Number(minutes),
    minimumReleaseAgeExclude: [
      ...(releaseAge?.exempt ?? stringsOf(own('minimumReleaseAgeExclude'))),
      ...lockedExemptions(stage),
    ],
    // Otherwise pnpm takes a young version and writes an exemption, which the plan would not carry. What is locked stays.
    ...(major(managerVersion) >= 11 && { minimumReleaseAgeStrict: true, trustLockfile: true }),
  };
}

/**
 * Before 12, pnpm also applies the age limit to versions that are already locked. Single versions can be exempted from
 * 10.19.
 */
function lockedExemptions({ graph, releaseAge, managerVersion }: Stage): string[] {
  if (!graph || !releaseAge || !satisfies(managerVersion, '>=10.19 <12')) return [];
  const locked = [...graph.instances.values()].filter(({ source }) => source === 'registry');
  return [...groupBy(locked, ({ name }) => name)].map(
    ([name, copies]) => `${name}@${sortedUnique(copies.map(({ version }) => version)).join(' || ')}`,
  );
}

function addOverrides(settings: JsonObject, added: Record<string, string>): void {
  const own = objectOf(settings.overrides);
  settings.overrides = isObject(own.rules) ? { ...own, rules: { ...own.rules, ...added } } : { ...own, ...added };
}

/** Before 10.5, pnpm takes its plain settings only from here. */
function asNpmrc(settings: JsonObject): string {
  const plain = Object.entries(settings).filter(([, value]) => value !== undefined && typeof value !== 'object');
  return stringify(
    Object.fromEntries(plain.map(([name, value]) => [name.replace(/[A-Z]/g, '-$&').toLowerCase(), value])),
  );
}
