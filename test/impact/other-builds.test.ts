import { expect, test } from 'vitest';
import { found, lines, upgradeOf } from './checking.ts';
import { typed } from './release-pairs.ts';

const CODE = 'exports.find = (name) => name;';
const LOOSE = { strict: false, module: 'esnext', moduleResolution: 'bundler', types: [], skipLibCheck: true };
const SOURCE = lines("import { find } from 'kit';", "export const size = find('a').length;");
const nullable = [
  typed(CODE, 'export function find(name: string): string;'),
  typed(CODE, 'export function find(name: string): string | null;'),
];

async function checked([before, after], scripts, files) {
  const all = {
    'package.json': { scripts },
    'tsconfig.json': { compilerOptions: LOOSE },
    'src/a.ts': SOURCE,
    ...files,
  };
  return (await upgradeOf(before, after, all)).run();
}
const variant = (compilerOptions, more = {}) => ({ extends: './tsconfig.json', compilerOptions, ...more });

test.each([
  ['a second tsconfig', { build: 'tsc -p tsconfig.build.json' }, {}, 'tsc -p tsconfig.build.json'],
  ['a flag', { build: 'tsc --outDir dist --strict' }, {}, 'tsc -p tsconfig.json --outDir dist --strict'],
  [
    'a reference',
    { build: 'tsc -b tsconfig.all.json' },
    { 'tsconfig.all.json': { files: [], references: [{ path: './tsconfig.build.json' }] } },
    'tsc -p tsconfig.build.json',
  ],
  [
    'a script that enters and leaves folders',
    { build: '(cd docs && ls); cd src && tsc -p ../tsconfig.build.json' },
    {},
    'tsc -p tsconfig.build.json',
  ],
  ...[
    ['its step', 'jobs: { a: { steps: [{ working-directory: src, run: npx tsc -p ../tsconfig.build.json }] } }'],
    [
      'its job',
      'defaults: { run: { working-directory: docs/old } }\njobs: { a: { defaults: { run: { working-directory: "${{ github.workspace }}/src" } }, steps: [{ run: npx tsc -p ../tsconfig.build.json }] } }',
    ],
    [
      'another step',
      'jobs: { a: { steps: [{ working-directory: src, run: ls }, { run: npx tsc -p tsconfig.build.json }] } }',
    ],
  ].map(([where, workflow]) => [
    `a workflow with a working directory on ${where}`,
    {},
    { '.github/workflows/ci.yml': workflow },
    'tsc -p tsconfig.build.json',
  ]),
  ['a Makefile', {}, { Makefile: 'all:\n\tnpx tsc -p tsconfig.build.json\n' }, 'tsc -p tsconfig.build.json'],
  [
    'the import of a listed file',
    { build: 'tsc -p tsconfig.build.json' },
    {
      'tsconfig.build.json': variant({ strict: true }, { files: ['src/index.ts'] }),
      'src/index.ts': "export * from './a';",
    },
    'tsc -p tsconfig.build.json',
  ],
])('new types break a stricter build that comes from %s', async (_, scripts, files, label) => {
  const report = await checked(nullable, scripts, { 'tsconfig.build.json': variant({ strict: true }), ...files });
  expect(report.findings).toMatchObject([{ level: 'breaking', sites: [{ file: 'src/a.ts', line: 2 }] }]);
  expect(report.findings[0].proof).toContain(`\`${label}\``);
});

test.each([
  ['nothing runs', {}, variant({ strict: true })],
  ['leaves the file out', { build: 'tsc -p tsconfig.build.json' }, variant({ strict: true }, { files: ['b.ts'] })],
  [
    'is not the one in the folder that the script enters',
    { build: 'cd docs && tsc -p tsconfig.build.json' },
    variant({ strict: true }),
  ],
  ['only writes elsewhere', { build: 'tsc -p tsconfig.build.json' }, variant({ outDir: 'dist' })],
])('a second tsconfig that %s leaves the upgrade clear', async (_, scripts, config) => {
  const report = await checked(nullable, scripts, { 'tsconfig.build.json': config, 'b.ts': 'export {};' });
  expect(report.verdicts).toMatchObject([{ verdict: 'clear' }]);
});

test('a build in a working directory that the project lacks may be its own, and gives a lead', async () => {
  const report = await checked(
    nullable,
    {},
    {
      'tsconfig.build.json': variant({ strict: true }),
      '.github/workflows/ci.yml':
        'jobs: { a: { steps: [{ working-directory: checkout, run: npx tsc -p tsconfig.build.json }] } }',
    },
  );
  expect(report.findings).toMatchObject([{ level: 'possible', sites: [{ file: 'src/a.ts', line: 2 }] }]);
});

test("a build with Node's old resolution loses the types that only `exports` lead to", async () => {
  const [before] = nullable;
  const files = { 'lib/main.js': CODE, 'lib/main.d.ts': before.files['index.d.ts'] };
  const after = { exports: { '.': { types: './lib/main.d.ts', default: './lib/main.js' } }, files };
  const scripts = { build: 'tsc && tsc --module commonjs --moduleResolution node' };
  const report = await checked([before, after], scripts, {
    'tsconfig.json': { compilerOptions: { ...LOOSE, strict: true } },
  });
  expect(found(report)).toEqual(['breaking kit src/a.ts:1']);
});

test('a line that fails in two builds is one finding', async () => {
  const after = typed(CODE, 'export function find(name: number): string;');
  const report = await checked([nullable[0], after], { build: 'tsc --strict' }, {});
  expect(found(report)).toEqual(['breaking find src/a.ts:2']);
  expect(report.findings[0].proof).not.toContain('In the build');
});

test.each([
  ['tsc --noEmit', 'review'],
  ['tsc --noEmit --skipLibCheck', 'clear'],
  ['tsc --noEmit --skipLibCheck && tsc', 'review'],
])("a fault inside a package's declarations, built with %s, is %s", async (build, verdict) => {
  const after = typed(CODE, 'export function find(name: string): string; export const lost: Unknown;');
  const files = { 'tsconfig.json': { compilerOptions: { ...LOOSE, skipLibCheck: false } } };
  expect((await checked([nullable[0], after], { build }, files)).verdicts).toMatchObject([{ verdict }]);
});

test.each([
  ['cd "$(dirname "$0")/.."', 'breaking'],
  ['pushd src; ls; popd', 'breaking'],
  ['cd src; ls; cd -', 'breaking'],
  ['cd "$SOMEWHERE"', 'possible'],
])('a build after %s is %s', async (move, level) => {
  const files = {
    'tsconfig.build.json': variant({ strict: true }),
    'scripts/build.sh': lines(move, 'npx tsc -p tsconfig.build.json'),
  };
  expect((await checked(nullable, {}, files)).findings).toMatchObject([{ level }]);
});

test('a config in another folder builds files that the nearest one leaves out', async () => {
  const files = {
    'tsconfig.json': { compilerOptions: { ...LOOSE, strict: true }, files: ['b.ts'] },
    'b.ts': 'export {};',
    'config/tsconfig.json': { compilerOptions: { ...LOOSE, strict: true }, include: ['../src'] },
  };
  const { findings } = await checked(nullable, { build: 'tsc -p config' }, files);
  expect(findings).toMatchObject([{ level: 'breaking', sites: [{ file: 'src/a.ts', line: 2 }] }]);
});

const LIBRARY = { compilerOptions: { ...LOOSE, composite: true }, include: ['src'] };
const references = [{ path: './tsconfig.lib.json' }];
test.each([
  ['checks nothing', 'tsc --strict --noCheck', {}],
  ['does not build its references', 'tsc --noEmit --strict', { 'tsconfig.json': { files: [], references } }],
  [
    'only reads the declarations of a reference',
    'tsc -b',
    {
      'tsconfig.json': { compilerOptions: { ...LOOSE, strict: true }, files: ['b.ts'], references },
      'b.ts': "export * from './src/a';",
    },
  ],
])('a strict build that %s leaves the upgrade clear', async (_, build, files) => {
  const report = await checked(nullable, { build }, { 'tsconfig.lib.json': LIBRARY, ...files });
  expect(report.verdicts).toMatchObject([{ verdict: 'clear' }]);
});
