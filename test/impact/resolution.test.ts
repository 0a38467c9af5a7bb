import { symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { check } from '../../src/index.ts';
import { execute } from '../support/execute.ts';
import { npmProject, writeFiles } from '../support/project.ts';
import { startRegistry } from '../support/registry.ts';
import { lines, upgradeOf } from './checking.ts';

const CJS = 'exports.a = () => {};';
const ESM = 'export const a = () => {};';
const each = (text, ...paths) => Object.fromEntries(paths.map((path) => [path, text]));

/** The files in which something is found at a level. */
function filesWith(level, { findings }) {
  const sites = findings.filter((finding) => finding.level === level).flatMap((finding) => finding.sites);
  return [...new Set(sites.map(({ file }) => file))].sort();
}

/** Those of the files that Node runs with the first release installed, and not with the second. */
async function brokenUnderNode(cwd, releases, paths, flags = []) {
  const passing = [];
  for (const [index, { files, ...manifest }] of releases.entries()) {
    const installed = writeFiles(join(cwd, `../${cwd.split('/').at(-1)}-${index}`), {});
    await execute('cp', ['-R', cwd, installed]);
    writeFiles(join(installed, 'node_modules/kit'), { 'package.json': manifest, ...files });
    const runs = paths.map((path) => execute(process.execPath, [...flags, path], { cwd: installed }));
    passing.push((await Promise.all(runs)).map(({ status }) => status === 0));
  }
  return paths.filter((_, index) => passing[0][index] && !passing[1][index]).sort();
}

test('a subpath that Node no longer finds breaks, unless a bundler loads the file', async () => {
  const before = {
    exports: { './*': './*.js', './whole.js': './whole.js' },
    files: each(CJS, 'common.js', 'modern.js', 'typed.js', 'folder.js', 'short.js', 'whole.js'),
  };
  const after = {
    files: { ...each(CJS, 'common.cjs', 'typed.ts', 'folder/index.js', 'short.js', 'whole.js'), 'modern.mjs': ESM },
  };
  const required = (name) => [`require-${name}.js`, `require('kit/${name}').a();`];
  const imported = (name) => [`import-${name}.mjs`, `import { a } from 'kit/${name}';\na();`];
  const underNode = Object.fromEntries([
    ...['common', 'modern', 'typed', 'folder', 'short'].map(required),
    ...['folder', 'short', 'whole.js'].map(imported),
    ['shared.mjs', imported('short')[1]],
    ['server.mjs', "import './shared.mjs';"],
    ['later.js', "import('kit/short').then(({ a }) => a());"],
  ]);
  const { cwd, run } = await upgradeOf(before, after, {
    ...underNode,
    'view.jsx': "import { a } from 'kit/common';\na();",
    'bundled.js': "import { a } from 'kit/folder';\na();",
    'styled.mjs':
      "import './style.css';\nimport './below.mjs';\nimport './shared.mjs';\nimport { a } from 'kit/short';\na();",
    'below.mjs': "import { a } from 'kit/short';\na();",
    'import-short.test.jsx': "import './import-short.mjs';",
    'guessing.mjs': "import './view';\nimport { a } from 'kit/short';\na();",
  });
  const broken = await brokenUnderNode(cwd, [before, after], Object.keys(underNode));
  expect(broken).toHaveLength(8);
  expect(filesWith('breaking', await run())).toEqual(broken.filter((file) => file !== 'server.mjs'));
});

test("an import that only a bundler resolves today is not held to Node's rules, and is still checked", async () => {
  const { run } = await upgradeOf(
    { files: { ...each(CJS, 'folder/index.js', 'gone.js'), 'lost.js': CJS, 'util.cjs': CJS } },
    { files: { ...each(CJS, 'folder.js', 'util.cjs'), 'lost.js': 'exports.b = 1;' } },
    {
      'fine.mjs': "import { a } from 'kit/folder';\na();",
      'fine.js': "require('kit/util').a();",
      'gone.mjs': "import { a } from 'kit/gone';\na();",
      'lost.mjs': "import { a } from 'kit/lost';\na();",
    },
  );
  expect(filesWith('breaking', await run())).toEqual(['gone.mjs', 'lost.mjs']);
});

test("Node's rules hold inside a package, for what it always loads", async () => {
  const names = ['short.mjs', 'folder.mjs', 'deep.mjs', 'common.js', 'tried.js', 'comment.mjs', 'lazy.mjs'];
  const before = { files: Object.fromEntries(names.map((name) => [name, name.endsWith('.mjs') ? ESM : CJS])) };
  const after = {
    files: {
      'short.mjs': "export { a } from './parts/a';",
      'folder.mjs': `import './parts';\n${ESM}`,
      'deep.mjs': `import './short.mjs';\n${ESM}`,
      'common.js': `const other = require('./parts/other');\n${CJS}`,
      'tried.js': `try { require('./parts/other'); } catch {}\n${CJS}`,
      'comment.mjs': `/*\nimport './short.mjs';\nimport './parts';\n*/\n${ESM}`,
      'lazy.mjs': `export const b = () => import('./short.mjs');\n${ESM}`,
      ...each(CJS, 'parts/a.js', 'parts/index.js', 'parts/other.cjs'),
    },
  };
  const files = Object.fromEntries(names.map((name) => [`${name}.mjs`, `import { a } from 'kit/${name}';\na();`]));
  const { cwd, run } = await upgradeOf(before, after, { ...files, 'view.jsx': files['short.mjs.mjs'] });
  const broken = await brokenUnderNode(cwd, [before, after], Object.keys(files));
  expect(broken).toHaveLength(4);
  const report = await run();
  expect(filesWith('breaking', report)).toEqual(broken);
  expect(JSON.stringify(report.findings)).toContain("Cannot find module './parts/a' in kit/short.mjs");
});

test('a package that only a bundler can load today is not held to them', async () => {
  const release = { type: 'module', files: { 'index.js': "export { a } from './a';", 'a.js': ESM } };
  const { run } = await upgradeOf(release, release, { 'a.mjs': "import { a } from 'kit';\na();" });
  expect((await run()).findings.filter(({ impacted }) => impacted)).toEqual([]);
});

test.each([
  ['>=18', ['only.js'], ['--no-experimental-require-module']],
  ['>=22.12', ['both.js'], []],
])('`module-sync` follows the lowest Node, here %s', async (node, expected, flags) => {
  const before = { files: each(CJS, 'both.js', 'only.js') };
  const after = {
    exports: { './both': { 'module-sync': './other.mjs', default: './a.js' }, './only': { 'module-sync': './a.mjs' } },
    files: { 'a.js': CJS, 'a.mjs': ESM, 'other.mjs': 'export const b = 1;' },
  };
  const files = { 'both.js': "require('kit/both').a();", 'only.js': "require('kit/only').a();" };
  const { cwd, run } = await upgradeOf(before, after, { ...files, 'package.json': { engines: { node } } });
  expect(await brokenUnderNode(cwd, [before, after], Object.keys(files), flags)).toEqual(expected);
  const report = await run();
  expect([filesWith('breaking', report), filesWith('possible', report)]).toEqual([expected, []]);
});

test("a file outside a tsconfig does not take that tsconfig's resolution, unless its program imports the file", async () => {
  const declared = 'export declare function a(): void;';
  const use = "import { a } from 'kit';\na();\n";
  const { run } = await upgradeOf(
    { files: { 'index.js': CJS, 'index.d.ts': declared } },
    {
      type: 'module',
      exports: { import: { types: './dist/a.d.ts', default: './dist/a.js' } },
      files: { 'dist/a.js': ESM, 'dist/a.d.ts': declared },
    },
    {
      'package.json': { engines: { node: '>=18' } },
      'tsconfig.json': {
        compilerOptions: { module: 'commonjs', moduleResolution: 'node', strict: true },
        include: ['src'],
      },
      'src/a.ts': `import '../shared/near';\n${use}`,
      'shared/near.ts': `import './far';\n${use}`,
      ...each(use, 'shared/far.ts', 'vite.config.ts', 'scripts/x.ts'),
    },
  );
  const report = await run();
  expect(filesWith('breaking', report)).toEqual(['shared/far.ts', 'shared/near.ts', 'src/a.ts']);
  expect([filesWith('possible', report), report.coverage.unchecked]).toEqual([[], []]);
});

test('a break is found in every file that the project tracks, runs or imports, and not in build output', async () => {
  const broken = "require('kit').a();\n";
  const { cwd, run } = await upgradeOf(
    { files: { 'index.js': CJS, 'index.d.ts': 'export declare function a(): void;' } },
    { files: { 'index.js': 'exports.b = 1;', 'index.d.ts': 'export declare const b: 1;' } },
    {
      'package.json': { bin: 'bin/cli', imports: { '#lib': 'kit' }, scripts: { start: 'node dist/main.js' } },
      'tsconfig.json': { compilerOptions: { paths: { lib: ['./node_modules/kit'] } }, include: ['src'] },
      '.gitignore': 'dist\ngenerated\n',
      'bin/cli': `#!/usr/bin/env node\n${broken}`,
      'bin/www': "#!/usr/bin/env node\nrequire('../barrel').kit.a();\n",
      'barrel.js': "exports.kit = require('kit');",
      'private.js': "require('#lib').a();",
      'src/aliased.ts': "import { a } from 'lib';\na();",
      'src/main.js': `require('../generated/client');\n${broken}`,
      'test/built.js': "require('../dist/main');\nrequire('../link');\nrequire('kit');",
      ...each(broken, 'build/build.js', 'generated/client.js', 'generated/linked.js', 'dist/main.js'),
    },
  );
  symlinkSync('generated/linked.js', join(cwd, 'link.js'));
  for (const args of [['init'], ['add', '.']]) await execute('git', args, { cwd });
  const report = await run();
  expect(filesWith('breaking', report)).toEqual([
    'bin/cli',
    'bin/www',
    'build/build.js',
    'generated/client.js',
    'generated/linked.js',
    'private.js',
    'src/aliased.ts',
    'src/main.js',
  ]);
  expect(report.coverage).toMatchObject({ unchecked: [], skipped: [] });
});

test("a tsconfig's alias hides no package from JavaScript that Node runs", async () => {
  const { run } = await upgradeOf(
    { files: { 'index.js': CJS } },
    { files: { 'index.js': 'exports.b = 1;' } },
    {
      'jsconfig.json': { compilerOptions: { baseUrl: 'src' } },
      'src/kit.js': CJS,
      'src/a.js': "require('kit').a();",
    },
  );
  expect(filesWith('breaking', await run())).toEqual(['src/a.js']);
});

test('a file of a target belongs to that target, whoever loads it first', async () => {
  const outer = (version) => ({
    peerDependencies: { inner: '*' },
    files: { 'index.js': lines("require('inner');", `exports.version = ${version};`) },
  });
  const registry = await startRegistry({
    outer: { '1.0.0': outer(1), '2.0.0': outer(2) },
    inner: { '1.0.0': { files: { 'index.js': CJS } }, '2.0.0': { files: { 'index.js': 'exports.b = 1;' } } },
  });
  const cwd = await npmProject(registry, {
    'package.json': { dependencies: { outer: '1.0.0', inner: '1.0.0' } },
    'a.js': lines("console.log(require('outer').version);", "require('inner').a();"),
  });
  const { findings } = await check({ cwd, selections: ['outer@2.0.0', 'inner@2.0.0'] });
  expect(findings.filter(({ impacted }) => impacted).map((one) => `${one.package} ${one.symbol}`)).toEqual(['inner a']);
});

test('a module that only an exports map leads to names the setting that hides it', async () => {
  const files = { 'lib/a.js': CJS, 'lib/a.d.ts': 'export function a(): void;' };
  const compilerOptions = { module: 'commonjs', moduleResolution: 'node', types: [] };
  const { run } = await upgradeOf(
    { main: 'lib/a.js', files: { ...files, 'gone.d.ts': 'export type G = 1;' } },
    { exports: './lib/a.js', files },
    { 'tsconfig.json': { compilerOptions }, 'a.ts': "export { a } from 'kit';\nexport type { G } from 'kit/gone';" },
  );
  const proofs = (await run()).findings.map(({ symbol, proof }) => [symbol, proof.includes('moduleResolution')]);
  expect(proofs.sort()).toEqual([
    ['kit', true],
    ['kit/gone', false],
  ]);
});
