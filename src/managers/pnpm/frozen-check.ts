import { readFileSync, statSync } from 'node:fs';
import { resolve } from 'node:path';
import { sha256Hex } from '../../host/digest.ts';
import { type JsonObject, objectOf, stringEntriesOf, stringOf, stringsOf } from '../../host/json.ts';
import { type EdgeKind, isPeer } from '../lock-graph.ts';
import type { ManagedRoot, Patch } from '../manager.ts';
import { type Manifest, type Requirement, requirementsOf } from '../manifest.ts';
import { type Mismatch, sectionMismatches } from '../out-of-step.ts';
import { parseSpecifier, splitDescriptor } from '../specifier.ts';
import { settingOf, valueOf } from './config.ts';
import { importerEntries } from './graph.ts';
import { parseSelector, selectorOf } from './overrides.ts';
import { matchesName } from './peer-rules.ts';
import { configOf } from './settings.ts';
import { WORKSPACE_FILE } from './workspace-file.ts';

/** If a name is declared in several fields, pnpm locks it as the last of these. */
const PRECEDENCE: EdgeKind[] = ['optional-peer', 'peer', 'dev', 'dependency', 'optional'];

/** What pnpm's frozen install would refuse, beyond a missing package or one outside its range. */
export function mismatchesIn(lock: JsonObject, root: ManagedRoot): Mismatch[] {
  // Hooks can rewrite any manifest and any setting, so without running them nothing can be compared.
  if (lock.pnpmfileChecksum) return [];
  return [
    ...[...root.manifests].flatMap(([path, manifest]) => importerMismatches(lock, path, manifest, root)),
    ...catalogMismatches(lock, root),
    ...overrideMismatches(lock, root),
    ...patchMismatches(lock, root),
    ...settingMismatches(lock, root),
  ];
}

function importerMismatches(lock: JsonObject, path: string, manifest: Manifest, root: ManagedRoot): Mismatch[] {
  const requirements = requirementsOf(manifest.data);
  const declared = new Map<string, Requirement>(
    PRECEDENCE.flatMap((kind) => requirements.filter((entry) => entry.kind === kind)).map((entry) => [
      entry.name,
      entry,
    ]),
  );
  const locked = new Map(importerEntries(objectOf(lock.importers)[path]).map((entry) => [entry.name, entry]));
  const rewritten = rewrittenNames(lock, manifest, root);

  function causeFor(name: string): string | null {
    const [wanted, held] = [declared.get(name), locked.get(name)];
    // A runtime comes from `devEngines`.
    if (!wanted) return /^(?:runtime|tool):/.test(held?.specifier ?? '') ? null : `it still has ${name}`;
    if (!held) return isMissed(wanted, objectOf(lock.settings)) ? `it lacks ${name}` : null;
    if (held.specifier !== wanted.range) return `it was made for ${name} at ${held.specifier}, not ${wanted.range}`;
    return isPeer(wanted) || held.kind === wanted.kind ? null : `it has ${name} in another dependency field`;
  }
  return [...new Set([...declared.keys(), ...locked.keys()])].flatMap((name) => {
    const cause = causeFor(name);
    return cause === null || rewritten.some((pattern) => matchesName(pattern, name))
      ? []
      : { file: manifest.path, cause };
  });
}

/** Whether the lock should have had it. A required package from the registry is reported for every manager alike. */
function isMissed({ name, kind, range }: Requirement, settings: JsonObject): boolean {
  if (isPeer({ kind })) return kind === 'peer' && settings.autoInstallPeers === true;
  const source = parseSpecifier(name, range).kind;
  if (source === 'registry' || source === 'catalog') return kind === 'optional';
  return settings.excludeLinksFromLockfile !== true || (source !== 'link' && source !== 'workspace');
}

/** Patterns for the names whose declarations pnpm changes before it locks them. */
function rewrittenNames(lock: JsonObject, manifest: Manifest, root: ManagedRoot): string[] {
  const extensions = Object.entries(objectOf(valueOf(configOf(root), 'packageExtensions')))
    .filter(([selector]) => splitDescriptor(selector).name === manifest.name)
    .flatMap(([, extension]) => requirementsOf(objectOf(extension)));
  const overridden = Object.keys(objectOf(lock.overrides))
    .map(parseSelector)
    .filter(({ parent }) => parent === null || splitDescriptor(parent).name === manifest.name);
  return [...[...extensions, ...overridden].map(({ name }) => name), ...stringsOf(lock.ignoredOptionalDependencies)];
}

/** The lock holds only the entries in use. One that the catalog has lost is reported where it is declared. */
function catalogMismatches(lock: JsonObject, { settings }: ManagedRoot): Mismatch[] {
  return settings.catalogs.flatMap(({ catalog, name, range, site }) => {
    const held = stringOf(objectOf(objectOf(objectOf(lock.catalogs)[catalog])[name]).specifier) ?? range;
    return held === range ? [] : { file: site.file, cause: `it was made for ${name} at ${held}, not ${range}` };
  });
}

function overrideMismatches(lock: JsonObject, { settings, manifests }: ManagedRoot): Mismatch[] {
  const own = requirementsOf(manifests.get('.')?.data ?? {});
  const written = settings.overrides.map((override): [string, string | null] => {
    const range = override.range.startsWith('$')
      ? own.find(({ name }) => `$${name}` === override.range)?.range
      : override.range;
    // The lock records the expanded value of a catalog or a variable, so those are not compared.
    return [selectorOf(override), range === undefined || /^catalog:|\$\{/.test(range) ? null : range];
  });
  const file = settings.overrides[0]?.site.file ?? "pnpm's settings";
  return sectionMismatches('override', file, new Map(written), new Map(stringEntriesOf(lock.overrides)));
}

export function patchKey({ name, range }: Patch): string {
  return range === null ? name : `${name}@${range}`;
}

function patchMismatches(lock: JsonObject, root: ManagedRoot): Mismatch[] {
  const { patches } = root.settings;
  const hashes = new Map(
    Object.entries(objectOf(lock.patchedDependencies)).map(([key, entry]) => [
      key,
      String(objectOf(entry).hash ?? entry),
    ]),
  );
  const edited = patches.flatMap((patch) => {
    const hash = hashes.get(patchKey(patch)) ?? '';
    // pnpm 9 has a shorter hash of another kind.
    const text = hash.length === 64 ? patchText(root.directory, patch.file) : null;
    const isSame = text === null || sha256Hex(text.replaceAll('\r\n', '\n')) === hash;
    return isSame ? [] : { file: patch.file, cause: 'the patch has changed since' };
  });
  const file = settingOf(configOf(root), 'patchedDependencies')?.file ?? "pnpm's settings";
  return [
    ...sectionMismatches('patch for', file, new Map(patches.map((patch) => [patchKey(patch), null])), hashes),
    ...edited,
  ];
}

/** A patch may hold any bytes. pnpm hashes them as decoded from UTF-8. */
function patchText(directory: string, path: string): string | null {
  const file = resolve(directory, path);
  return statSync(file, { throwIfNoEntry: false })?.isFile() ? readFileSync(file, 'utf8') : null;
}

/** Only the project's own settings are compared. The rest may come from the user settings of whoever made the lock. */
function settingMismatches(lock: JsonObject, root: ManagedRoot): Mismatch[] {
  const config = configOf(root);
  const changed = Object.entries(objectOf(lock.settings)).flatMap(([name, held]) => {
    const setting = settingOf(config, name);
    if (!setting || typeof setting.value !== typeof held || setting.value === held) return [];
    return { file: setting.file, cause: `it was made with ${name} set to ${String(held)}` };
  });
  const extensions = settingOf(config, 'packageExtensions');
  const hasExtensions = Object.keys(objectOf(extensions?.value)).length > 0;
  if (hasExtensions === Boolean(lock.packageExtensionsChecksum)) return changed;
  const cause = `it was made ${hasExtensions ? 'without' : 'with'} packageExtensions`;
  return [...changed, { file: extensions?.file ?? WORKSPACE_FILE, cause }];
}
