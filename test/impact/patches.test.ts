import { expect, test } from 'vitest';
import { found, lines, upgradeOf } from './checking.ts';

const CODE = ['exports.a = () => 1;', 'exports.b = () => 2;'];
const release = (...code) => ({ files: { 'index.js': lines(...code) } });
const patchOf = (path) =>
  lines(
    `diff --git a/${path} b/${path}`,
    `--- a/${path}`,
    `+++ b/${path}`,
    '@@ -1,2 +1,2 @@',
    ' exports.a = () => 1;',
    '-exports.b = () => 2;',
    '+exports.b = () => 3;',
  );
const PATCH = patchOf('node_modules/kit/index.js');
const padding = (count) => Array.from({ length: count }, () => '// more');
const APPLYING = { 'package.json': { scripts: { postinstall: 'patch-package' } } };
const FAILS = ['breaking kit+1.0.0.patch patches/kit+1.0.0.patch:1'];

test.each([
  ['has other lines there', ['exports.a = () => 1;', 'exports.b = () => 4;'], PATCH, 'breaks', FAILS],
  ['has the lines too far away', [...padding(21), ...CODE], PATCH, 'breaks', FAILS],
  ['has the lines nearby', [...padding(20), ...CODE], PATCH, 'clear', []],
  [
    'has them nearby, and the patch has CRLF',
    [...padding(2), ...CODE],
    `\uFEFF${PATCH.replaceAll('\n', '\r\n')}`,
    'clear',
    [],
  ],
  ['has the change already', ['exports.a = () => 1;', 'exports.b = () => 3;'], PATCH, 'clear', []],
  ['changes, and the file is no patch', ['exports.a = () => 1;'], '@@ nothing', 'review', []],
])('a patch for a package whose new version %s', async (_, code, patch, verdict, findings) => {
  const files = { ...APPLYING, 'a.js': "require('kit').a();", 'patches/kit+1.0.0.patch': patch };
  const report = await (await upgradeOf(release(...CODE), release(...code), files)).run();
  expect([report.verdicts[0].verdict, found(report)]).toEqual([verdict, findings]);
});

test.each([
  ['patches/@own+part+1.0.0.patch', 'node_modules/@own/part/index.js'],
  ['fixes/kit++@own+part+1.0.0+001+first.dev.patch', 'node_modules/kit/node_modules/@own/part/index.js'],
])('%s no longer applies to a package that moves along', async (file, path) => {
  const kit = (version) => ({ ...release(...CODE), dependencies: { '@own/part': version } });
  const part = { '0.1.0': {}, '1.0.0': release(...CODE), '2.0.0': release('exports.c = 1;') };
  const scripts = { postinstall: `patch-package --patch-dir ./${file.split('/')[0]}` };
  const dependencies = { kit: '1.0.0', ...(file.includes('++') && { '@own/part': '0.1.0' }) };
  const files = { 'package.json': { scripts, dependencies }, 'a.js': "require('kit').a();", [file]: patchOf(path) };
  const { run } = await upgradeOf(kit('1.0.0'), kit('2.0.0'), files, { '@own/part': part });
  expect((await run()).findings).toMatchObject([{ kind: 'patch-fails', package: 'kit', sites: [{ file }] }]);
});

test.each([
  [
    'lies in another folder',
    { ...APPLYING, 'a.js': "require('kit').a();", 'old/kit+1.0.0.patch': PATCH },
    ['exports.a = () => 1;'],
    'clear',
  ],
  [
    'nothing applies',
    { 'a.js': "require('kit').a();", 'patches/kit+1.0.0.patch': PATCH },
    ['exports.a = () => 1;'],
    'clear',
  ],
  ['holds, and is the only use', { ...APPLYING, 'patches/kit+1.0.0.patch': PATCH }, [...CODE, '// more'], 'unknown'],
])('a patch that %s decides nothing', async (_, files, code, verdict) => {
  const { run } = await upgradeOf(release(...CODE), release(...code), files);
  expect((await run()).verdicts[0].verdict).toBe(verdict);
});
