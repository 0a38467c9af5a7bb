import { posix } from 'node:path';
import { remembered } from '../../host/collections.ts';
import { objectOf } from '../../host/json.ts';
import { literalPattern } from '../../host/plain-text.ts';
import { packageScope } from '../../modules/file-tree.ts';
import { resolveModule } from '../../modules/resolve.ts';
import { type Rules, rulesOf } from '../../modules/rules.ts';
import { packageNameOf } from '../../modules/specifiers.ts';
import type { Symptom } from '../detection.ts';
import type { Site } from '../findings.schema.ts';
import type { Mount } from '../mount/mount.ts';
import type { LoadObservation } from '../symbolic/observe/observations.ts';
import type { Workspace } from '../workspace.ts';
import { type Executions, siteOf } from './executions.ts';
import { newlyRequiredEsModule } from './load-changes.ts';
import { isEsModule } from './node-rules.ts';

/** How Jest is set up for one workspace. */
interface Runner {
  folder: string;
  /** Its config and the scripts that run it. */
  settings: string;
  rules: Rules;
  /** Where the config says what to compile, or else where it begins. */
  site: Site | undefined;
}

/** The files that Jest takes for tests unless it is told otherwise. */
const TEST = /(?:\/__tests__\/.*|[./](?:test|spec))\.[jt]sx?$/;
const FOR_OTHER_RUNNER = /['"](?:@playwright\/test|node:test|ava|tape?|vitest|mocha)['"]|\bcy\./;
const MODULE_SYNTAX = /^(?:import|export)\b\s*[\w{*'"]/m;
const LOADS_ES_MODULES = /vm-modules|extensionsToTreatAsEsm|useESM|-esm\b/;
/** With one of these, something else may compile the package, stand in for it, or run the tests. */
const MAY_COPE =
  /transformIgnorePatterns['"]?:(?!\s*\[[^\]]*\(\?!)|\bpreset['"]?: ?(?!['" ]*ts-jest['"/])|resolver|projects|vitest|\/jest['"]/;
const FIRST_WITH_EXPORTS = 28;

/**
 * Jest compiles the project's files to CommonJS, and leaves node_modules as it is. So on every Node, a test fails to load
 * a package that has become an ES module.
 */
export function unloadableInTests(runs: Executions): Symptom[] {
  const { workspace, machines } = runs;
  const { before, after } = workspace.mounts;
  const runners = new Map<string, Runner | undefined>();
  return [...machines.after.observer.loads.values()].flatMap((load): Symptom[] => {
    const { source, name, target } = load;
    const isModule = load.loaded?.program.sourceType === 'module';
    const inner = !isModule && load.loader === 'require' ? newlyRequiredEsModule(runs, load) : undefined;
    const scope = isModule || inner ? packageScope(before, source.path) : undefined;
    const runner = scope && remembered(runners, scope.folder, () => runnerIn(workspace, scope.folder));
    if (!runner || isHandled(before, runner, packageNameOf(name) ?? name)) return [];
    // A package that is still CommonJS fails all the same where it requires an ES module.
    const failing = inner ? { source: inner.from, name: inner.specifier } : load;
    if (!loadsAsCommonJs(before, load, runner) || loadsAsCommonJs(after, failing, runner)) return [];
    if (inner && isHandled(before, runner, packageNameOf(inner.specifier) ?? name)) return [];
    const test = testReaching(workspace, load);
    if (!test) return [];
    const isSure =
      test.isSure &&
      (!inner || inner.from === load.loaded) &&
      !load.isGuarded &&
      !MAY_COPE.test(runner.settings) &&
      scope.manifest.type !== 'module';
    const symptom: Omit<Symptom, 'level' | 'sites'> = {
      target,
      basis: 'code',
      change: { kind: 'module-format', name: packageNameOf(name) ?? name, now: 'not-for-jest' },
      proof: `${posix.relative(workspace.job.project, test.path)} loads it through Jest, which can't load an ES module from node_modules unless transformIgnorePatterns lets it compile that package.${inner ? ` ${after.withoutLocations(inner.from.path)} requires the ES module ${inner.specifier}.` : ''}`,
    };
    return [
      { ...symptom, level: isSure ? 'breaking' : 'possible', sites: [siteOf(runs, load)] },
      ...(runner.site ? [{ ...symptom, level: 'possible' as const, sites: [runner.site] }] : []),
    ];
  });
}

function runnerIn(workspace: Workspace, folder: string): Runner | undefined {
  const mount = workspace.mounts.after;
  const jest = mount.packageSeenFrom(folder, 'jest');
  if (!jest) return undefined;
  const homes = [...new Set([folder, mount.layout.root])];
  const configs = homes.flatMap((home) =>
    mount.list(home).files.flatMap((file) => (file.startsWith('jest.config.') ? `${home}/${file}` : [])),
  );
  const manifests = homes.map((home) => objectOf(mount.manifestIn(home)));
  const inManifests = JSON.stringify(manifests.map(({ scripts, jest: config }) => [scripts, config]));
  const settings = [inManifests, ...configs.map((path) => mount.read(path))].join('\n');
  if ((configs.length === 0 && !/\bjest\b|-scripts test\b/.test(settings)) || LOADS_ES_MODULES.test(settings))
    return undefined;

  const path = configs[0] ?? `${folder}/package.json`;
  const text = mount.read(path) ?? '';
  const start = [/transformIgnorePatterns/, configs[0] ? /^/ : /"jest": *\{/]
    .map((one) => text.search(one))
    .find((at) => at >= 0);
  const conditions = [[settings.includes('jsdom') ? 'browser' : 'node', 'require']];
  return {
    folder,
    settings,
    rules: { ...rulesOf('require'), conditions, ignoresExports: parseInt(jest.version) < FIRST_WITH_EXPORTS },
    site: start === undefined ? undefined : { ...workspace.siteAt(path, start), via: 'config' },
  };
}

/** The config names the package, to compile it or to map it, or a mock takes its place. */
function isHandled(mount: Mount, { folder, settings }: Runner, name: string): boolean {
  const isMocked = ['', '.js', '.ts'].some((ending) => mount.kindOf(`${folder}/__mocks__/${name}${ending}`));
  return isMocked || new RegExp(`(?<![\\w-])${literalPattern(name.replace(/\/.*/, ''))}(?![\\w-])`).test(settings);
}

function loadsAsCommonJs(
  mount: Mount,
  { source, name }: Pick<LoadObservation, 'source' | 'name'>,
  { rules }: Runner,
): boolean {
  const found = resolveModule(mount, source.path, name, rules);
  if (found.kind !== 'file') return false;
  return (
    !isEsModule(mount, found.path) && (found.path.endsWith('.cjs') || !MODULE_SYNTAX.test(mount.read(found.path) ?? ''))
  );
}

/** A test that imports the file, itself or through others. It is sure to load it where it mocks none of those. */
function testReaching(
  { imports, mounts }: Workspace,
  { source, name, node }: LoadObservation,
): { path: string; isSure: boolean } | undefined {
  const stemOf = (path: string): string => literalPattern(posix.basename(path.replace(/(?:\/index)?\.\w+$/, '')));
  const isLazy = /\bimport\(\s*$/.test(source.text.slice(0, node.start ?? 0).slice(-20));
  const ways = new Map([[source.path, { stems: [literalPattern(name), stemOf(source.path)], isSure: !isLazy }]]);
  let doubtful: string | undefined;
  for (const [path, { stems, isSure }] of ways) {
    const text = TEST.test(path) ? mounts.before.read(path) : undefined;
    if (text !== undefined && !FOR_OTHER_RUNNER.test(text)) {
      const mocks = new RegExp(`[mM]ock\\(\\s*['"][^'"]*\\b(?:${stems.join('|')})(?:\\.\\w+)?['"]`);
      if (isSure && !mocks.test(text)) return { path, isSure };
      doubtful ??= path;
    }
    const atOnce = new RegExp(
      `(?:^(?:im|ex)port (?!type )[^;'"]*|^\\w[^\\n]*require\\()['"][^'"]*\\b${stemOf(path)}(?:\\.\\w+)?['"]`,
      'm',
    );
    for (const importer of imports.importers.get(path) ?? []) {
      if (ways.has(importer)) continue;
      const isLoaded = isSure && atOnce.test(mounts.before.read(importer) ?? '');
      ways.set(importer, { stems: [...stems, stemOf(importer)], isSure: isLoaded });
    }
  }
  return doubtful === undefined ? undefined : { path: doubtful, isSure: false };
}
