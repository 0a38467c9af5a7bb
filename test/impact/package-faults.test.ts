import { expect, test } from 'vitest';
import { firstNeedIn, needsBeyond } from '../../src/impact/types/compiler-needs.ts';
import { writeFiles } from '../support/project.ts';
import { found, lines, upgradeOf } from './checking.ts';

test.each([
  ['export const a: Uint8Array<ArrayBuffer>;', '5.7'],
  ['declare const a: 1; export { a as "module.exports" };', '5.6'],
  ['export function a(): MapIterator<1>;', '5.6'],
  ['export function a<T>(b: NoInfer<T>): T;', '5.4'],
  ['export function a<U, const T extends string>(b: T): U;', '5.0'],
  ['export type A = import("b", { with: { "resolution-mode": "import" } }).B;', '5.3'],
  ['export type * from "./b";', '5.0'],
  ['export class A {\n  static accessor b: 1;\n}', '4.9'],
  ['export interface A<in out T> { a: T }', '4.7'],
  ['import { b, type B } from "./b";', '4.5'],
  ['/** Uint8Array<ArrayBuffer> */ export const a: Uint8Array, b: 1;', undefined],
  ['type NoInfer<T> = [T][0]; export function a<T>(b: NoInfer<T>): T;', undefined],
  ['import { NoInfer } from "./b"; export function a<T>(b: NoInfer<T>): T;', undefined],
  ['import { type as kind } from "./b"; export type A = { [K in "a"]: 1 };', undefined],
])('%s needs TypeScript %s', (text, since) => {
  expect(firstNeedIn(text, needsBeyond('4.0.0', true))?.since).toBe(since);
});

test("what the project's compiler refuses inside a package is a lead, unless it does today or skips libraries", async () => {
  const release = (declarations) => ({ files: { 'index.js': 'exports.a = 1;', 'index.d.ts': declarations } });
  const config = (skipLibCheck) => ({ compilerOptions: { module: 'commonjs', lib: ['es2020'], skipLibCheck } });
  const { cwd, run } = await upgradeOf(
    release('export const a: Uint8Array; export interface Base { id: number }'),
    release('export const a: Uint8Array<ArrayBuffer>; export interface Base { id: string }'),
    {
      'package.json': { dependencies: { kit: '1.0.0', addon: '1.0.0', broken: '1.0.0', typescript: '5.4.5' } },
      'tsconfig.json': config(false),
      'a.ts': lines("import { a } from 'kit';", "import 'addon';", "import 'broken';", 'a.length;'),
    },
    {
      typescript: { '5.4.5': {} },
      addon: {
        '1.0.0': release("import { Base } from 'kit'; export interface More extends Base { id: 1 }"),
      },
      broken: { '1.0.0': { ...release('export const a: Missing;'), peerDependencies: { kit: '*' } } },
    },
  );
  const report = await run();
  expect(found(report)).toEqual(['possible  a.ts:1', 'possible  a.ts:2']);
  expect(report.findings.map(({ summary }) => summary)).toEqual([
    'With kit 2.0.0, its types need TypeScript 5.7',
    'With kit 2.0.0, the types of addon 1.0.0 do not compile',
  ]);
  writeFiles(cwd, { 'tsconfig.json': config(true) });
  // The compiler now refuses nothing. That addon declares no range for kit is a lead of its own.
  expect((await run()).findings.map(({ kind, symbol }) => [kind, symbol])).toEqual([['undeclared-use', 'addon']]);
});

test.each([
  [false, []],
  [true, ['possible  a.js:1']],
])("a package's declarations count under a jsconfig only if it checks the code: %s", async (checkJs, expected) => {
  const release = (type) => ({ files: { 'index.js': 'exports.a = 1;', 'index.d.ts': `export const a: ${type};` } });
  const files = {
    'package.json': { dependencies: { kit: '1.0.0', typescript: '4.8.4' } },
    'jsconfig.json': { compilerOptions: { module: 'commonjs', checkJs } },
    'a.js': "import { a } from 'kit';\nconsole.log(a);",
  };
  const after = release('<const T>(value: T) => T');
  const { run } = await upgradeOf(release('<T>(value: T) => T'), after, files, { typescript: { '4.8.4': {} } });
  expect(found(await run())).toEqual(expected);
});

test("with Node's resolution and another `module`, a CommonJS package's types need no extensions", async () => {
  const release = (types) => ({
    files: { 'index.js': 'exports.a = 1;', 'index.d.ts': types, 'other.d.ts': 'export type A = 1;' },
  });
  const { run } = await upgradeOf(
    release('export const a: 1;'),
    release("import { A } from './other';\nexport const a: A;"),
    {
      'package.json': { type: 'module' },
      'tsconfig.json': { compilerOptions: { module: 'esnext', moduleResolution: 'nodenext' } },
      'a.ts': "import { a } from 'kit';\nexport const b = a;",
    },
  );
  expect(found(await run())).toEqual([]);
});

test("a package's TypeScript source is checked even with skipLibCheck", async () => {
  const release = (files, more = {}) => ({ files: { 'index.js': 'exports.a = 1;', ...files }, ...more });
  const addon = release(
    { 'index.d.ts': "export * from './shapes';", 'shapes.ts': "import 'kit';\nexport type Shape = Global.Shape;" },
    { peerDependencies: { kit: '*' } },
  );
  const { run } = await upgradeOf(
    release({ 'index.d.ts': 'export {};\ndeclare global { namespace Global { interface Shape {} } }' }),
    release({ 'index.d.ts': 'export {};' }),
    {
      'package.json': { dependencies: { kit: '1.0.0', addon: '1.0.0' } },
      'tsconfig.json': { compilerOptions: { module: 'commonjs', skipLibCheck: true } },
      'a.ts': lines("import 'kit';", "import 'addon';"),
    },
    { addon: { '1.0.0': addon } },
  );
  expect((await run()).findings.map(({ summary }) => summary)).toContain(
    'With kit 2.0.0, the types of addon 1.0.0 do not compile',
  );
});

const typesOf = (text) => ({ files: { 'index.d.ts': text } });
const toolWith = (dependencies) => ({ dependencies, bin: { kit: 'cli.js' }, files: { 'cli.js': '' } });
const compiledWith = (source) => ({
  'package.json': { scripts: { test: 'kit' }, dependencies: { kit: '1.0.0', typescript: '4.8.4' } },
  'tsconfig.json': { compilerOptions: { module: 'commonjs', skipLibCheck: true } },
  'a.ts': source,
});

test.each([
  ['are too new for the compiler', { '@types/walk': '2.0.0' }, ['With kit 2.0.0, the types of @types/walk 2.0.0 need']],
  ['stay fine', { '@types/walk': '1.1.0' }, []],
])('hoisted types that nobody declares or imports, and which %s', async (_, dependencies, expected) => {
  const modern = typesOf('export function a<const T>(b: T): T;');
  const { run } = await upgradeOf(
    toolWith({ '@types/walk': '1.0.0' }),
    toolWith(dependencies),
    compiledWith('export {};'),
    {
      typescript: { '4.8.4': {} },
      '@types/walk': { '1.0.0': typesOf('export {};'), '1.1.0': typesOf('export const a: 1;'), '2.0.0': modern },
    },
  );
  expect((await run()).findings.map(({ summary }) => summary)).toEqual(
    expected.map((text) => expect.stringContaining(text)),
  );
});

test('a global is lost with the hoisted types that the upgrade no longer brings', async () => {
  const { run } = await upgradeOf(toolWith({ '@types/runner': '1.0.0' }), toolWith({}), compiledWith('suite();'), {
    typescript: { '4.8.4': {} },
    '@types/runner': { '1.0.0': typesOf('declare function suite(): void;') },
  });
  expect(found(await run())).toEqual(['breaking suite a.ts:1']);
});

test.each([
  ['export type Id = Kit.Id;', ['breaking Id b.ts:1']],
  ['export type Id = string;', []],
])('a namespace for scripts reaches a file that names it: %s', async (source, expected) => {
  const release = (types) => ({ files: { 'index.js': '', 'index.d.ts': `${types}\nexport as namespace Kit;` } });
  const { run } = await upgradeOf(release('export type Id = 1;'), release('export type Key = 1;'), {
    'tsconfig.json': { compilerOptions: { module: 'commonjs' } },
    'a.ts': "import 'kit';",
    'b.ts': source,
  });
  expect(found(await run())).toEqual(expected);
});

test.each([
  ['has become an empty stub', { '@types/runner': '2.0.0' }, undefined, ['package.json']],
  ['is listed in `types` and no longer brought', {}, ['runner'], ['tsconfig.json']],
  ['is an empty stub that `types` leaves out', { '@types/runner': '2.0.0' }, [], []],
  ['is missing today as well', {}, ['other'], []],
])('a package of types that %s', async (_, dependencies, types, expected) => {
  const files = { ...compiledWith('export {};'), 'tsconfig.json': { compilerOptions: { types } } };
  const { run } = await upgradeOf(toolWith({ '@types/runner': '1.0.0' }), toolWith(dependencies), files, {
    typescript: { '4.8.4': {} },
    '@types/runner': { '1.0.0': typesOf('export {};'), '2.0.0': { main: '', files: { 'README.md': 'A stub.' } } },
  });
  expect((await run()).findings).toMatchObject(
    expected.map((file) => ({
      level: 'breaking',
      summary: expect.stringContaining("file for 'runner'"),
      sites: [{ file }],
    })),
  );
});

test("the globals of a package that only the tsconfig's `include` names reach every file", async () => {
  const release = (name) => ({ files: { 'globals.d.ts': `declare function ${name}(): void;` } });
  const { run } = await upgradeOf(release('visit'), release('open2'), {
    'tsconfig.json': { include: ['*.ts', 'node_modules/kit/globals.d.ts'] },
    'a.ts': 'export {};',
    'b.ts': 'visit();\nexport {};',
  });
  expect(found(await run())).toEqual(['breaking visit b.ts:1']);
});

test('a namespace for scripts is lost with the types that a target no longer brings', async () => {
  const release = (dependencies) => ({ dependencies, files: { 'index.js': '', 'index.d.ts': 'export {};' } });
  const files = { ...compiledWith("import 'kit';"), 'b.ts': 'export type Id = Long.Value;' };
  const { run } = await upgradeOf(release({ '@types/long': '1.0.0' }), release({}), files, {
    typescript: { '4.8.4': {} },
    '@types/long': { '1.0.0': typesOf('export type Value = 1;\nexport as namespace Long;') },
  });
  expect(found(await run())).toEqual(['breaking Long b.ts:1']);
});
