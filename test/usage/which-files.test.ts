import { chmodSync, existsSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { LIMITS } from '../../src/host/limits.ts';
import { usage } from '../../src/index.ts';
import { openProject } from '../../src/project/project.ts';
import { scanUsage } from '../../src/usage/scan.ts';
import { apmUnprivileged } from '../support/apm.ts';
import { execute } from '../support/execute.ts';
import { makeProject, writeFiles } from '../support/project.ts';

const USE = "require('kit').a;\n";
const MINIFIED = 'a();'.repeat(10_000);
const manifest = (fields = {}) => ({ dependencies: { kit: '1.0.0' }, ...fields });
const using = (...paths) => Object.fromEntries(paths.map((path) => [path, USE]));

async function git(cwd, ...args) {
  const identity = ['-c', 'user.name=a', '-c', 'user.email=a@example.com'];
  expect(await execute('git', [...identity, ...args], { cwd })).toMatchObject({ status: 0 });
}

async function repositoryOf(files, ...options) {
  const cwd = makeProject(files);
  await git(cwd, 'init', '-q', ...options);
  await git(cwd, 'add', '--force', '.');
  return cwd;
}

/** The files that use `kit`, and then each warning. */
async function filesIn(cwd) {
  const { dependencies, warnings } = await usage({ cwd, names: ['kit'] });
  return [...dependencies.flatMap(({ files }) => files), ...warnings.map(({ code, file }) => `${code} ${file}`)];
}

describe('what git tracks', () => {
  const TRACKED = [
    '.cache/a.js',
    'build/build.js',
    'coverage/a.js',
    'dist/é.js',
    'local.js',
    `out/${'long'.repeat(50)}/a.js`,
    'out/z.js',
    'private/deep/a.js',
  ];
  const FILES = { 'package.json': manifest(), '.gitignore': 'private\nlocal.js\ndist\n', ...using(...TRACKED) };
  const UNTRACKED = using('build/new.js', 'dist/new.js', 'private/new.js', '.cache/new.js');

  test.each([
    ['an ordinary index', [], ['status']],
    ['longer hashes', ['--object-format=sha256'], ['status']],
    ['an index with more flags', [], ['update-index', '--skip-worktree', 'local.js']],
    ['a compressed index', [], ['update-index', '--index-version', '4']],
    ['a split index', [], ['update-index', '--split-index']],
  ])('is read wherever it lies, and what lies beside it is not: %s', async (_, options, command) => {
    const cwd = await repositoryOf({ ...FILES, ...using('node_modules/other/a.js', '.yarn/a.cjs') }, ...options);
    await git(cwd, ...command);
    expect(await filesIn(writeFiles(cwd, UNTRACKED))).toEqual(TRACKED);
  });

  test('is found from a worktree, from a folder of the repository, and in a repository inside the project', async () => {
    const cwd = await repositoryOf({ 'app/package.json': manifest(), ...using('app/dist/a.js', 'dist/other.js') });
    await git(cwd, 'commit', '-qm', 'first');
    const worktree = join(makeProject(), 'copy');
    await git(cwd, 'worktree', 'add', worktree);
    const inner = writeFiles(join(worktree, 'app/inner'), { '.gitignore': '*.js', ...using('b.js') });
    await git(inner, 'init', '-q');
    await git(inner, 'add', '--force', '.');
    expect(await filesIn(join(worktree, 'app'))).toEqual(['dist/a.js', 'inner/b.js']);
  });

  test("is learned without running anything of the repository's, and a damaged index stops nothing", async () => {
    const cwd = await repositoryOf({ 'package.json': manifest(), ...using('build/build.js') });
    await git(cwd, 'config', 'core.fsmonitor', 'touch ran');
    expect(await filesIn(cwd)).toEqual(['build/build.js']);
    expect(existsSync(join(cwd, 'ran'))).toBe(false);
    writeFileSync(join(cwd, '.git/index'), Buffer.alloc(200, 255));
    expect(await filesIn(cwd)).toEqual(['build/build.js']);
  });

  test('a bundle is not parsed, and is a gap only where it loads the package', async () => {
    const cwd = await repositoryOf({
      'package.json': manifest(),
      'dist/whole.min.js': `${MINIFIED}import('./part.min.js')`,
      'dist/part.min.js': MINIFIED + USE,
      'dist/huge.js': ' '.repeat(LIMITS.sourceBytes + 1),
    });
    expect(await filesIn(cwd)).toEqual(['bundle dist/part.min.js']);
  });

  test('generated TypeScript that git ignores is no bundle, however long its lines are', async () => {
    const cwd = await repositoryOf({
      'package.json': manifest(),
      '.gitignore': 'routes.ts',
      'a.ts': "import './routes';",
    });
    writeFiles(cwd, { 'routes.ts': MINIFIED + USE });
    expect(await filesIn(cwd)).toEqual(['routes.ts']);
  });
});

test('without a repository, `build` is read unless it is ignored or compiled', async () => {
  const files = {
    'package.json': manifest(),
    ...using('build/build.js', 'build/typed.js', 'dist/a.js', 'out/a.js', 'coverage/a.js'),
    'build/typed.d.ts': "export * from 'kit';",
    'build/mapped.js': `${USE}//# sourceMappingURL=mapped.js.map`,
    'build/static/main.js': MINIFIED + USE,
  };
  expect(await filesIn(makeProject(files))).toEqual(['build/build.js']);
  expect(await filesIn(makeProject({ ...files, '.gitignore': 'build' }))).toEqual([]);
});

describe.each([
  ['with a repository', (files) => repositoryOf({ 'package.json': {} }).then((cwd) => writeFiles(cwd, files))],
  ['without one', makeProject],
])('untracked files, %s', (_, make) => {
  test('are read where a script or `bin` runs them, or the source imports them', async () => {
    const scripts = {
      a: 'NODE_ENV=test node --trace-warnings out/tool && ./local/run',
      b: 'pack --config=local/pack.js -o dist/packed.js > dist/log.js; rm -f dist/old.js',
      c: 'pack dist',
    };
    const read = ['dist/cli.js', 'generated/deep.js', 'local/pack.js', 'local/run', 'out/tool.js'];
    const cwd = await make({
      'package.json': manifest({ scripts, bin: { cli: 'dist/cli.js' } }),
      '.gitignore': 'local\ngenerated\n',
      'src/index.js': "require('../generated');",
      'generated/index.js': "require('./deep');",
      ...using(...read, 'generated/unused.js', 'dist/packed.js', 'dist/log.js', 'dist/old.js', 'dist/main/index.js'),
    });
    expect(await filesIn(cwd)).toEqual(read);
  });

  test('stay out where they are build output, even if it is run or imported', async () => {
    const cwd = await make({
      'package.json': manifest({ bin: 'dist/cli.js', scripts: { a: 'node dist/server.js', b: 'node made/cli.js' } }),
      'tsconfig.json': { compilerOptions: { outDir: 'made' } },
      '.gitignore': 'dist\nmade\nsrc/*.js\n',
      'test/a.js': "require('../dist/cli'); require('../src/cli.js'); require('../.next/page');",
      'dist/server.js': `var __toESM = () => {};\n${USE}`,
      ...using('src/cli.ts', 'src/cli.js', 'dist/cli.js', 'made/cli.js', '.next/page.js'),
    });
    expect(await filesIn(cwd)).toEqual(['src/cli.ts']);
  });
});

test('a file with no extension is read where its first line, `bin` or an import says that it is a script', async () => {
  const cwd = makeProject({
    'package.json': manifest({ bin: { a: 'bin/bare', b: 'bin/shell', c: 'bin/tool.cmd' } }),
    'bin/www': `\uFEFF#!/usr/bin/env node\r\n${USE}`,
    'bin/flags': `#!/usr/bin/env -S node --no-warnings\n${USE}`,
    'bin/typed': "#!/usr/bin/env tsx\nimport { a } from 'kit';\nconst b: number = a;",
    'bin/tool.cmd': `#!/usr/local/bin/node\n${USE}`,
    'bin/shell': `#!/bin/sh\nnode -e "${USE}"`,
    'a.js': "require('./lib/required');",
    ...using('bin/bare', 'lib/required', 'NOTES'),
  });
  expect(await filesIn(cwd)).toEqual(['bin/bare', 'bin/flags', 'bin/tool.cmd', 'bin/typed', 'bin/www', 'lib/required']);
});

test('a link counts as the file that it leads to, and a file outside the project is a gap', async () => {
  const top = makeProject({
    'app/package.json': manifest(),
    'app/.gitignore': 'private',
    'app/a.js':
      "require('../shared/imported'); require('../shared/harmless'); require('../own'); require('./folder/b');",
    'shared/harmless.js': "require('other');",
    'own/package.json': manifest(),
    ...using(
      'app/real.js',
      'app/private/real.js',
      'shared/imported.js',
      'shared/linked.js',
      'far/b.js',
      'own/index.js',
    ),
  });
  const links = { 'same.js': 'real.js', 'hidden.js': 'private/real.js', 'out.js': '../shared/linked.js' };
  for (const [name, to] of Object.entries({ ...links, folder: '../far', 'loop.js': 'loop.js', 'dead.js': 'none' }))
    symlinkSync(to, join(top, 'app', name));
  expect(await filesIn(join(top, 'app'))).toEqual([
    'private/real.js',
    'real.js',
    'outside-workspaces ../far/b.js',
    'outside-workspaces ../shared/imported.js',
    'outside-workspaces ../shared/linked.js',
  ]);
});

test('a file in no workspace is a gap where a workspace imports it', async () => {
  const cwd = await repositoryOf({
    'web/package.json': manifest(),
    'web/package-lock.json': { lockfileVersion: 3, packages: {} },
    'web/a.js': "require('../shared/used');",
    ...using('shared/used.js', 'shared/unused.js'),
  });
  expect(await filesIn(cwd)).toEqual(['outside-workspaces shared/used.js']);
});

test('a file of another install root is no gap, where that root declares the package', async () => {
  const lock = { lockfileVersion: 3, packages: {} };
  const cwd = await repositoryOf({
    'package.json': manifest(),
    'package-lock.json': lock,
    'example/package.json': manifest(),
    'example/package-lock.json': lock,
    'example/a.js': "require('../src/used');",
    ...using('src/used.js'),
  });
  const { warnings } = await scanUsage(await openProject(cwd), { workspaces: ['example'], names: ['kit'] });
  expect(warnings).toEqual([]);
});

test('a use behind an alias is listed under the package that it leads to', async () => {
  const cwd = makeProject({
    'package.json': manifest({
      imports: {
        '#lib': 'kit',
        '#lib/*': 'kit/*',
        '#either': { browser: './own.js', default: 'kit' },
        '#own': './own.js',
      },
    }),
    'tsconfig.json': { compilerOptions: { paths: { lib: ['./node_modules/kit'], 'kit/ours': ['./own.js'] } } },
    'own.js': '',
    'a.js': "require('#lib').a; require('#lib/deep').b; require('#either').c; require('#own').no;",
    'b.ts':
      "import { d } from 'lib'; import { no } from 'kit/ours'; import { e } from './node_modules/kit/x'; d(no, e);",
  });
  const [{ symbols }] = (await usage({ cwd })).dependencies;
  expect(symbols.map(({ name, sites }) => `${name} ${sites[0].specifier}`)).toEqual([
    'a #lib',
    'b #lib/deep',
    'c #either',
    'd lib',
    'e ./node_modules/kit/x',
  ]);
});

test("asked about one package, a file that can't be read is a gap only if it may lead there", async () => {
  const latin = (text) => Buffer.from(`// é\n${text}`, 'latin1');
  const cwd = makeProject({
    'package.json': manifest(),
    'barrel.js': '',
    'direct.js': Buffer.from(`\uFEFF${USE}`, 'utf16le'),
    'indirect.js': latin("require('./barrel');"),
    'unrelated.js': latin("require('other');"),
  });
  expect(await filesIn(cwd)).toEqual(['unreadable-file direct.js', 'unreadable-file indirect.js']);
});

test("a file that can't be opened may use any package", async () => {
  const cwd = makeProject({ 'package.json': manifest(), 'locked.js': '' });
  chmodSync(join(cwd, 'locked.js'), 0);
  const { warnings } = (await apmUnprivileged(cwd, ['usage', 'kit', '--json'])).json;
  expect(warnings).toMatchObject([{ code: 'unreadable-file', file: 'locked.js' }]);
});

test('an overlay can add a file and hide one', async () => {
  const project = await openProject(makeProject({ 'package.json': manifest(), ...using('a.js') }));
  const { uses } = await scanUsage(project, { overlay: new Map(Object.entries({ 'a.js': null, 'new/b.js': USE })) });
  expect(uses.map(({ file }) => file)).toEqual(['new/b.js']);
});
