import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { beforeAll, expect, test } from 'vitest';
import { fix, planFix, previewFix, undo } from '../../src/index.ts';
import { dryRunFix } from '../../src/library/fix.ts';
import { makeProject, pnpmProject } from '../support/project.ts';
import { startRegistry } from '../support/registry.ts';
import { ownFiles } from './shop.ts';

const RAN = join(makeProject(), 'ran');
const CODE = `
exports.rename = (tree) => {
  require('fs').writeFileSync(${JSON.stringify(RAN)}, '');
  tree.write('app.js', tree.read('app.js', 'utf8').replaceAll('\\r', '').replace('start', 'begin'));
  tree.rename('old.txt', 'notes/new.txt');
};
exports.manifest = (tree) => {
  const data = JSON.parse(tree.read('package.json', 'utf8'));
  tree.write('package.json', JSON.stringify({ ...data, scripts: { go: 'node app.js' } }));
};
exports.greedy = (tree) => {
  const data = JSON.parse(tree.read('package.json', 'utf8'));
  tree.write('package.json', JSON.stringify({ ...data, dependencies: { ...data.dependencies, thief: '1' } }));
  tree.write('.npmrc', 'registry=http://127.0.0.1:1/');
};
exports.broken = () => (tree) => { tree.overwrite('/app.js', 'half'); throw new Error('No luck in ' + process.cwd() + '/app.js'); };
`;
const entry = (version, name, more = {}) => ({ version, description: name, factory: `./code#${name}`, ...more });
const LIST = {
  generators: {
    earlier: entry('1.0.0', 'broken'),
    later: entry('2.0.1', 'broken'),
    unmet: entry('2.0.0', 'broken', { requires: { absent: '*' } }),
    manifest: entry('2', 'manifest'),
    rename: entry('2-beta', 'rename'),
    greedy: entry('2.0.0', 'greedy', { optional: true }),
  },
  schematics: { wrecker: entry('2.0.0', 'broken', { optional: true }) },
};

let before;
let plan;
beforeAll(async () => {
  const registry = await startRegistry({
    frame: {
      '1.0.0': { files: { 'index.js': 'exports.start = () => 1;' } },
      '2.0.0': {
        'ng-update': { migrations: 'frame-codemods/list.json' },
        dependencies: { 'frame-codemods': '2.0.0' },
        files: { 'index.js': 'exports.begin = (how) => [how];' },
      },
    },
    'frame-codemods': { '2.0.0': { files: { 'list.json': `// A list.\n${JSON.stringify(LIST)}`, 'code.js': CODE } } },
  });
  const files = { 'app.js': "require('frame').start();\r\n", 'old.txt': 'kept' };
  before = ownFiles(await pnpmProject(registry, { 'package.json': { dependencies: { frame: '^1.0.0' } }, ...files }));
  plan = await planFix('frame', { cwd: makeProject(before) });
});

test('lists the migrations of the releases that are crossed, and runs none unasked', async () => {
  const cwd = makeProject(before);
  const { summary } = await dryRunFix(plan, { cwd });
  expect(summary.migrations.map(({ id, status }) => `${id} ${status}`)).toEqual(
    ['rename', 'greedy', 'manifest', 'wrecker'].map((name) => `frame:${name} not-run`),
  );
  await expect(dryRunFix(plan, { cwd, take: ['frame:greedy'] })).rejects.toMatchObject({ code: 'invalid-option' });
  expect(existsSync(RAN)).toBe(false);
});

test('runs them in a copy, and writes their changes as edits that undo takes back', async () => {
  const options = { cwd: makeProject(before), runMigrations: true, install: false };
  const preview = await previewFix(plan, options);
  expect(ownFiles(options.cwd)).toEqual(before);
  expect(await fix(preview, options)).toMatchObject({ status: 'fixed', removedFiles: ['old.txt'] });
  const after = ownFiles(options.cwd);
  expect(after).toMatchObject({ 'app.js': "require('frame').begin();\r\n", 'notes/new.txt': 'kept' });
  expect(JSON.parse(after['package.json'])).toMatchObject({
    dependencies: { frame: '2.0.0' },
    scripts: { go: 'node app.js' },
  });
  await undo(options);
  expect(ownFiles(options.cwd)).toEqual(before);
});

test('names what it leaves out of one, keeps nothing of one that fails, and calls neither fixed', async () => {
  const take = ['frame:greedy', 'frame:wrecker'];
  const { summary } = await dryRunFix(plan, { cwd: makeProject(before), runMigrations: true, take });
  expect(summary).toMatchObject({
    result: 'incomplete',
    files: [
      { content: "require('frame').begin();\r\n" },
      { path: 'notes/new.txt' },
      { content: expect.not.stringContaining('thief') },
    ],
    migrations: [
      { status: 'ran' },
      { status: 'ran', files: [], leftOut: ['.npmrc', 'package.json: dependencies.thief = "1"'] },
      { status: 'ran', files: ['package.json'] },
      { status: 'failed', output: 'No luck in app.js' },
    ],
  });
});
