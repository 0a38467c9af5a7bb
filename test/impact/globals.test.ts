import { expect, test } from 'vitest';
import { isScript } from '../../src/impact/source/reaching-files.ts';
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
