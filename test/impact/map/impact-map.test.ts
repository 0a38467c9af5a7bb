import { describe, expect, test } from 'vitest';
import { impactMapText } from '../../../src/cli/text/impact-map.ts';
import { impactMap } from '../../../src/impact/map/impact-map.schema.ts';
import { buildImpactMap } from '../../../src/impact/map/impact-map.ts';
import { packageRisks } from '../../../src/impact/risks/package-risks.ts';
import { verdictsOf } from '../../../src/impact/verdicts.ts';
import { check } from '../../../src/index.ts';
import { openContext } from '../../../src/library/context.ts';
import { resolveUpgrade } from '../../../src/library/upgrade.ts';
import { scanUsage } from '../../../src/usage/scan.ts';
import { contentsOf, makeProject, npmProject } from '../../support/project.ts';
import { startRegistry } from '../../support/registry.ts';

const registry = await startRegistry({
  kit: {
    '1.0.0': { license: 'MIT', engines: { node: '>=14' }, dependencies: { inner: '1.0.0', gone: '1.0.0' } },
    '2.0.0': {
      license: 'BUSL-1.1',
      engines: { node: '>=22' },
      dependencies: { inner: '2.0.0', native: '1.0.0' },
      apm: { requires: { 'kit-cli': '^2.0.0' } },
    },
  },
  'kit-cli': { '1.0.0': {}, '2.0.0': {} },
  inner: { '1.0.0': {}, '2.0.0': { engines: { node: '>=20' } } },
  gone: { '1.0.0': {} },
  native: { '1.0.0': { hasInstallScript: true, scripts: { postinstall: 'exit 1' } } },
});

const base = await npmProject(registry, {
  'package.json': { workspaces: ['packages/*'], engines: { node: '>=18' } },
  'packages/ui/package.json': {
    name: '@shop/ui',
    main: 'dist/index.js',
    dependencies: { kit: '^1.0.0' },
  },
  'packages/web/package.json': { name: 'web', dependencies: { 'kit-cli': '^1.0.0' } },
});
const context = await openContext({ cwd: base });
const upgrade = await resolveUpgrade(context, { selections: ['kit@2.0.0'] }, 'latest');

const USES_KIT = "import { Old } from 'kit';\nexport const a = Old;";
const COVERED = { uses: 1, checked: 1, unchecked: [], skipped: [], missingNotes: [] };

function finding(files, more = {}) {
  const sites = files.map((file, index) => ({ file, line: index + 1, column: 1 }));
  const shape = { id: 'f1', package: 'kit', workspaces: ['packages/ui'], level: 'breaking', proof: 'the compiler' };
  return { ...shape, summary: 'Old is gone', impacted: true, sites, symbol: 'Old', note: null, ...more };
}

/** The map of the one upgrade, for a copy of the project with these files. */
async function mapOf(files, findings, { coverage = {}, evidence = {}, source = context } = {}) {
  const { project } = await openContext({ cwd: makeProject({ ...contentsOf(base), ...files }) });
  const { unchecked, skipped } = { ...COVERED, ...coverage };
  const use = { target: 'kit', workspace: 'packages/ui', via: 'import' };
  const grounds = {
    upgrade,
    findings,
    uses: [use, ...unchecked.map((gap) => ({ ...use, ...gap, gap }))],
    skipped: skipped.map((skip) => ({ ...skip, targets: ['kit'] })),
    risks: await packageRisks(await source.registryOf(upgrade.root), upgrade),
    missingNotes: [],
    explanations: new Map([['kit-cli', { code: 'accepted-by-dependents' }]]),
  };
  const map = await buildImpactMap(
    {
      ...grounds,
      verdicts: verdictsOf(grounds),
      project,
      usage: await scanUsage(project, { names: ['kit'] }),
      evidence: { records: [], breakingNotes: [], gaps: [], ...evidence },
      coverage: { ...COVERED, ...coverage },
    },
    {},
  );
  expect(impactMap.parse(map)).toEqual(map);
  return map;
}

const effectsOf = ({ cascadingEffects }) =>
  cascadingEffects.map(({ kind, source, affected }) => `${kind} ${source}: ${affected.join(' ')}`);
const codesOf = ({ riskAreas }) => riskAreas.map(({ code }) => code);

test('a break behind an entry point cascades to files, tests and workspaces', async () => {
  const map = await mapOf(
    {
      'packages/ui/src/a.ts': USES_KIT,
      'packages/ui/src/fine.ts': "import 'kit';",
      'packages/ui/src/index.ts': "export * from './a.js';",
      'packages/ui/src/a.test.ts': "import './index';",
      'packages/web/page.vue': "<script>import { a } from '@shop/ui';</script>",
      'packages/web/mentions.ts': "// import '@shop/ui';\nconst name = '@shop/ui';",
    },
    [finding(['packages/ui/src/a.ts'])],
  );
  expect(map.triage).toBe('cascading');
  expect(map.modules.map((m) => [m.kind, m.path, m.changeType, m.existingRef, m.complexity].join(' '))).toEqual([
    'workspace . no_change_reference . none',
    'workspace packages/ui modify_existing packages/ui low',
    'workspace packages/web extend_existing packages/web none',
    'file package-lock.json modify_existing package-lock.json none',
    'file packages/ui/package.json modify_existing packages/ui/package.json none',
    'file packages/ui/src/a.ts modify_existing packages/ui/src/a.ts low',
    'file packages/ui/src/fine.ts no_change_reference packages/ui/src/fine.ts none',
    'file packages/web/package.json extend_existing packages/web/package.json none',
    'package gone modify_existing package-lock.json unknown',
    'package inner modify_existing package-lock.json unknown',
    'package kit modify_existing package-lock.json low',
    'package kit-cli modify_existing package-lock.json none',
    'package native new  unknown',
  ]);
  expect(effectsOf(map)).toEqual([
    'workspace packages/ui: packages/web',
    'file packages/ui/src/a.ts: packages/ui/src/index.ts packages/web/page.vue',
    'test packages/ui/src/a.ts: packages/ui/src/a.test.ts',
    'package kit: gone inner native',
  ]);
  expect(map.riskAreas.map(({ severity, description }) => `${severity} ${description}`)).toEqual([
    'high kit@2.0.0 changes its licence from MIT to BUSL-1.1.',
    'high native@1.0.0 has an install script, and is new to the project.',
    'high inner@2.0.0 needs Node >=20. The project supports >=18.',
    'high kit@2.0.0 needs Node >=22, up from >=14. The project supports >=18.',
  ]);
  expect(impactMapText(map)).toContain(
    '    packages/ui/src/a.ts (modify, complexity low): Imports kit 1.0.0 → 2.0.0. 1 breaking line. What breaks: Old.',
  );
});

describe('triage', () => {
  const file = 'packages/ui/tool.ts';
  const files = { [file]: USES_KIT };
  const unchecked = [
    { file, line: 2, column: 1, package: 'kit', workspace: 'packages/ui', reason: 'any', message: '' },
  ];
  const skipped = [{ kind: 'package', name: 'kit', reason: 'offline', message: '' }];

  test.each([
    ['cosmetic', 'none', [], {}],
    ['cosmetic', 'none', [finding([file], { level: 'deprecated' })], {}],
    ['cosmetic', 'none', [finding([], { level: 'possible', impacted: false })], {}],
    ['unknown', 'unknown', [finding([file], { level: 'possible' })], {}],
    ['unknown', 'unknown', [], { unchecked }],
    ['unknown', 'unknown', [], { skipped }],
    ['unknown', 'low', [finding([file])], { unchecked }],
    ['contained', 'low', [finding([file])], {}],
    ['contained', 'medium', [finding(Array(4).fill(file))], {}],
    ['contained', 'high', [finding(Array(11).fill(file))], {}],
    ['cascading', 'low', [finding([file, 'packages/web/b.ts'])], { skipped }],
  ])('%s, with complexity %s (case %#)', async (triage, complexity, findings, coverage) => {
    const map = await mapOf(files, findings, { coverage });
    expect([map.triage, map.modules.find(({ path }) => path === file).complexity]).toEqual([triage, complexity]);
    expect(impactMapText(map).includes(`${file} (to review`)).toBe(complexity === 'unknown');
  });

  test('a root that was not analysed is named in words', async () => {
    const { riskAreas } = await mapOf(files, [], { coverage: { skipped: [{ kind: 'workspace', name: '.' }] } });
    expect(riskAreas.map(({ description }) => description)).toContain('Could not be analysed: the project root.');
  });

  test.each([
    ['cascading', { main: 'dist/cjs/tool.cjs' }, USES_KIT],
    ['cascading', { exports: { './*': { import: './*.js' } } }, USES_KIT],
    ['contained', { exports: { './*': './dist/parts/*.js' } }, USES_KIT],
    ['contained', { main: 'tool.ts' }, "require('kit').Old();"],
  ])('%s where the manifest says %j', async (triage, fields, text) => {
    const manifest = { name: '@shop/ui', dependencies: { kit: '^1.0.0' }, ...fields };
    const project = { [file]: text, 'packages/ui/src/parts/x.ts': '', 'packages/ui/package.json': manifest };
    expect((await mapOf(project, [finding([file])])).triage).toBe(triage);
  });

  test.each([
    ['an import that leads to no source', { 'packages/web/b.ts': "import '@shop/ui/generated';" }],
    ['an importer that does not parse', { 'packages/web/b.ts': "import '../ui/tool';\nconst = ;" }],
    ['an alias that only a bundler knows', { 'packages/ui/b.ts': "import '$lib/tool.js';" }],
    ['a broken tsconfig', { 'packages/ui/tsconfig.json': '{' }],
  ])('unknown with %s', async (_, more) => {
    const map = await mapOf({ ...files, ...more }, [finding([file])]);
    expect([map.triage, codesOf(map)]).toEqual(['unknown', expect.arrayContaining(['incomplete-graph'])]);
  });
});

test('imports are followed through tsconfig paths, # imports, exports and folders, and through cycles', async () => {
  const file = 'packages/ui/src/parts/index.ts';
  const map = await mapOf(
    {
      [file]: `${USES_KIT}\nimport '../folder.js';`,
      'packages/ui/package.json': {
        name: '@shop/ui',
        imports: { '#parts': './src/parts/index.js' },
        exports: { './*': { types: './dist/*/index.d.ts', default: './dist/*/index.js' } },
      },
      'tsconfig.base.json':
        '\uFEFF{ // shared\r\n"compilerOptions": { "paths": { "~/*": ["./none/*", "./packages/ui/src/*"], }}}',
      'packages/ui/base.json': { compilerOptions: { paths: { '@/*': ['${configDir}/../ui/src/*'] } } },
      'packages/ui/tsconfig.json': { extends: './tsconfig.json', compilerOptions: { baseUrl: 'src' } },
      'packages/web/tsconfig.json': { extends: ['@missing/base', '../../tsconfig.base'] },
      'packages/web/tsconfig.app.json': { extends: '@shop/ui/base.json' },
      'packages/ui/src/folder.js': "require('./parts/');",
      'packages/ui/src/private.ts': "import '#parts';",
      'packages/ui/src/base-url.ts': "import('parts');",
      'packages/web/paths.ts': "import '~/parts';",
      'packages/web/shared-paths.ts': "import '@/parts';",
      'packages/web/exports.ts': "import '@shop/ui/parts';",
      'packages/web/unrelated.ts': "import 'parts'; import './parts'; import '@shop/ui/style.css';",
    },
    [finding([file])],
  );
  expect(map.cascadingEffects.find(({ kind }) => kind === 'file').affected).toEqual([
    'packages/ui/src/base-url.ts',
    'packages/ui/src/folder.js',
    'packages/ui/src/private.ts',
    'packages/web/exports.ts',
    'packages/web/paths.ts',
    'packages/web/shared-paths.ts',
  ]);
  expect(codesOf(map)).not.toContain('incomplete-graph');
});

test('a test that imports only types does not reach a break', async () => {
  const map = await mapOf(
    {
      'packages/ui/a.ts': USES_KIT,
      'packages/ui/b.ts': USES_KIT,
      'packages/ui/test/both.ts': "import type { a } from '../a';\nimport '../b';",
    },
    [finding(['packages/ui/a.ts', 'packages/ui/b.ts'])],
  );
  expect(map.riskAreas.find(({ code }) => code === 'untested-break').description).toMatch(/: packages\/ui\/a.ts.$/);
});

test('packages that could not be read are a risk of their own', async () => {
  const cut = await openContext({ cwd: base, registrySource: { packument: async () => null } });
  const map = await mapOf({}, [], { source: cut });
  expect(map.riskAreas.find(({ code }) => code === 'unread-package').description).toMatch(
    /unknown for inner, kit, kit-cli, native/,
  );
});

test('migrations hold quotations and nothing else', async () => {
  const notes = [
    'Replace `Other` with `New`.',
    'Replace `Old` with `New`.',
    'Run the data migration before you start.',
    'The database schema has a new column.',
    'Dropped support for Node 14.',
  ];
  const evidence = {
    records: [{ ref: 'sha256:a', package: 'kit', version: '2.0.0', source: 'CHANGELOG.md', text: notes.join('\n') }],
    breakingNotes: notes.map((text) => ({ package: 'kit', version: '2.0.0', evidenceRef: 'sha256:a', text })),
  };
  const lead = (id, text) => ({
    id,
    level: 'possible',
    impacted: false,
    symbol: null,
    note: { evidenceRef: 'sha256:a', text },
  });
  const { migrations } = await mapOf(
    { 'packages/ui/a.ts': USES_KIT },
    [
      finding(['packages/ui/a.ts'], { note: { evidenceRef: 'sha256:a', text: notes[1] } }),
      finding(['packages/ui/a.ts'], { id: 'f2' }),
      finding([], lead('f3', notes[4])),
      finding([], lead('f4', 'Words that no record holds.')),
    ],
    { evidence },
  );
  expect(migrations.breakingChanges.map((c) => [c.finding, c.severity, c.strategy, c.evidenceRef])).toEqual([
    ['f1', 'high', notes[1], 'sha256:a'],
    ['f2', 'high', 'manual review', null],
    ['f3', 'low', notes[4], 'sha256:a'],
    ['f4', 'low', 'manual review', null],
  ]);
  const quoted = (excerpt) => [{ package: 'kit', excerpt, evidenceRef: 'sha256:a' }];
  expect(migrations).toMatchObject({
    dataMigrations: quoted(notes[2]),
    schemaChanges: quoted(notes[3]),
    compatibilityNotes: quoted(notes[4]),
  });
});

test('a check maps the break that it proves, and quotes the note behind it', async () => {
  const files = (name) => ({ 'index.js': `exports.${name} = 1;`, 'index.d.ts': `export declare const ${name}: 1;` });
  const changelog = '## 2.0.0\n\n### Breaking changes\n\n- `Old` was removed.\n';
  registry.publish({
    typed: { '1.0.0': { files: files('Old') }, '2.0.0': { files: { ...files('New'), 'CHANGELOG.md': changelog } } },
  });
  const cwd = await npmProject(registry, {
    'package.json': { dependencies: { typed: '^1.0.0' } },
    'a.ts': "import { Old } from 'typed';\nexport const a = Old;",
    'a.test.ts': "import './a';",
  });
  const { impactMap: map } = await check({ cwd, selections: ['typed'] });
  expect([map.triage, effectsOf(map), codesOf(map)]).toEqual(['contained', ['test a.ts: a.test.ts'], []]);
  expect(map.migrations.breakingChanges).toMatchObject([{ severity: 'high', strategy: '`Old` was removed.' }]);
});
