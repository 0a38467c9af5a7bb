import { realpathSync, symlinkSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { Disk } from '../../src/modules/file-tree.ts';
import { leadOf, resolveModule } from '../../src/modules/resolve.ts';
import { ANY_TOOL, rulesOf } from '../../src/modules/rules.ts';
import { Tsconfigs } from '../../src/modules/tsconfigs.ts';
import { execute } from '../support/execute.ts';
import { makeProject } from '../support/project.ts';

const empty = (folder, ...names) => Object.fromEntries(names.map((name) => [`${folder}/${name}`, '']));
const projectOf = (files) => realpathSync(makeProject(files));

const PACKAGES = {
  'package.json': {
    name: 'app',
    exports: { './own': './src/own.js' },
    imports: {
      '#own': './src/own.js',
      '#kit': 'plain',
      '#kit/*': 'plain/*',
      '#either': { require: 'mapped/both', default: './src/own.js' },
    },
  },
  ...empty('.', 'src.js', 'src/index.js', 'src/own.js'),
  'node_modules/plain/package.json': { main: 'lib/main', module: 'm.mjs' },
  'node_modules/plain/inner/package.json': { main: '../lib' },
  'node_modules/plain/data.json': '{}',
  ...empty('node_modules/plain', 'lib/main.js', 'lib/index.js', 'j.js', 'c.cjs', 'm.mjs', 't.ts', 'only/index.cjs'),
  'node_modules/lost/package.json': { main: 'gone.js' },
  'node_modules/lost/index.js': '',
  'node_modules/bundled/package.json': { module: 'm.js' },
  'node_modules/bundled/m.js': '',
  'node_modules/mapped/package.json': {
    exports: {
      './both': { import: './m.mjs', require: './c.cjs' },
      './sync': { 'module-sync': './m.mjs', default: './c.cjs' },
      './short': './parts/a',
      './parts/*': './parts/*.js',
      './parts/private': null,
      './folder/': './parts/',
      './web': { browser: './m.mjs' },
    },
  },
  ...empty('node_modules/mapped', 'm.mjs', 'c.cjs', 'parts/a.js', 'parts/private.js'),
};

const SPECIFIERS = [
  ...['', '/', '/j', '/j.js', '/c', '/c.cjs', '/c.js', '/m', '/t', '/t.js', '/data'].map((path) => `plain${path}`),
  ...['/lib', '/lib/', '/lib/index', '/inner', '/only'].map((path) => `plain${path}`),
  ...['', '/both', '/sync', '/short', '/parts/a', '/parts/private', '/folder/a.js', '/web'].map(
    (one) => `mapped${one}`,
  ),
  ...'lost bundled absent app/own #own #kit #kit/j.js #either #absent'.split(' '),
  ...'./src ./src/. ./src/own ./src/own.js ./node_modules/mapped/c.cjs'.split(' '),
];

const ASK_NODE = `
import { statSync } from 'node:fs';
import { createRequire } from 'node:module';
import { fileURLToPath } from 'node:url';
const [loader, ...specifiers] = process.argv.slice(2);
const find = loader === 'require' ? createRequire(import.meta.url).resolve : (one) => fileURLToPath(import.meta.resolve(one));
console.log(JSON.stringify(specifiers.map((one) => {
  try { return [one, statSync(find(one)).isFile() ? find(one) : null]; } catch { return [one, null]; }
})));`;

test.each([
  ['require', 'all'],
  ['import', 'all'],
  ['require', 'none'],
  ['import', 'none'],
])('%s finds what Node itself finds, where %s of the versions can require() an ES module', async (loader, support) => {
  const cwd = projectOf({ ...PACKAGES, 'ask.mjs': ASK_NODE });
  const flags = support === 'none' ? ['--no-experimental-require-module'] : [];
  const { stdout } = await execute(process.execPath, [...flags, 'ask.mjs', loader, ...SPECIFIERS], { cwd });
  const ours = SPECIFIERS.map((one) => [
    one,
    resolveModule(new Disk(), `${cwd}/ask.mjs`, one, rulesOf(loader, support)).path ?? null,
  ]);
  expect(Object.fromEntries(ours)).toEqual(Object.fromEntries(JSON.parse(stdout)));
  expect(ours.filter(([, path]) => path).length).toBeGreaterThan(10);
});

test.each([
  ['plain/c', 'plain/c.cjs'],
  ['plain/t.js', 'plain/t.ts'],
  ['plain/only', 'plain/only/index.cjs'],
  ['bundled', 'bundled/m.js'],
  ['mapped/web', 'mapped/m.mjs'],
])('a bundler also finds %s', (specifier, file) => {
  const cwd = projectOf(PACKAGES);
  expect(resolveModule(new Disk(), `${cwd}/a.js`, specifier, 'bundler').path).toBe(`${cwd}/node_modules/${file}`);
});

describe('a tsconfig', () => {
  const read = (files) => {
    const cwd = projectOf(files);
    const config = new Tsconfigs(new Disk(), (path) => path.slice(cwd.length + 1)).at(`${cwd}/tsconfig.json`);
    const follow = (specifier) => {
      const lead = leadOf(new Disk(), `${cwd}/a.ts`, specifier, ANY_TOOL, config.aliases);
      return [...lead.files.map((file) => file.slice(cwd.length + 1)), ...lead.requests.map((one) => one.specifier)];
    };
    return { ...config, follow };
  };

  test('takes an exact pattern, or else the longest match, in whatever order they are written', () => {
    const paths = { '*': ['any/*'], '@/*': ['short/*'], '@/ui/*': ['none/*', 'long/*'], '@/ui/b': ['exact.ts'] };
    const { follow } = read({
      'tsconfig.json': { compilerOptions: { baseUrl: '.', paths } },
      ...empty('.', 'short/ui/a.ts', 'short/ui/c.ts', 'long/a.ts', 'long/b.ts', 'exact.ts', 'any/x.ts', 'y.ts'),
    });
    expect(['@/ui/a', '@/ui/b', '@/ui/c', 'x', 'y'].flatMap(follow)).toEqual([
      'long/a.ts',
      'exact.ts',
      '@/ui/c',
      'any/x.ts',
      'y.ts',
    ]);
  });

  test('leads to a package through node_modules, and hides none behind declarations', () => {
    const paths = { view: ['node_modules/kit/compat'], '*': ['node_modules/*', 'types/*'] };
    const { follow } = read({ 'tsconfig.json': { compilerOptions: { paths } }, 'types/old.d.ts': '' });
    expect(['view', 'old', 'other'].map(follow)).toEqual([['kit/compat'], ['types/old.d.ts', 'old'], ['other']]);
  });

  test.each([
    ['./base', { 'base.json': 'BASE', 'base.js': '' }],
    ['shared', { 'node_modules/shared/tsconfig.json': 'BASE', 'node_modules/shared/index.js': '' }],
    ['shared', { 'node_modules/shared/package.json': { tsconfig: 'a.json' }, 'node_modules/shared/a.json': 'BASE' }],
    ['shared/a', { 'node_modules/shared/package.json': { exports: './i.js' }, 'node_modules/shared/a.json': 'BASE' }],
    [
      'shared/a',
      { 'node_modules/shared/package.json': { exports: { './a': './b.json' } }, 'node_modules/shared/b.json': 'BASE' },
    ],
  ])('extends %s (case %#)', (base, files) => {
    const text = '\uFEFF{ // ours\r\n"compilerOptions": { "strict": true, "jsx": "react", }}';
    const written = Object.entries(files).map(([path, content]) => [path, content === 'BASE' ? text : content]);
    const own = { extends: base, compilerOptions: { jsx: 'preserve' } };
    expect(read({ ...Object.fromEntries(written), 'tsconfig.json': own })).toMatchObject({
      options: { strict: true, jsx: 'preserve' },
      isWhole: true,
    });
  });

  test('says which file of its chain is malformed, and that one is missing', () => {
    expect(read({ 'tsconfig.json': { extends: './b' }, 'b.json': '{' }).fault).toMatch(/^Can't read b\.json: /);
    expect(read({ 'tsconfig.json': { extends: 'absent' } })).toMatchObject({ isWhole: false, fault: undefined });
  });
});

test('an overlay adds, replaces and hides files, for every question', () => {
  const cwd = projectOf({ 'kept.js': 'kept', 'edited.js': 'saved', 'hidden.js': 'saved', 'old/a.js': '' });
  symlinkSync('kept.js', `${cwd}/link.js`);
  const disk = new Disk({
    [`${cwd}/edited.js`]: '\uFEFFedited',
    [`${cwd}/hidden.js`]: null,
    [`${cwd}/added.js`]: '',
    [`${cwd}/new/deep/a.js`]: 'deep',
  });
  const names = ['kept.js', 'edited.js', 'hidden.js', 'added.js', 'new/deep/a.js', 'new'];
  expect(names.map((name) => [disk.kindOf(`${cwd}/${name}`), disk.read(`${cwd}/${name}`)])).toEqual([
    ['file', 'kept'],
    ['file', 'edited'],
    [null, undefined],
    ['file', ''],
    ['file', 'deep'],
    ['directory', undefined],
  ]);
  expect(disk.list(cwd)).toEqual({ files: ['added.js', 'edited.js', 'kept.js'], directories: ['new', 'old'] });
  expect(disk.list(`${cwd}/new`)).toEqual({ files: [], directories: ['deep'] });
  expect(disk.realpath(`${cwd}/link.js`)).toBe(`${cwd}/kept.js`);
  expect(resolveModule(disk, `${cwd}/kept.js`, './new/deep/a', 'require').path).toBe(`${cwd}/new/deep/a.js`);
});
