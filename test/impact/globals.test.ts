import { expect, test } from 'vitest';
import { isScript } from '../../src/impact/source/global-syntax.ts';
import { found, lines, upgradeOf } from './checking.ts';

const typed = (...declarations) => ({ files: { 'index.js': '', 'index.d.ts': lines(...declarations) } });
const STRICT = { compilerOptions: { module: 'preserve', strict: true, types: [] } };

test.each([
  ['declare namespace Marks {\nexport type Id = string;\n}', true],
  ["/*\nimport a from 'a';\n*/\n// export {}\ndeclare const text: 'export';", true],
  ["type Kit = import('kit').Kit;\nimport Id = Marks.Id;", true],
  ["declare const open: '{';\nexport {};", false],
  ["import kit = require('kit');", false],
  ['declare function kit(): void; export = kit;', false],
  ['const { url } = import.meta;', false],
])('whether %j is a script', (text, expected) => {
  expect(isScript(text)).toBe(expected);
});

test('a global namespace reaches a file that imports nothing', async () => {
  const kit = (member) => typed('declare namespace Kit {', `  export function ${member}(): void;`, '}');
  const { run } = await upgradeOf(kit('start'), kit('begin'), {
    'tsconfig.json': STRICT,
    'a.ts': lines('/// <reference types="kit" />', 'export {};'),
    'b.ts': lines('export const started = Kit.start();'),
  });
  expect(found(await run())).toEqual(['breaking start b.ts:1']);
});

test("the globals of the project's own script are known", async () => {
  const { run } = await upgradeOf(typed('export function id(): string;'), typed('export function id(): number;'), {
    'tsconfig.json': STRICT,
    'globals.ts': lines('type Id = string;'),
    'store.ts': lines('export function save(id: Id) { return id; }'),
    'a.ts': lines("import { id } from 'kit';", "import { save } from './store';", 'save(id());'),
  });
  expect((await run()).verdicts).toMatchObject([{ verdict: 'breaks' }]);
});

test.each([
  ['globals.d.ts', "type Id = import('kit').Id;", "export const id: Id = 'a';"],
  ['globals.ts', "type Id = import('kit').Id;", "export const id: Id = 'a';"],
  ['globals.ts', "import type * as kit from 'kit';\ndeclare global { type Id = kit.Id }", "export const id: Id = 'a';"],
  [
    'env.d.ts',
    "declare module '*.svg' { export const id: import('kit').Id }",
    "import { id } from './a.svg'; export const text: string = id;",
  ],
])('a type that %s passes on reaches a file that does not import it: %j', async (name, declarations, use) => {
  const verdictWith = async (type) => {
    const files = { 'tsconfig.json': STRICT, [name]: declarations, 'a.ts': use, 'a.svg': '<svg/>' };
    const { run } = await upgradeOf(typed('export type Id = string;'), typed(`export type Id = ${type};`), files);
    return (await run()).verdicts[0].verdict;
  };
  expect([await verdictWith('number'), await verdictWith('string & {}')]).toEqual(['breaks', 'clear']);
});

const ALIAS = "type Id = import('kit').Id;";
const USE = "export const id: Id = 'a';";
const RELAY = {
  'package.json': { workspaces: ['src', 'relay'], dependencies: {} },
  'src/package.json': { name: 'inner', version: '1.0.0', dependencies: { relay: '*' } },
  'relay/package.json': { name: 'relay', version: '1.0.0', types: 'index.ts', dependencies: { kit: '1.0.0' } },
  'relay/index.ts': `export {};\ndeclare global { ${ALIAS} }`,
};
const configWith = (options, rest) => ({ compilerOptions: { ...STRICT.compilerOptions, ...options }, ...rest });

test.each(
  Object.entries({
    'a script in JavaScript': {
      'tsconfig.json': configWith({ allowJs: true, noEmit: true }),
      'globals.js': '/** @param {string} id */\nfunction save(id) { return id; }',
      'src/a.ts': "import { id } from 'kit'; save(id());",
    },
    'a reference in another file': {
      'tsconfig.json': configWith({}, { include: ['src'] }),
      'globals.d.ts': ALIAS,
      'src/b.ts': '/// <reference path="../globals.d.ts" />\nexport {};',
    },
    'an import in another file': {
      'tsconfig.json': configWith({}, { include: ['src'] }),
      'globals.ts': `export {};\ndeclare global { ${ALIAS} }`,
      'src/b.ts': "import '../globals';",
    },
    typeRoots: {
      'tsconfig.json': configWith({ typeRoots: ['./types'], types: ['own'] }, { include: ['src'] }),
      'types/own/index.d.ts': ALIAS,
    },
    'a path in types': { 'tsconfig.json': configWith({ types: ['./own'] }, { include: ['src'] }), 'own.d.ts': ALIAS },
    'a workspace that another file imports': { ...RELAY, 'src/tsconfig.json': STRICT, 'src/b.ts': "import 'relay';" },
    'a workspace in types': { ...RELAY, 'src/tsconfig.json': configWith({ types: ['relay'] }, {}) },
    'a package that another file imports': {
      'package.json': { dependencies: { kit: '1.0.0', other: '1.0.0' } },
      'tsconfig.json': STRICT,
      'src/a.ts': "import { id } from 'kit'; export const wanted: Wanted = id();",
      'src/b.ts': "import 'other';",
    },
    'a workspace that only the tsconfig names': {
      ...RELAY,
      'src/package.json': { name: 'inner', version: '1.0.0' },
      'src/tsconfig.json': configWith({}, { include: ['.', '../relay/index.ts'] }),
    },
    'a workspace under the same tsconfig': {
      ...RELAY,
      'src/package.json': { name: 'inner', version: '1.0.0' },
      'tsconfig.json': STRICT,
    },
    'a workspace behind configDir': {
      ...RELAY,
      'src/package.json': { name: 'inner', version: '1.0.0' },
      'src/tsconfig.json': configWith({}, { include: ['.', '${configDir}/../relay/index.ts'] }),
    },
    'a file beside the workspaces': {
      'package.json': { workspaces: ['src'] },
      'src/package.json': { name: 'inner', version: '1.0.0' },
      'src/tsconfig.json': configWith({}, { include: ['.', '../types'] }),
      'types/globals.d.ts': ALIAS,
    },
  }),
)('a global that comes from %s is followed', async (_where, files) => {
  const kit = (type) => typed(`export type Id = ${type};`, 'export function id(): Id;');
  const { run } = await upgradeOf(
    kit('string'),
    kit('number'),
    { 'src/a.ts': USE, ...files },
    { other: { '1.0.0': typed('export {}; declare global { type Wanted = string }') } },
  );
  expect(found(await run())).toEqual([expect.stringMatching(/^breaking .*src\/a.ts:1$/)]);
});

const SAVE = "import { id } from 'kit'; import { save } from './store'; save(id());";

test.each(
  Object.entries({
    'a signature': { 'store.ts': 'export function save(id: Wanted) { return id; }' },
    'an inferred type': { 'store.ts': 'export const save = store.save;' },
    'a declaration file': { 'store.d.ts': 'export function save(id: Wanted): void;' },
    'a comment in JavaScript': {
      'tsconfig.json': configWith({ allowJs: true, noEmit: true }),
      'store.js': '/** @param {Wanted} id */\nexport function save(id) { return id; }',
    },
    "the project's own global": {
      'own.d.ts': 'declare function keep(id: Wanted): void;',
      'store.ts': 'export const save = keep;',
    },
    "the target's types": { 'a.ts': "import { id, take } from 'kit'; take(id());" },
    'a namespace in declarations': { 'store.d.ts': 'export function save(id: maps.Id): void;' },
    'a key': {
      'own.d.ts': 'interface Savers { size?: 1 }',
      'store.ts': 'export const save = (id: string) => id;',
      'a.ts': "import { id } from 'kit'; export const savers: Savers = { name: id(), save() {} };",
    },
    'a merged interface': {
      'own.d.ts': 'interface Savers { [name: string]: (id: any) => void }',
      'store.ts': 'export const { save } = {} as Savers;',
      'b.ts': "import 'other';",
    },
  }),
)('a package that only an unrelated file imports gives its globals to %s', async (_where, files) => {
  const kit = (type) =>
    typed(
      `export function id(): ${type};`,
      ...(files['a.ts']?.includes('take') ? ['export function take(id: Wanted): void;'] : []),
    );
  const globals =
    'type Wanted = string; namespace maps { type Id = string } interface Savers { name?: string; save(id: string): void } const store: Savers;';
  const other = { '1.0.0': typed(`export const one: 1; declare global { ${globals} }`) };
  const project = {
    'package.json': { dependencies: { kit: '1.0.0', other: '1.0.0' } },
    'tsconfig.json': STRICT,
    'a.ts': SAVE,
    'b.ts': "export { one } from 'other';",
    ...files,
  };
  const { run } = await upgradeOf(kit('string'), kit('number'), project, { other });
  expect(found(await run())).toEqual([expect.stringMatching(/^breaking .*a.ts:1$/)]);
});

test('the JSX types that a comment chooses are followed', async () => {
  const kit = (type) => {
    const jsx = `export namespace JSX { interface Element {} interface IntrinsicElements { box: { id: ${type} } } }`;
    return { files: { ...typed('export {};').files, 'jsx-runtime.js': '', 'jsx-runtime.d.ts': jsx } };
  };
  const { run } = await upgradeOf(kit('string'), kit('number'), {
    'tsconfig.json': configWith({ jsx: 'react-jsx' }),
    'a.tsx': lines('/** @jsxImportSource kit */', 'export const a = <box id="a" />;'),
  });
  expect(found(await run())).toEqual([expect.stringMatching(/^breaking .*a.tsx:2$/)]);
});
