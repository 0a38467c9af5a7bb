import { isBuiltin } from 'node:module';
import { posix } from 'node:path';
import lt from 'semver/functions/lt.js';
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
import { alwaysLoaded, isEsModule } from './node-rules.ts';

/** How Jest is set up for one workspace. */
interface Runner {
  folder: string;
  version: string;
  /** Its config and the scripts that run it. */
  settings: string;
  rules: Rules;
  /** Where the config says what to compile, or else where it begins. */
  site: Site | undefined;
}

interface Obstacle {
  importer: string;
  specifier: string;
  /** The packages that lead there, any of which a test may mock. */
  way: string[];
  /** If not, Jest can't resolve it. */
  isEsModule: boolean;
}

/** The files that Jest takes for tests unless it is told otherwise. */
const TEST = /(?:\/__tests__\/.*|[./](?:test|spec))\.[jt]sx?$/;
const FOR_OTHER_RUNNER = /['"](?:@playwright\/test|node:test|ava|tape?|vitest|mocha)['"]|\bcy\./;
const MODULE_SYNTAX = /^(?:import|export)\b\s*[\w{*'"]/m;
const LOADS_ES_MODULES = /vm-modules|extensionsToTreatAsEsm|useESM|-esm\b/;
/** With one of these, something else may compile the package, stand in for it, or run the tests. */
const MAY_COPE =
  /transformIgnorePatterns['"]?:(?!\s*\[[^\]]*\(\?!)|\bpreset['"]?: ?(?!['" ]*ts-jest['"/])|resolver|customExportConditions|projects|vitest|\/jest['"]/;
const FIRST_WITH_EXPORTS = 28;
const FIRST_WITH_IMPORTS = '29.4.0';
const FIRST_WITH_PREFIX = '27.1.0';
const MOST_FILES = 300;
const LONGEST_FOLLOWED = 1_000_000;

/**
 * Jest loads modules by rules of its own. It compiles the project's files to CommonJS and leaves node_modules as it is, so
 * on every Node a test fails to load an ES module from there. Old releases also resolve less than Node does.
 */
export function unloadableInTests(runs: Executions): Symptom[] {
  const { workspace, machines } = runs;
  const { before, after } = workspace.mounts;
  const runners = new Map<string, Runner | undefined>();
  const obstacles = new Map<string, Obstacle | undefined>();
  return [...machines.after.observer.loads.values()].flatMap((load): Symptom[] => {
    const { source, name, target } = load;
    const scope = load.loaded && packageScope(before, source.path);
    const runner = scope && remembered(runners, scope.folder, () => runnerIn(workspace, scope.folder));
    if (!scope || !runner) return [];
    const obstacle = remembered(obstacles, `${scope.folder} ${name}`, () => {
      const found = obstacleBehind(workspace, after, runner, load);
      const isToday = (): boolean =>
        resolveModule(before, source.path, name, runner.rules).kind !== 'file' ||
        obstacleBehind(workspace, before, runner, load) !== undefined;
      return found && !isToday() ? found : undefined;
    });
    const test = obstacle && testReaching(workspace, load, obstacle.way);
    if (!obstacle || !test) return [];
    const { importer, specifier, isEsModule: isModule } = obstacle;
    const mayCope =
      MAY_COPE.test(runner.settings) ||
      (runner.settings.includes('jsdom') && before.read(test.path)?.includes('@jest-environment')) ||
      (!isModule && runner.settings.includes('moduleNameMapper'));
    const isSure = test.isSure && !load.isGuarded && !mayCope && scope.manifest.type !== 'module';
    const limit = isModule
      ? "can't load an ES module from node_modules unless transformIgnorePatterns lets it compile that package"
      : `can't resolve ${specifier}`;
    const inner =
      importer === source.path
        ? ''
        : ` ${after.withoutLocations(importer)} requires ${isModule ? 'the ES module ' : ''}${specifier}.`;
    const symptom: Omit<Symptom, 'level' | 'sites'> = {
      target,
      basis: 'code',
      change: isModule
        ? { kind: 'module-format', name: packageNameOf(name) ?? name, now: 'not-for-jest' }
        : { kind: 'bundler-refuses', name: 'Jest', version: runner.version },
      proof: `${posix.relative(workspace.job.project, test.path)} loads it through Jest, which ${limit}.${inner}`,
    };
    return [
      { ...symptom, level: isSure ? 'breaking' : 'possible', sites: [siteOf(runs, load)] },
      ...(runner.site && isModule ? [{ ...symptom, level: 'possible' as const, sites: [runner.site] }] : []),
    ];
  });
}

/** The first load that Jest fails on. It follows what is always required, through the packages that move. */
function obstacleBehind(
  workspace: Workspace,
  mount: Mount,
  runner: Runner,
  { source, name }: LoadObservation,
): Obstacle | undefined {
  const requests = [{ importer: source.path, specifier: name, way: [name] }];
  const seen = new Set<string>();
  for (const request of requests) {
    const { importer, specifier } = request;
    if (specifier.startsWith('node:') && lt(runner.version, FIRST_WITH_PREFIX))
      return { ...request, isEsModule: false };
    const entered = packageNameOf(specifier);
    if (isBuiltin(specifier) || (entered && isHandled(mount, runner, entered))) continue;
    const found = resolveModule(mount, importer, specifier, runner.rules);
    const isUnknownToJest =
      found.kind !== 'file' || (specifier.startsWith('#') && lt(runner.version, FIRST_WITH_IMPORTS));
    if (isUnknownToJest && resolveModule(mount, importer, specifier, 'require').kind === 'file')
      return { ...request, isEsModule: false };
    if (found.kind !== 'file' || !/\.[cm]?js$/.test(found.path) || seen.has(found.path) || seen.size >= MOST_FILES)
      continue;
    seen.add(found.path);
    const owner = mount.packageAt(found.path);
    if (!owner) continue;
    const text = mount.read(found.path) ?? '';
    const moves = workspace.moverOf(owner.name) !== undefined;
    const program =
      (moves || MODULE_SYNTAX.test(text)) && text.length < LONGEST_FOLLOWED ? workspace.treeOf(text) : null;
    const hasModuleSyntax = program ? program.sourceType === 'module' : moves && MODULE_SYNTAX.test(text);
    if (isEsModule(mount, found.path) || (!found.path.endsWith('.cjs') && hasModuleSyntax))
      return { ...request, isEsModule: true };
    requests.push(
      ...alwaysLoaded(moves ? program : null).map((next) => ({
        importer: found.path,
        specifier: next,
        way: packageNameOf(next) ? [...request.way, next] : request.way,
      })),
    );
  }
  return undefined;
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
    version: jest.version,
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

/** A test that imports the file, itself or through others. It is sure to load it where it mocks none of those. */
function testReaching(
  { imports, mounts }: Workspace,
  { source, node }: LoadObservation,
  way: string[],
): { path: string; isSure: boolean } | undefined {
  const stemOf = (path: string): string => literalPattern(posix.basename(path.replace(/(?:\/index)?\.\w+$/, '')));
  const isLazy = /\bimport\(\s*$/.test(source.text.slice(0, node.start ?? 0).slice(-20));
  const ways = new Map([[source.path, { stems: [...way.map(literalPattern), stemOf(source.path)], isSure: !isLazy }]]);
  let doubtful: string | undefined;
  for (const [path, { stems, isSure }] of ways) {
    const text = TEST.test(path) ? mounts.before.read(path) : undefined;
    if (text !== undefined && !FOR_OTHER_RUNNER.test(text)) {
      const mocks = new RegExp(`[mM]ock\\(\\s*['"](?:[^'"]*\\b)?(?:${stems.join('|')})(?:\\.\\w+)?['"]`);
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
