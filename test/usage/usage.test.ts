import { chmodSync, existsSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { LIMITS } from '../../src/host/limits.ts';
import { usage } from '../../src/index.ts';
import { openProject, ownerFinder } from '../../src/project/project.ts';
import { scanUsage } from '../../src/usage/scan.ts';
import { usageReport } from '../../src/usage/usage.schema.ts';
import { apm } from '../support/apm-in-process.ts';
import { apmUnprivileged } from '../support/apm.ts';
import { contentsOf, makeProject, writeFiles } from '../support/project.ts';

const manifest = (...names) => ({ dependencies: Object.fromEntries(names.map((name) => [name, '1.0.0'])) });
const outline = ({ dependencies }) =>
  dependencies.map(({ workspace, name, use, files, symbols }) =>
    [workspace, name, use, ...files, ...symbols.map((symbol) => symbol.name)].join(' '),
  );

const MONOREPO = {
  'package.json': { workspaces: ['apps/*', 'apps/web/plugin'], ...manifest('kit', 'hoisted', 'spare') },
  '.gitignore': 'generated/\n',
  'generated/a.js': "require('kit').ignored",
  'dist/a.js': "require('kit').built",
  'main.js': "import 'kit/style.css';\nimport other from 'kit-extra';\nother();",
  'apps/web/package.json': { name: 'web', ...manifest('@ui/kit') },
  'apps/web/a.tsx': "import { Modal } from '@ui/kit/modal';\nModal.info();\nrequire('hoisted').x;",
  'apps/web/plugin/package.json': manifest('kit'),
  'apps/web/plugin/b.cts': "import kit = require('kit');\nkit.run();",
};

test('each use belongs to its package and to the deepest workspace, and nothing is written', async () => {
  const cwd = makeProject(MONOREPO);
  const before = contentsOf(cwd);
  symlinkSync('apps/web/a.tsx', join(cwd, 'link.tsx'));
  const { status, json } = await apm(cwd, ['usage', '--json']);
  expect(status).toBe(0);
  expect(usageReport.parse(json)).toEqual(json);
  expect(outline(json)).toEqual([
    '. kit imported main.js',
    'apps/web @ui/kit imported apps/web/a.tsx Modal',
    'apps/web hoisted imported apps/web/a.tsx x',
    'apps/web/plugin kit imported apps/web/plugin/b.cts run',
  ]);
  expect(json.dependencies[1].symbols[0].sites).toEqual([
    { file: 'apps/web/a.tsx', line: 2, column: 1, specifier: '@ui/kit/modal', memberPath: ['info'] },
  ]);
  expect(json.noImportFound).toEqual([{ workspace: '.', name: 'spare' }]);
  expect(contentsOf(cwd)).toEqual(before);
});

test('names and a workspace narrow the report, and an unknown name is a wrong call', async () => {
  const cwd = makeProject(MONOREPO);
  expect(outline(await usage({ cwd, workspace: 'web', names: ['hoisted', 'kit'] }))).toEqual([
    'apps/web hoisted imported apps/web/a.tsx x',
  ]);
  expect((await apm(cwd, ['usage', '@ui/kit'])).stdout).toBe(
    '@ui/kit in apps/web: 1 file\n  Modal.info from @ui/kit/modal  apps/web/a.tsx:2:1\n',
  );
  expect(await apm(cwd, ['usage', 'kitt'])).toMatchObject({
    status: 2,
    stderr: 'apm: No workspace of this project declares "kitt".\nDid you mean kit?\n',
  });
});

test('what scripts and config name is labelled so', async () => {
  const cwd = makeProject({
    'package.json': {
      ...manifest('compiler', '@gen/cli', 'loader', 'lint', 'lint-plugin-hooks', '@build/preset-env', 'fmt'),
      devDependencies: manifest('pre-check', 'theme', 'hook', 'lint-plugin-idle', 'described').dependencies,
      description: 'described',
      scripts: { build: 'cc -p . && gen all', start: 'node -r loader/register .' },
      fmt: { width: 80 },
    },
    'node_modules/compiler/package.json': { bin: { cc: 'cc.js' } },
    '.lintrc.yml': 'extends: [plugin:hooks/all]',
    '.precheckrc': '{}',
    '.husky/pre-commit': 'npx hook',
    'build.config.js': "export default { presets: ['@build/env'], theme: 'theme/dark', mode: 'idle' };",
  });
  const report = await usage({ cwd });
  expect(report.dependencies.map(({ name, use, tooling }) => `${name} ${use} ${tooling[0].file}`)).toEqual([
    '@build/preset-env config build.config.js',
    '@gen/cli scripts package.json',
    'compiler scripts package.json',
    'fmt config package.json',
    'hook scripts .husky/pre-commit',
    'lint config .lintrc.yml',
    'lint-plugin-hooks config .lintrc.yml',
    'loader scripts package.json',
    'pre-check config .precheckrc',
    'theme config build.config.js',
  ]);
  expect(report.noImportFound.map(({ name }) => name)).toEqual(['described', 'lint-plugin-idle']);
});

test('uses outside the code are shown with their lines, once for each file in the JSON', async () => {
  const scripts = { check: 'lint', mend: 'lint --fix' };
  const cwd = makeProject({
    'package.json': JSON.stringify({ scripts, ...manifest('lint', 'kit', 'ejs') }, null, 2),
    '.lintrc': '{}',
    'a.css': '\n@import "kit";',
    'a.ejs': '<p></p>',
  });
  expect((await apm(cwd, ['usage', 'lint', 'kit'])).stdout.split('\n')).toEqual([
    'kit: 1 file',
    '  (style)  a.css:2:10',
    '',
    'lint: 2 files',
    '  (its config)    .lintrc:1:1',
    '  (script check)  package.json:3:15',
    '  (script mend)   package.json:4:14',
    '',
  ]);
  const report = await usage({ cwd });
  expect(outline(report)).toEqual(['. ejs templates', '. kit styles', '. lint scripts']);
  expect(report.dependencies[2].tooling).toEqual([
    { by: 'config', file: '.lintrc', sites: [{ line: 1, column: 1, isOwn: true }] },
    {
      by: 'script',
      file: 'package.json',
      sites: [
        { line: 3, column: 15, script: 'check' },
        { line: 4, column: 14, script: 'mend' },
      ],
    },
  ]);
});

test("a file that can't be read or parsed is a warning, and the rest goes on", async () => {
  const cwd = makeProject({
    'package.json': manifest('kit'),
    'broken.ts': "import { a } from 'kit';\nconst = ;",
    'good.js': "require('kit').a",
    'huge.js': ' '.repeat(LIMITS.sourceBytes + 1),
    'wide.js': Buffer.from("\uFEFFrequire('kit').b", 'utf16le'),
  });
  const { status, json } = await apm(cwd, ['usage', '--json']);
  expect(status).toBe(3);
  expect(outline(json)).toEqual(['. kit imported good.js a']);
  expect(json.warnings.map(({ message }) => message)).toEqual([
    "Can't parse broken.ts: Unexpected token at line 2, column 7.",
    "Can't read huge.js: its 8.0 MiB exceed the limit of 8.0 MiB.",
    "Can't read wide.js: it is not UTF-8.",
  ]);
});

test("a folder that can't be listed is a warning", async () => {
  const cwd = makeProject({ 'package.json': manifest('kit'), 'locked/a.js': '' });
  chmodSync(join(cwd, 'locked'), 0);
  const { warnings } = (await apmUnprivileged(cwd, ['usage', '--json'])).json;
  chmodSync(join(cwd, 'locked'), 0o755);
  expect(warnings).toEqual([{ code: 'unreadable-folder', message: "Can't list locked: EACCES.", file: 'locked' }]);
});

test('the source cache is written only when it is on, and follows edits', async () => {
  const cwd = makeProject({ 'package.json': manifest('kit'), 'a.js': "require('kit').a", 'b.js': "require('kit').b" });
  const env = { APM_CACHE_DIR: join(makeProject(), 'cache'), APM_CONFIG_DIR: makeProject() };
  const run = async () => (await apm(cwd, ['usage', '--json'], env)).json;
  const uncached = await run();
  expect(existsSync(env.APM_CACHE_DIR)).toBe(false);
  await apm(cwd, ['config', 'sourceCache', 'true'], env);
  expect([await run(), await run()]).toEqual([uncached, uncached]);
  expect((await apm(cwd, ['cache', '--json'], env)).json.folders).toMatchObject([{ name: 'source-1' }]);
  writeFiles(cwd, { 'a.js': "require('kit').c" });
  expect(outline(await run())).toEqual(['. kit imported a.js b.js b c']);
});

test('worker threads give what the main thread gives, and an abort stops them', async () => {
  const files = Object.fromEntries(Array.from({ length: 30 }, (_, n) => [`f${n}.js`, `require('kit').s${n % 7}.m;`]));
  const padded = Object.entries(files).map(([path, text]) => [path, `${text}\n//${' '.repeat(90_000)}`]);
  const small = makeProject({ 'package.json': manifest('kit'), ...files });
  const large = makeProject({ 'package.json': manifest('kit'), ...Object.fromEntries(padded) });
  const expected = await usage({ cwd: small });
  expect(expected.dependencies[0].files).toHaveLength(30);
  expect(await usage({ cwd: large })).toEqual(expected);

  const controller = new AbortController();
  const onProgress = () => controller.abort(new Error('stopped'));
  await expect(usage({ cwd: large, signal: controller.signal, onProgress })).rejects.toThrow('stopped');
});

test("without an install, the lock ties a script's command to its package, and a broken lock stops nothing", async () => {
  const root = { ...manifest('compiler'), scripts: { build: 'cc' } };
  const packages = { '': manifest('compiler'), 'node_modules/compiler': { version: '1.0.0', bin: { cc: 'cc.js' } } };
  const cwd = makeProject({ 'package.json': root, 'package-lock.json': { lockfileVersion: 3, packages } });
  expect(outline(await usage({ cwd }))).toEqual(['. compiler scripts']);
  writeFiles(cwd, { 'package-lock.json': '{' });
  expect(await usage({ cwd })).toMatchObject({ noImportFound: [{ name: 'compiler' }], warnings: [] });
});

test('an absolute path belongs to no workspace', async () => {
  const ownerOf = ownerFinder(await openProject(makeProject({ 'package.json': manifest('kit') })));
  expect([ownerOf('a/b.js')?.path, ownerOf('/a/b.js')]).toEqual(['.', undefined]);
});

test('an overlay is scanned in place of the file', async () => {
  const project = await openProject(makeProject({ 'package.json': manifest('kit'), 'a.js': "require('kit').saved" }));
  const { uses } = await scanUsage(project, { overlay: new Map([['a.js', "require('kit').edited"]]) });
  expect(uses.map(({ symbol }) => symbol)).toEqual(['edited']);
});
