import { expect, test } from 'vitest';
import { found, lines, upgradeOf } from './checking.ts';

const KIT = { files: { 'index.js': 'exports.a = () => 1;' } };
const USE = "require('kit').a();";
const outcome = (report) => [
  ...report.verdicts.map(({ verdict }) => verdict),
  ...found(report).map((one) => one.replace(/json:\d+/, 'json')),
];

const guarded = (version) => ({
  peerDependencies: { kit: '*' },
  files: { 'index.js': `const { version } = require('kit');\nif (version !== '${version}') throw Error('Mismatch');` },
});
const unguarded = () => ({
  peerDependencies: { kit: '*' },
  files: { 'index.js': "exports.version = require('kit').version;" },
});

test.each([
  ['compares their versions', guarded, ['kit@2.0.0'], ['review', 'possible painter package.json']],
  ['compares them, and moves along', guarded, ['kit@2.0.0', 'painter@2.0.0'], ['clear', 'clear']],
  ['compares them, and moves alone', guarded, ['painter@2.0.0'], ['review', 'possible kit package.json']],
  ['does not compare them', unguarded, ['kit@2.0.0'], ['clear']],
])('a package on the same version that %s', async (_, release, selections, expected) => {
  const files = {
    'package.json': { dependencies: { kit: '1.0.0', painter: '1.0.0' } },
    'a.js': lines(USE, "require('painter');"),
  };
  const { run } = await upgradeOf(KIT, KIT, files, {
    painter: { '1.0.0': release('1.0.0'), '2.0.0': release('2.0.0') },
  });
  expect(outcome(await run({ selections }))).toEqual(expected);
});

test.each([
  ['.github/workflows/test.yml', 'jobs:\n  a:\n    container:\n      image: images.example/kit:v1.0.0-slim', 4],
  ['Dockerfile', 'FROM kit/included:1.0.0 AS test', 1],
  ['Dockerfile', 'FROM a/other:1.0.0\nFROM a/kit:1.0.01\nFROM a/kit:0.9.0\nFROM kit:1.0.0', null],
  ['b.js', "require('kit').a('https://files.example/kit@1.0.0/worker.js');", 1],
  [
    'b.js',
    "require('kit').a('https://files.example/kit/1.0.0/guide.html'); // https://files.example/kit@1.0.0/a.js",
    null,
  ],
])('%s may name the version that moves: %s', async (file, text, line) => {
  const { findings } = await (await upgradeOf(KIT, KIT, { 'a.js': USE, [file]: text })).run();
  expect(findings).toMatchObject(line ? [{ kind: 'left-behind', level: 'possible', sites: [{ file, line }] }] : []);
});

test.each([
  ['loads it unasked', "import('kit/version');", {}, ['undeclared-use']],
  ['takes it as a peer', "import('kit/version');", { peerDependencies: { kit: '*' } }, []],
  ['does not load it', "console.log('kit');", {}, []],
])('a tool of the same family that %s, across a major', async (_, text, more, kinds) => {
  const release = { files: { 'index.js': 'exports.a = 1;' } };
  const tool = { bin: { 'kit-cli': 'cli.js' }, files: { 'cli.js': text }, ...more };
  const files = { 'package.json': { devDependencies: { 'kit-cli': '1.0.0' } }, 'a.js': "require('kit').a;" };
  const { run } = await upgradeOf(release, release, files, { 'kit-cli': { '1.0.0': tool } });
  expect((await run()).findings.map(({ kind }) => kind)).toEqual(kinds);
});
