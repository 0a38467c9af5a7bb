import { beforeEach, describe, expect, test, vi } from 'vitest';
import { moversOf } from '../../src/impact/movers.ts';
import { instanceOf } from '../../src/managers/lock-graph.ts';
import { cacheDirectory } from '../../src/host/directories.ts';
import { runManager } from '../support/managers.ts';
import { contentsOf, makeProject, writeFiles } from '../support/project.ts';
import { found, lines, upgradeOf } from './checking.ts';

const typed = (declarations, more = {}) => ({ files: { 'index.js': '', 'index.d.ts': declarations }, ...more });
const kitTaking = (type) =>
  typed(lines('export interface Blade { edge: string }', `export function cut(size: ${type}): Blade;`));
const RULER = typed('export function measure(): number;');
const TSCONFIG = { compilerOptions: { module: 'preserve', strict: true } };

/** `cut` takes a number today, and a string after the upgrade. */
async function projectWith(others, files, [before, after] = [kitTaking('number'), kitTaking('string')]) {
  const names = Object.keys(others);
  const dependencies = Object.fromEntries(['kit', ...names].map((name) => [name, '1.0.0']));
  const packages = Object.fromEntries(names.map((name) => [name, { '1.0.0': others[name] }]));
  const project = { 'package.json': { dependencies }, 'tsconfig.json': TSCONFIG, ...files };
  const upgrade = await upgradeOf(before, after, project, packages);
  const { requests } = upgrade.registry;
  requests.length = 0;
  const downloads = () => requests.flatMap(({ path }) => /([^/]+)\.tgz$/.exec(path)?.[1] ?? []).sort();
  return { ...upgrade, downloads };
}

beforeEach(() => vi.stubEnv('APM_CACHE_DIR', makeProject()));

const BREAK = lines("import { cut } from 'kit';", 'cut(1);');
const refuse = (registry, name) => {
  registry.intercept = ({ url }, response) => url.endsWith(`${name}-1.0.0.tgz`) && response.writeHead(404).end();
};

test('of many dependencies, only those that the affected files import are downloaded', async () => {
  const names = Array.from({ length: 20 }, (_, index) => `other${index}`);
  const { run, downloads } = await projectWith(
    { ruler: RULER, ...Object.fromEntries(names.map((name) => [name, RULER])) },
    {
      // To word this error, the compiler looks into every dependency.
      'a.ts': lines("import { cut } from 'kit';", "import { measure } from 'ruler';", 'cut(measure());'),
      'tsconfig.json': { compilerOptions: { module: 'nodenext' } },
      ...Object.fromEntries(names.map((name) => [`${name}.ts`, `export * from '${name}';\n`])),
    },
    [kitTaking('number'), typed('export function saw(): void;')],
  );
  expect(found(await run())).toEqual(['breaking cut a.ts:1 a.ts:3']);
  expect(downloads()).toEqual(['kit-1.0.0', 'kit-2.0.0', 'ruler-1.0.0']);
});

test("of a package's dependencies, only those that its declarations import are downloaded", async () => {
  const declarations = lines(
    '/**',
    "import { measure } from 'shown';",
    ' */',
    "export * from './units.js';",
    "export type Name = 'named';",
  );
  const ruler = {
    dependencies: { shown: '1.0.0', named: '1.0.0', used: '1.0.0' },
    files: { 'index.js': '', 'index.d.ts': declarations, 'units.d.ts': "export * from 'used';" },
  };
  const { run, downloads } = await projectWith(
    { ruler, shown: RULER, named: RULER, used: RULER },
    { 'a.ts': lines("import { cut } from 'kit';", "import { measure } from 'ruler';", 'cut(measure());') },
  );
  expect(found(await run())).toEqual(['breaking cut a.ts:3']);
  expect(downloads()).toEqual(['kit-1.0.0', 'kit-2.0.0', 'ruler-1.0.0', 'used-1.0.0']);
});

test('a package of many files is read without being unpacked, whether it moves or not', async () => {
  const icons = Object.fromEntries(Array.from({ length: 300 }, (_, index) => [`icons/${index}.d.ts`, 'export {};']));
  const withIcons = ({ files }) => ({ files: { ...files, ...icons } });
  const { run } = await projectWith(
    { ruler: withIcons(RULER) },
    { 'a.ts': lines("import { cut } from 'kit';", "import { measure } from 'ruler';", 'cut(measure());') },
    [withIcons(kitTaking('number')), withIcons(kitTaking('string'))],
  );
  expect(found(await run())).toEqual(['breaking cut a.ts:3']);
  expect(Object.keys(contentsOf(cacheDirectory('packages')))).toHaveLength(6);
});

describe("a package that can't be fetched", () => {
  const HARMLESS = [kitTaking('number'), kitTaking('number | string')];
  const BOTH = lines("import { cut } from 'kit';", "import { measure } from 'ruler';");

  test.each([
    ['clear', 'no affected file imports it', { 'a.ts': BREAK, 'b.ts': "import 'ruler';" }],
    ['clear', 'it is used apart from the target', { 'a.ts': `${BOTH}cut(1);\nexport const size = measure();` }],
    ['clear', 'it is a namespace', { 'a.ts': `${BREAK}import * as ruler from 'ruler';\nruler.measure();` }],
    ['unknown', 'its value goes to the target', { 'a.ts': `${BOTH}const size = measure();\ncut(size);` }],
    ['unknown', "the target's value goes to it", { 'a.ts': `${BOTH}measure(cut(1)).edge;` }],
    [
      'unknown',
      'its value comes through another file',
      { 'a.ts': `${BREAK}import { measure } from './b';\ncut(measure());`, 'b.ts': "export * from 'ruler';" },
    ],
    [
      'unknown',
      "it is behind one of the project's global types",
      { 'a.ts': `${BREAK}cut(size);`, 'b.d.ts': "declare const size: import('ruler').Size;" },
    ],
  ])('leaves the verdict %s where %s', async (verdict, _where, files) => {
    const { run, registry } = await projectWith({ ruler: RULER }, files, HARMLESS);
    refuse(registry, 'ruler');
    const { verdicts, coverage } = await run();
    expect(verdicts).toMatchObject([{ verdict }]);
    expect(coverage.skipped.map(({ name }) => name)).toEqual(verdict === 'clear' ? [] : ['ruler']);
  });

  test.each([
    ['clear', BREAK],
    ['unknown', `${BREAK}cut(SIZE);`],
  ])('leaves it %s by whether its globals are missed', async (verdict, text) => {
    const others = { '@types/sizes': typed('declare const SIZE: number;') };
    const { run, registry } = await projectWith(others, { 'a.ts': text }, HARMLESS);
    refuse(registry, 'sizes');
    expect((await run()).verdicts).toMatchObject([{ verdict }]);
  });

  test("leaves it unknown where the target's declarations import it", async () => {
    const kit = (type) => typed(`import type { Size } from 'ruler';\nexport function cut(size: ${type}): void;`);
    const { run, registry } = await projectWith({ ruler: RULER }, { 'a.ts': BREAK }, [kit('number'), kit('Size')]);
    refuse(registry, 'ruler');
    expect((await run()).verdicts).toMatchObject([{ verdict: 'unknown' }]);
  });
});

test('a package that the project declares for itself need not be fetched', async () => {
  const { run, registry } = await projectWith(
    { ruler: typed("export * from 'deep';", { dependencies: { deep: '1.0.0' } }), deep: RULER },
    {
      'a.ts': lines("import { cut } from 'kit';", "import type { Size } from 'ruler';", 'cut(1 as Size);'),
      'tsconfig.json': { compilerOptions: { ...TSCONFIG.compilerOptions, paths: { deep: ['./deep.d.ts'] } } },
      'deep.d.ts': 'export type Size = number;',
    },
    [kitTaking('number'), kitTaking('number | string')],
  );
  refuse(registry, 'deep');
  expect((await run()).verdicts).toMatchObject([{ verdict: 'clear' }]);
});

test('an installed package is not downloaded until it is edited, and the report is the same', async () => {
  const { cwd, run, downloads, registry } = await projectWith(
    { ruler: RULER },
    { 'a.ts': lines("import { cut } from 'kit';", "import { measure } from 'ruler';", 'cut(measure());') },
  );
  const afresh = async () => {
    vi.stubEnv('APM_CACHE_DIR', makeProject());
    registry.requests.length = 0;
    return { ...(await run()), freshness: null };
  };
  const report = await afresh();
  expect(report.verdicts).toMatchObject([{ verdict: 'breaks' }]);

  await runManager('npm11', cwd, ['ci', '--no-audit']);
  expect(await afresh()).toEqual(report);
  expect(downloads()).toEqual(['kit-1.0.0', 'kit-2.0.0']);

  writeFiles(cwd, { 'node_modules/ruler/index.d.ts': 'export function measure(): any;' });
  expect(await afresh()).toEqual(report);
  expect(downloads()).toContain('ruler-1.0.0');
});

test("a copy that moves inside a target is private, unless the project's own copy or its dependencies move too", () => {
  const graphOf = (kit: string, inner: string, below: string) => {
    const edge = (to: string) => ({ name: to.split('@')[0], kind: 'dependency', range: '*', to });
    const one = (id: string, ...edges: string[]) => {
      const [name, version] = id.split('@');
      return [id, instanceOf({ id, name, version, edges: edges.map(edge) })] as const;
    };
    const instances = new Map([one(kit, inner), one(inner, below), one('base@1.0.0', below), one(below)]);
    return { importers: new Map([['.', [edge(kit), edge('base@1.0.0')]]]), instances };
  };
  const isPrivateWith = (below: string) =>
    moversOf({
      targets: [{ name: 'kit', packageName: 'kit', from: '1.0.0', to: '2.0.0' }],
      changes: [{ name: 'kit' }, { name: 'base' }],
      before: graphOf('kit@1.0.0', 'base@1.0.0', 'tiny@1.0.0'),
      after: graphOf('kit@2.0.0', 'base@2.0.0', below),
    }).base.isPrivate;
  expect([isPrivateWith('tiny@1.0.0'), isPrivateWith('tiny@1.1.0')]).toEqual([true, undefined]);
});
