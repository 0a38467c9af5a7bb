import { expect, test } from 'vitest';
import { isStricter } from '../../src/impact/risks/licences.ts';
import { apm } from '../support/apm-in-process.ts';
import { npmProject } from '../support/project.ts';
import { startRegistry } from '../support/registry.ts';
import { found, lines, upgradeOf } from './checking.ts';

const kit = (code = 'exports.run = () => {};', more = {}) => ({ files: { 'index.js': code }, ...more });
const TOOL = kit(undefined, { bin: { kit: 'index.js' } });
const USE = { 'a.js': lines("const kit = require('kit');", 'kit.run();') };

async function outcome(cwd, ...args) {
  const { status, json } = await apm(cwd, ['check', ...args, '--json']);
  const [{ verdict, reasons }] = json.verdicts;
  return `${status} ${verdict} ${reasons.map(({ code }) => code)}, ${json.impactMap.triage}`;
}

test.each([
  ['a use that holds', kit(), USE, '0 clear all-checked, cosmetic'],
  ['an import for its effects', kit(), { 'a.js': "require('kit');" }, '0 clear all-checked, cosmetic'],
  ['an import that nothing reads', kit(), { 'a.mjs': "import { run } from 'kit';" }, '0 clear all-checked, cosmetic'],
  ['a deprecation', kit('/** @deprecated */\nexports.run = function () {};'), USE, '0 clear all-checked, cosmetic'],
  ['a milder licence', kit(undefined, { license: 'MIT' }), USE, '0 clear all-checked, cosmetic'],
  ['a call of what is gone', kit('exports.other = 1;'), USE, '1 breaks broken-lines, contained'],
  ['no use', kit(), { 'a.js': '1;' }, '3 unknown no-use-found, unknown'],
  ['code that is built at run time', kit('module.exports = build("run");'), USE, '3 unknown nothing-checked, unknown'],
  [
    'a file that does not parse',
    kit(),
    { ...USE, 'b.js': "require('kit'); const = ;" },
    '3 unknown not-analysed, unknown',
  ],
  [
    'a computed name',
    kit(),
    { 'a.js': `${USE['a.js']}exports.by = (name) => kit[name]();` },
    '0 review unchecked-uses, unknown',
  ],
  ['an install script', kit(undefined, { scripts: { install: 'make' } }), USE, '0 review new-install-script, cosmetic'],
  [
    'a Node floor above the one in .nvmrc',
    kit(undefined, { engines: { node: '>=22' } }),
    { ...USE, '.nvmrc': '18\n' },
    '0 review node-floor-raised, cosmetic',
  ],
  [
    'a Node floor that the project meets',
    kit(undefined, { engines: { node: '>=14' } }),
    { ...USE, '.nvmrc': '18\n' },
    '0 clear all-checked, cosmetic',
  ],
  [
    'a stylesheet that loads what neither version has',
    kit(),
    { ...USE, 'a.css': "@import 'kit/theme.css';" },
    '3 unknown unread-style, unknown',
  ],
  [
    'markup that no types describe',
    kit(),
    { 'a.vue': '<script setup>import { run } from \'kit\';\nrun();</script>\n<template><a @click="run" /></template>' },
    '3 unknown unread-template, unknown',
  ],
])('%s', async (_, after, files, expected) => {
  expect(await outcome((await upgradeOf(kit(), after, files)).cwd, 'kit')).toBe(expected);
});

test('a tool whose config is not read is unknown, and that use is listed', async () => {
  const files = { '.kitrc.json': '{ "strict": ' };
  const { cwd, run } = await upgradeOf(TOOL, { ...TOOL, files: { ...TOOL.files, 'more.js': '' } }, files);
  expect(await outcome(cwd, 'kit')).toBe('3 unknown unread-config, unknown');
  const report = await run({ highestClean: true });
  expect(report.coverage.unchecked.map(({ file, via }) => `${via} ${file}`)).toEqual(['config .kitrc.json']);
  expect([report.highestClean, report.warnings.at(-1).code]).toEqual([{ kit: null }, 'highest-clean-unknown']);
  expect((await apm(cwd, ['check', 'kit'])).stdout).toMatch(/^\? kit 1.0.0 → 2.0.0: unknown\n.*kitrc.json:\d/);
});

test('a library whose name is only a word in a script is clear', async () => {
  const { cwd } = await upgradeOf(kit(), kit(), {
    ...USE,
    'package.json': { scripts: { start: 'DEBUG=kit:* node a.js', kit: 'echo kit' } },
  });
  expect(await outcome(cwd, 'kit')).toBe('0 clear all-checked, cosmetic');
});

test.each([
  ['^1.0.0 || ^2.0.0', '0 clear accepted-by-dependents, cosmetic'],
  ['*', '3 unknown no-use-found, unknown'],
])('a peer that the project never imports, accepted as %s', async (range, expected) => {
  const files = { 'package.json': { dependencies: { kit: '1.0.0', addon: '1.0.0' } }, 'a.js': "require('addon');" };
  const { cwd } = await upgradeOf(kit(), kit(), files, {
    addon: { '1.0.0': kit('', { peerDependencies: { kit: range } }) },
  });
  expect(await outcome(cwd, 'kit')).toBe(expected);
});

test.each([
  ['1.1.0', '0 review unchecked-uses, unknown'],
  ['2.0.0', '3 unknown unread-script, unknown'],
])('a peer that only a tool loads, at %s', async (version, expected) => {
  const registry = await startRegistry({
    kit: { '1.0.0': kit(), [version]: kit() },
    runner: { '1.0.0': { ...kit('', { peerDependencies: { kit: '*' } }), bin: { runner: 'index.js' } } },
  });
  const manifest = { scripts: { test: 'runner' }, dependencies: { kit: '1.0.0', runner: '1.0.0' } };
  expect(await outcome(await npmProject(registry, { 'package.json': manifest }), 'kit')).toBe(expected);
});

test('a selection that cannot be installed exits 1, and names what must move with it', async () => {
  const addon = (range) => kit('', { peerDependencies: { kit: range } });
  const files = {
    ...USE,
    'package.json': { dependencies: { kit: '1.0.0', addon: '1.0.0' } },
    'b.js': "require('addon');",
  };
  const { cwd, registry } = await upgradeOf(kit(), kit(), files, {
    addon: { '1.0.0': addon('^1.0.0'), '2.0.0': addon('^2.0.0') },
  });
  const alone = await apm(cwd, ['check', 'kit', '--json']);
  expect([alone.status, alone.json.verdicts]).toMatchObject([
    1,
    [{ verdict: 'clear', installs: false, needs: ['addon'] }],
  ]);
  expect((await apm(cwd, ['check', 'kit'])).stdout).toContain("It can't be installed unless addon moves too.");
  const both = await apm(cwd, ['check', 'kit', 'addon', '--json']);
  expect([both.status, both.json.verdicts.map(({ installs }) => installs)]).toEqual([0, [true, true]]);

  registry.publish({ kit: { '1.1.0': kit(undefined, { dependencies: { unpublished: '1.0.0' } }) } });
  const lost = await apm(cwd, ['check', 'kit@1.1.0', '--refresh', '--json']);
  expect([lost.status, lost.json.verdicts[0].installs]).toEqual([1, false]);
});

test('a failure inside the interpreter is a gap, and the call does not count as working', async () => {
  const deep = `exports.run = function () { return ${Array(30_000).fill('1').join('+')}; };`;
  const { verdicts, coverage } = await (await upgradeOf(kit(), kit(deep), USE)).run();
  expect(verdicts[0].verdict).toBe('unknown');
  expect(coverage.skipped).toMatchObject([{ name: 'kit/index.js', reason: 'internal-error' }]);
});

test.each([
  ['is only passed on', 'exports.name = kit.gone;', 'possible'],
  ['is taken out and passed on', 'const { gone } = kit; console.log(gone);', 'possible'],
  ['is read with ?.', 'kit.gone?.name;', 'possible'],
  ['is tested before its call', 'const f = kit.gone; if (f) f();', 'possible'],
  ['is compared before its call', 'const { gone } = kit; if (gone !== undefined) gone();', 'possible'],
  ['is called through a variable', 'const f = kit.gone; f();', 'breaking'],
  ['is called through an object', 'const all = { f: kit.gone }; exports.go = () => all.f();', 'breaking'],
  ['is extended', 'class Mine extends kit.gone {}', 'breaking'],
  ['is taken apart', 'const { name } = kit.gone;', 'breaking'],
  ['is given a member', 'kit.gone.debug = true;', 'breaking'],
  ['is asked for its instances', 'exports.is = (x) => x instanceof kit.gone;', 'breaking'],
  ['is promisified', "require('util').promisify(kit.gone);", 'breaking'],
  ['is handed to a function that refuses it', 'kit.use(kit.gone);', 'breaking'],
])('a member that is gone and %s', async (_, code, level) => {
  const use = "exports.use = function (f) { if (typeof f !== 'function') throw new TypeError('no function'); };";
  const files = { 'a.js': lines("const kit = require('kit');", code) };
  const { run } = await upgradeOf(kit(`${use} exports.gone = function () {};`), kit(use), files);
  expect(found(await run())).toEqual([`${level} gone a.js:2`]);
});

test('a member that the types still allow, and that is only passed on, is a lead', async () => {
  const release = (code) => ({
    files: { 'index.js': code, 'index.d.ts': 'export const Root: { displayName?: string };' },
  });
  const { run } = await upgradeOf(release("exports.Root = { displayName: 'Root' };"), release('exports.Root = {};'), {
    'tsconfig.json': { compilerOptions: { strict: true } },
    'a.ts': lines(
      "import { Root } from 'kit';",
      'export const Mine = () => null;',
      'Mine.displayName = Root.displayName;',
    ),
  });
  const report = await run();
  expect([found(report), report.verdicts[0].verdict]).toEqual([['possible displayName a.ts:3'], 'review']);
});

test.each([
  ['an await in a file that the entry imports', 'await 1;', 1],
  ['a loop that awaits', 'for await (const one of []);', 1],
  ['an await inside a function', 'export const wait = async () => await 1;', 0],
])('require() of a package that was an ES module before, with %s', async (_, inner, count) => {
  const esm = (code) => ({
    type: 'module',
    files: { 'index.js': "export * from './inner.js';\nexport const run = () => {};", 'inner.js': code },
  });
  const { run } = await upgradeOf(esm(''), esm(inner), { ...USE, 'package.json': { engines: { node: '>=22.12' } } });
  expect(found(await run())).toEqual(['breaking kit a.js:1'].slice(0, count));
});

test.each([
  ['BSD-3-Clause', 'MIT', false],
  ['MIT', '(MIT OR GPL-3.0-only)', false],
  ['GPL-3.0-only', 'LGPL-3.0-only', false],
  [null, 'ISC', false],
  ['MIT', 'MIT AND (MPL-2.0 OR GPL-2.0-only)', true],
  ['GPL-3.0-only', 'AGPL-3.0-only', true],
  ['Apache-2.0', 'BUSL-1.1', true],
  ['MIT', 'BSL-1.1', true],
  ['MIT', 'BSL-1.0', false],
  ['MIT', 'Apache-2.0 WITH Commons-Clause', true],
  ['MIT', 'SEE LICENSE IN LICENSE.md', true],
  ['MIT', null, true],
])('%s to %s is stricter: %s', (today, next, expected) => {
  expect(isStricter(today, next)).toBe(expected);
});
