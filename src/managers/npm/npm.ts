import { posix } from 'node:path';
import { exists } from '../../host/files.ts';
import { type JsonObject, isObject, objectOf, stringEntriesOf, stringsOf } from '../../host/json.ts';
import { DAY } from '../../host/limits.ts';
import { type Difference, requiredPackages, stateFrom, versionInFolder } from '../installed.ts';
import type { LockGraph } from '../lock-graph.ts';
import type { InstalledState, Manager, NpmConfig, Override, Patch, ReleaseAgeLimit } from '../manager.ts';
import type { Manifest } from '../manifest.ts';
import { globMembers, workspacePatterns } from '../members.ts';
import { splitDescriptor } from '../specifier.ts';
import { EXTENSION_FILES, readNpmLock } from './lock.ts';

export const npm: Manager = {
  findMembers,
  readSettings: async ({ manifests }) => ({
    catalogs: [],
    overrides: overridesIn(objectOf(manifests.get('.')?.data.overrides), ['overrides']),
    patches: patchesIn(manifests.get('.')?.data.patchedDependencies),
    configFiles: ['.npmrc', ...EXTENSION_FILES],
    linksMembersByRange: true,
    locksByFolder: true,
    registryConfig: (npmrc) => npmrc,
    releaseAge,
    unsupported: null,
  }),
  readLock: async (file, root) => readNpmLock(file, root),
  readInstalled: async ({ directory }, { graph }) => readInstalled(directory, graph),
  loadResolver: async () => (await import('./resolver.ts')).npmResolver,
};

/** A later pattern cancels each earlier `!` pattern that covers it, as in npm's map-workspaces. */
async function findMembers(directory: string, manifest: Manifest): Promise<string[]> {
  const include: string[] = [];
  let exclude: string[] = [];
  for (const written of workspacePatterns(manifest)) {
    const marks = /^!*/.exec(written)?.[0].length ?? 0;
    const pattern = written
      .slice(marks)
      .replace(/^\.?\/+/, '')
      .replaceAll('\\', '/');
    if (marks % 2 === 1) exclude.push(pattern);
    else {
      include.push(pattern);
      if (exclude.length === 0) continue;
      const { default: picomatch } = await import('picomatch');
      exclude = exclude.filter((negated) => !picomatch.isMatch(pattern, negated));
    }
  }
  return globMembers(directory, include, exclude);
}

function overridesIn(section: JsonObject, keys: string[]): Override[] {
  return Object.entries(section).flatMap(([key, value]): Override[] => {
    if (isObject(value)) return overridesIn(value, [...keys, key]);
    if (typeof value !== 'string') return [];
    // "." stands for the package whose object it is in.
    const selectors = key === '.' ? keys.slice(1) : [...keys.slice(1), key];
    const { name, rest } = splitDescriptor(selectors.at(-1) ?? key);
    const site = { file: 'package.json', keys: [...keys, key] };
    return [
      {
        name,
        scoped: selectors.length > 1 || rest !== null,
        reachesDirect: selectors.length === 1,
        range: value,
        site,
      },
    ];
  });
}

function patchesIn(section: unknown): Patch[] {
  return stringEntriesOf(section).map(([selector, file]) => {
    const { name, rest } = splitDescriptor(selector);
    return { name, range: rest, file: posix.normalize(file) };
  });
}

function releaseAge(npmrc: NpmConfig): ReleaseAgeLimit | null {
  // npm matches names alone, and takes a leading `!` as a letter.
  const exempt = stringsOf(npmrc['min-release-age-exclude'])
    .flatMap((entry) => entry.split(','))
    .map((entry) => entry.trim())
    .filter((entry) => /^[^!][^@]*$/.test(entry));
  if (npmrc.before instanceof Date)
    return { milliseconds: Date.now() - npmrc.before.getTime(), exempt, setting: 'before' };
  const days = Number(npmrc['min-release-age']);
  return days > 0 ? { milliseconds: days * DAY, exempt, setting: 'min-release-age' } : null;
}

/** Reads each package's own manifest: node_modules/.package-lock.json goes stale when another tool installs. */
function readInstalled(directory: string, graph: LockGraph | null): InstalledState {
  if (!exists(directory, 'node_modules')) return { state: 'absent', diagnostics: [] };
  if (!graph) return { state: 'unknown', diagnostics: [] };

  const required = new Set(requiredPackages(graph).map(({ id }) => id));
  const differences = [...graph.instances.values()].flatMap(({ id, name, version, location, source }): Difference[] => {
    if (location === null || source === 'workspace' || source === 'link') return [];
    const installed = versionInFolder(directory, posix.normalize(location));
    const matches = installed === null ? !required.has(id) : installed.replace(/^v/, '') === version;
    return matches ? [] : [{ name, locked: version, installed }];
  });
  return stateFrom(differences);
}
