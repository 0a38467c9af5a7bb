import { expect, test } from 'vitest';
import { found, upgradeOf } from './checking.ts';

const typed = (declarations) => ({ files: { 'index.js': 'exports.id = () => "a";', 'index.d.ts': declarations } });
const kit = (type) => typed(`export function id(): ${type};`);
const config = (options = {}, rest = {}) => ({
  compilerOptions: { module: 'preserve', strict: true, types: [], ...options },
  ...rest,
});
const BUILT = { composite: true, outDir: 'dist', rootDir: 'src' };
const PASS = "export { id } from 'kit';";
const wrap = (specifier = 'kit') => `import * as k from '${specifier}'; export const id = () => k.id();`;
const use = (specifier) => `import { id } from '${specifier}'; export const text: string = id();`;
const TODAY = 'export declare const id: () => string;';

/** `web` uses the workspace `lib`, which uses `kit`. */
const workspaces = (files, { manifest = {}, lib = {}, web = {} } = {}) => ({
  'package.json': { workspaces: ['lib', 'web'], dependencies: {} },
  'lib/package.json': {
    name: 'lib',
    version: '1.0.0',
    types: 'dist/index.d.ts',
    dependencies: { kit: '1.0.0' },
    ...manifest,
  },
  'lib/tsconfig.json': config({ ...BUILT, ...lib }, { include: ['src'] }),
  'web/package.json': { name: 'web', version: '1.0.0', dependencies: { lib: '*' } },
  'web/tsconfig.json': config(web),
  'web/a.ts': use('lib'),
  ...files,
});
const referenced = (options, specifier) => ({
  'core/tsconfig.json': config({ ...BUILT, paths: { '@/*': ['./src/*'] } }),
  'core/src/k.ts': PASS,
  'core/src/index.ts': wrap('@/k'),
  'web/tsconfig.json': config(options, { references: [{ path: '../core' }] }),
  'web/a.ts': use(specifier),
});

async function findingsWith(files, type) {
  const { run } = await upgradeOf(kit('string'), kit(type), files);
  const report = await run();
  return report.verdicts[0].verdict === 'clear' ? 'clear' : found(report).map((one) => one.split(' ').at(-1));
}

test.each(
  Object.entries({
    "a workspace's own paths": workspaces(
      { 'lib/src/k.ts': PASS, 'lib/src/index.ts': wrap('@/k'), 'web/k.ts': 'export const id = () => "a";' },
      { lib: { paths: { '@/*': ['./src/*'] } }, web: { paths: { '@/*': ['./*'] } } },
    ),
    "a workspace's own baseUrl": workspaces(
      { 'lib/src/k.ts': PASS, 'lib/src/index.ts': wrap('k') },
      { lib: { baseUrl: 'src' } },
    ),
    "a workspace's own globals": workspaces({
      'lib/src/own.d.ts': 'declare function same<T>(value: T): T;',
      'lib/src/index.ts': "import * as k from 'kit'; export const id = () => same(k.id());",
    }),
    'a built declarationDir': workspaces(
      { 'lib/src/index.ts': wrap(), 'lib/types/index.d.ts': TODAY },
      { manifest: { types: 'types/index.d.ts' }, lib: { declarationDir: 'types' } },
    ),
    'an alias for built output': workspaces(
      { 'lib/src/index.ts': wrap(), 'lib/dist/index.d.ts': TODAY },
      { web: { paths: { lib: ['../lib/dist'] } } },
    ),
    'an alias for what a reference builds': referenced({ paths: { core: ['../core/dist'] } }, 'core'),
    'a path into what a reference builds': referenced({}, '../core/dist/index.js'),
    'an import that names built output': {
      'package.json': { type: 'module', imports: { '#*': './dist/*.js' } },
      'tsconfig.json': config({ module: 'nodenext', outDir: 'dist', rootDir: 'web' }, { include: ['web'] }),
      'web/k.ts': PASS,
      'web/a.ts': use('#k'),
    },
    'a linked folder that does not declare it': {
      'package.json': { dependencies: { kit: '1.0.0', lib: 'file:lib' } },
      'tsconfig.json': config({}, { include: ['web'] }),
      'lib/package.json': { name: 'lib', version: '1.0.0', types: 'index.ts' },
      'lib/index.ts': wrap(),
      'web/a.ts': use('lib'),
    },
    'a folder that only has the output below it': {
      'tsconfig.json': config({ outDir: 'web/built' }),
      'web/db/k/index.ts': PASS,
      'web/k.ts': 'export const id = () => "a";',
      'web/db/index.ts': "export * from './k';",
      'web/a.ts': use('./db'),
    },
    'a package that another workspace has a shim for': workspaces({
      'lib/src/shims.d.ts': "declare module 'kit' { export function id(): any }",
      'lib/src/index.ts': "import { id } from 'kit'; export const size: number = id().length;",
      'web/package.json': { name: 'web', version: '1.0.0', dependencies: { lib: '*', kit: '1.0.0' } },
      'web/a.ts': `import 'lib'; ${use('kit')}`,
    }),
    'declarations that are written by hand': {
      'package.json': { workspaces: ['lib', 'web'], dependencies: {} },
      'lib/package.json': { name: 'lib', version: '1.0.0', main: 'lib/index.js', dependencies: { kit: '1.0.0' } },
      'lib/lib/index.js': "exports.id = require('kit').id;",
      'lib/lib/index.d.ts': PASS,
      'web/package.json': { name: 'web', version: '1.0.0', dependencies: { lib: '*' } },
      'web/tsconfig.json': config(),
      'web/a.ts': use('lib'),
    },
    rootDirs: { 'tsconfig.json': config({ rootDirs: ['web', 'made'] }), 'made/k.ts': PASS, 'web/a.ts': use('./k') },
    'generated types that git ignores': {
      '.gitignore': '.made\n',
      'tsconfig.json': config({ rootDirs: ['.', '.made'] }, { include: ['web'] }),
      'web/page.ts': PASS,
      '.made/web/$types.d.ts': "export { id } from '../../web/page';",
      'web/a.ts': use('./$types'),
    },
    moduleSuffixes: {
      'tsconfig.json': config({ moduleSuffixes: ['.ios', ''] }),
      'web/k.ios.ts': PASS,
      'web/a.ts': use('./k'),
    },
    'the declarations of another kind of file': {
      'tsconfig.json': config({ allowArbitraryExtensions: true }),
      'web/k.css': '',
      'web/k.d.css.ts': PASS,
      'web/a.ts': use('./k.css'),
    },
  }),
)('a type is followed through %s', async (_through, files) => {
  expect(await findingsWith(files, 'number')).toEqual(['web/a.ts:1']);
  expect(await findingsWith(files, "'a'")).toBe('clear');
});

const LENGTH = "import { id } from 'kit'; export const size = id().length;";
const LAX = { strict: false };

test.each(
  Object.entries({
    'imports it': {
      'lib/tsconfig.json': config(LAX),
      'web/tsconfig.json': config(),
      'web/a.ts': "export * from '../lib/src';",
    },
    'includes it too': {
      'tsconfig.json': { files: [], references: [{ path: 'tsconfig.app.json' }, { path: 'tsconfig.node.json' }] },
      'tsconfig.app.json': config(LAX, { include: ['lib'] }),
      'tsconfig.node.json': config({}, { include: ['lib', 'web'] }),
      'web/a.ts': 'export {};',
    },
    'takes its workspace as source': workspaces(
      { 'web/a.ts': "export * from 'lib';" },
      { manifest: { types: 'src/index.ts' }, lib: LAX },
    ),
  }),
)('a file breaks under a stricter config that %s', async (_how, files) => {
  expect(await findingsWith({ ...files, 'lib/src/index.ts': LENGTH }, 'string | undefined')).toEqual([
    'lib/src/index.ts:1',
  ]);
});

test('a config that only shares its options does not judge the files of those that extend it', async () => {
  const files = {
    'tsconfig.json': config(),
    'tool.config.ts': 'export {};',
    'lib/tsconfig.json': { extends: '../tsconfig.json', compilerOptions: LAX },
    'lib/a.ts': LENGTH,
  };
  expect(await findingsWith(files, 'string | undefined')).toBe('clear');
});

test('a workspace that is built is held to its own config alone', async () => {
  const files = workspaces({ 'lib/src/index.ts': LENGTH, 'web/a.ts': "export * from 'lib';" }, { lib: LAX });
  expect(await findingsWith(files, 'string | undefined')).toBe('clear');
});

test.each([
  ['built', { 'lib/dist/lib.d.ts': TODAY }],
  ['not built', {}],
])('declarations that match no source are not checked, when %s', async (_state, built) => {
  const files = workspaces({ 'lib/src/main.ts': wrap(), ...built }, { manifest: { types: 'dist/lib.d.ts' } });
  const { verdicts, coverage } = await (await upgradeOf(kit('string'), kit('number'), files)).run();
  expect(verdicts).toMatchObject([{ verdict: 'review' }]);
  expect(coverage.unchecked).toMatchObject([
    { file: 'web/a.ts', line: 1, message: expect.stringMatching(/^lib uses it/) },
  ]);
});

test('a break in a workspace with another version may be the doing of the one that it imports', async () => {
  const files = workspaces({
    'lib/src/index.ts': PASS,
    'web/package.json': { name: 'web', version: '1.0.0', dependencies: { lib: '*', kit: '1.1.0' } },
  });
  const releases = { '1.0.0': kit('string'), '1.1.0': kit('string'), '2.0.0': kit('number') };
  const { verdicts } = await (await upgradeOf(null, null, files, { kit: releases })).run();
  expect(verdicts.map(({ verdict }) => verdict)).not.toContain('clear');
});
