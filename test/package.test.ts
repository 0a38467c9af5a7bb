import { chmodSync, mkdirSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { globSync } from 'tinyglobby';
import { beforeAll, expect, test } from 'vitest';
import { execute } from './support/execute.ts';
import { runManager } from './support/managers.ts';
import { makeProject, npmProject, read, writeFiles } from './support/project.ts';
import { startRegistry } from './support/registry.ts';

const registry = await startRegistry({
  lamp: { '1.0.0': { files: { 'index.js': 'exports.dim = () => {};' } }, '2.0.0': {} },
});
const consumer = makeProject({ 'package.json': { type: 'module' } });
const installed = join(consumer, 'node_modules/apm-planner');
let packed;

// The tarball is unpacked beside its declared dependencies alone, so anything else that it needs is missed.
beforeAll(async () => {
  const manifest = JSON.parse(read('.', 'package.json'));
  // npm would run `prepare`, and build under the other tests.
  const copy = makeProject({ 'package.json': { ...manifest, scripts: {} } });
  await execute('cp', ['-R', 'bin', 'dist', 'schemas', 'src', 'README.md', 'LICENSE', copy]);
  [packed] = JSON.parse((await runManager('npm11', copy, ['pack', '--json'])).stdout);
  mkdirSync(installed, { recursive: true });
  await execute('tar', ['-xzf', join(copy, packed.filename), '--strip-components=1', '-C', installed]);
  for (const name of [...Object.keys(manifest.dependencies), '@types/node']) {
    mkdirSync(dirname(join(consumer, 'node_modules', name)), { recursive: true });
    symlinkSync(resolve('node_modules', name), join(consumer, 'node_modules', name));
  }
});

test('the package holds the built program, the schemas and the licences, and no source', () => {
  const paths = packed.files.map(({ path }) => path);
  expect(paths.filter((path) => !/^(?:dist|schemas)\//.test(path)).sort()).toEqual([
    'LICENSE',
    'README.md',
    'bin/apm.js',
    'bin/package.json',
    'package.json',
  ]);
  expect(read(installed, 'dist/LICENSES.txt')).toMatch(/^ink \d/m);
});

test('nothing in it names the folder that it was built in', async () => {
  expect(await execute('grep', ['-rlF', resolve('.'), installed])).toMatchObject({ status: 1, stdout: '' });
});

test('it saves its bytecode in the cache, and runs the same where that is refused or damaged', async () => {
  const cwd = makeProject({ 'package.json': { name: 'plain' } });
  const env = { NODE_COMPILE_CACHE: '', APM_CACHE_DIR: makeProject({ 'apm-store/tally': '' }) };
  const status = (...flags) =>
    execute(process.execPath, [...flags, join(installed, 'bin/apm.js'), 'status'], { cwd, env });
  const usual = await status();
  expect(usual.stdout).toContain('package.json has no lock');
  expect(await status('--max-old-space-size=999')).toEqual(usual);

  const [saved] = globSync('apm-store/bytecode/*/cli.cjs', { cwd: env.APM_CACHE_DIR, absolute: true });
  const whole = readFileSync(saved);
  const damaged = Buffer.from(whole).fill(7, 2000, 20_000);
  writeFileSync(saved, damaged);
  expect(await status()).toEqual(usual);
  expect(readFileSync(saved).equals(damaged)).toBe(false);

  // A folder that git could have made is neither read nor written.
  writeFileSync(saved, damaged);
  chmodSync(dirname(saved), 0o700);
  expect(await status()).toEqual(usual);
  expect(readFileSync(saved).equals(damaged)).toBe(true);
});

test('the bytecode that is saved after an analysis suits a start without one', async () => {
  const cwd = await npmProject(registry, {
    'package.json': { dependencies: { lamp: '^1.0.0' } },
    'a.js': "require('lamp').dim();\n",
  });
  // After apm's checksum, V8 has a magic number and the digests of its version, the source and its flags.
  const headerAfter = async (...args) => {
    const env = { NODE_COMPILE_CACHE: '', APM_CACHE_DIR: makeProject({ 'apm-store/tally': '' }) };
    const { stderr } = await execute(process.execPath, [join(installed, 'bin/apm.js'), ...args], { cwd, env });
    expect(stderr).not.toMatch(/flag/i);
    const [saved] = globSync('apm-store/bytecode/*/cli.cjs', { cwd: env.APM_CACHE_DIR, absolute: true });
    return readFileSync(saved).subarray(4, 20);
  };
  expect(await headerAfter('check', 'lamp@latest')).toEqual(await headerAfter('status'));
});

test('the packed program plans and checks an upgrade', async () => {
  const cwd = await npmProject(registry, {
    'package.json': { dependencies: { lamp: '^1.0.0' } },
    'a.js': "require('lamp').dim();\n",
  });
  const { stdout } = await execute(
    process.execPath,
    [join(installed, 'bin/apm.js'), 'plan', 'lamp@latest', '--with-check', '--json'],
    { cwd },
  );
  expect(JSON.parse(stdout)).toMatchObject({ status: 'ready', review: { findings: [{ level: 'breaking' }] } });
});

test('the library is typed', async () => {
  const source =
    "import { list } from 'apm-planner';\nconst { candidates } = await list();\nexport const name: number = candidates[0].name;\n";
  writeFiles(consumer, { 'use.ts': source });
  const compiler = [
    resolve('node_modules/typescript/bin/tsc'),
    '--noEmit',
    '--module',
    'nodenext',
    '--types',
    'node',
    'use.ts',
  ];
  const { stdout } = await execute(process.execPath, compiler, { cwd: consumer });
  expect(stdout.trim()).toBe("use.ts(3,14): error TS2322: Type 'string' is not assignable to type 'number'.");
});
