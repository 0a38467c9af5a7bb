import { expect, test } from 'vitest';
import { check } from '../../src/index.ts';
import { dryRunFix, planFix } from '../../src/library/fix.ts';
import { npmProject, writeFiles } from '../support/project.ts';
import { startRegistry } from '../support/registry.ts';

const release = (...types) => ({
  files: { 'index.js': 'exports.move = () => {};\nexports.ref = () => ({});', 'index.d.ts': types.join('\n') },
});
const registry = await startRegistry({
  kit: {
    '1.0.0': release(
      'export interface Ref<T> { current: T | null }',
      'export function ref<T>(first: null): Ref<T>;',
      'export function move(options: { way: { type: string } }): void;',
    ),
    '2.0.0': release(
      'export interface Ref<T> { current: T }',
      'export function ref<T>(first: null): Ref<T | null>;',
      "export function move(options: { way: { type: 'spring' | 'tween' } }): void;",
    ),
  },
});
const SOURCES = {
  'src/main.ts': [
    "import { move, ref } from 'kit';",
    "import { SPRING } from '@/ways';",
    "import { focus } from './focus';",
    'const date = ref<Date>(null);',
    'focus(date);',
    'move(SPRING);',
  ].join('\n'),
  'src/ways.ts':
    "\uFEFF// Ways\r\nexport const SPRING = { way: { type: 'spring' } };\r\nexport const BOX = { type: 'box' };",
  'src/focus.ts': "import type { Ref } from 'kit';\nexport const focus = (ref: Ref<Date>) => ref.current?.getDay();",
  'src/unrelated.ts': "import type { Ref } from 'kit';\nexport type Other = Ref<string>;",
};
const many = Array.from({ length: 31 }, (_, index) => [`src/more${index}.ts`, 'export {};']);

async function fixed(files) {
  const cwd = await npmProject(registry, {
    'package.json': { dependencies: { kit: '1.0.0' } },
    'tsconfig.json': { compilerOptions: { strict: true, module: 'preserve', paths: { '@/*': ['./src/*'] } } },
    ...files,
  });
  return (await dryRunFix(await planFix('kit', { cwd }), { cwd })).summary;
}

test.each([
  ['small', {}],
  ['large', Object.fromEntries(many)],
])('in a %s project, a broken line is mended where its value or its taker is declared', async (_, more) => {
  expect(await fixed({ ...SOURCES, ...more })).toMatchObject({
    result: 'fixed',
    files: [
      { path: 'src/focus.ts', content: SOURCES['src/focus.ts'].replace('<Date>', '<Date | null>') },
      { path: 'src/ways.ts', content: SOURCES['src/ways.ts'].replace("'spring'", "'spring' as const") },
    ],
  });
});

test('a narrower type is only suggested for a value that a third file uses', async () => {
  const third = { 'src/third.ts': "import { SPRING } from './ways';\nSPRING.way.type = 'tween';" };
  const { files, offers, remaining } = await fixed({ ...SOURCES, ...third });
  expect(files.map(({ path }) => path)).toEqual(['src/focus.ts']);
  expect(remaining).toMatchObject([{ file: 'src/main.ts', line: 6 }]);
  expect(offers).toMatchObject([
    { files: ['src/ways.ts'], lines: [2], doubt: 'src/third.ts uses it too, and may need the wider type.' },
  ]);
});

test('the count of repairable lines follows an edit of a file that is not broken', async () => {
  const cwd = await npmProject(registry, {
    'package.json': { dependencies: { kit: '1.0.0' } },
    'tsconfig.json': { compilerOptions: { strict: true, module: 'preserve' } },
    'a.ts': "import { move } from 'kit';\nexport const SPRING = { way: { type: 'spring' } };\nmove(SPRING);",
    'b.ts': 'export {};',
  });
  const repairable = async () => (await check({ cwd, selections: ['kit@2'] })).repairable;
  expect(await repairable()).toEqual([{ file: 'a.ts', line: 3 }]);
  writeFiles(cwd, { 'b.ts': "import { SPRING } from './a';\nSPRING.way.type = 'tween';" });
  expect(await repairable()).toEqual([]);
});

test('an alias leads to the file that the tsconfig names, and not to another of that name', async () => {
  const { files } = await fixed({ ...SOURCES, 'lib/ways.ts': 'export {};' });
  expect(files.map(({ path }) => path)).toEqual(['src/focus.ts', 'src/ways.ts']);
});
