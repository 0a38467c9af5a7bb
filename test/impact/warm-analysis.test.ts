import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { plan } from '../../src/index.ts';
import { openAnalysis } from '../../src/library/analysis.ts';
import { openContext } from '../../src/library/context.ts';
import { chooseUpgrade } from '../../src/library/upgrade.ts';
import { runBackgroundJob } from '../../src/tui/effects/background-jobs.ts';
import { npmProject, writeFiles } from '../support/project.ts';
import { startRegistry } from '../support/registry.ts';
import { found, lines } from './checking.ts';

const typed = (types, more = {}) => ({ files: { 'index.js': '', 'index.d.ts': types }, ...more });
const ofUnit = (unit) => typed("export type { Unit } from 'unit';", { dependencies: { unit } });
const TSCONFIG = { compilerOptions: { strict: true, module: 'esnext', moduleResolution: 'bundler', types: [] } };

/** One analysis, for any number of questions about `kit`. */
async function opened(cwd, onProgress?) {
  const context = await openContext({ cwd, onProgress });
  const analysis = await openAnalysis(context, context.roots[0], {});
  onTestFinished(() => analysis.close());
  async function ask(version, more = {}) {
    const { resolver, chosen } = await chooseUpgrade(context, { selections: [`kit@${version}`] }, 'latest');
    return analysis.ask({ upgrade: await resolver.upgradeOf(chosen, { by: 'metadata' }), ...more });
  }
  const brokenBy = async (version) => found(await ask(version)).map((finding) => finding.split(' ').at(-1));
  return { analysis, ask, brokenBy };
}

test('what the compiler holds from earlier questions gives way to another install, and to new files', async () => {
  const registry = await startRegistry({
    unit: { '1.0.0': typed('export type Unit = number;'), '2.0.0': typed('export type Unit = string;') },
    kit: { '1.0.0': ofUnit('1.0.0'), '2.0.0': ofUnit('2.0.0'), '3.0.0': ofUnit('1.0.0') },
  });
  const cwd = await npmProject(registry, {
    'package.json': { dependencies: { kit: '1.0.0' } },
    'tsconfig.json': TSCONFIG,
    'app.ts': lines(
      "import type { Unit } from 'kit';",
      "import { size } from './size';",
      'export const one: Unit = size;',
    ),
    'size/index.ts': 'export const size = 1;\n',
  });
  const { analysis, brokenBy } = await opened(cwd);
  expect([await brokenBy('2.0.0'), await brokenBy('3.0.0')]).toEqual([['app.ts:3'], []]);

  // The compiler has been told that there is no size.ts, which now comes before the folder.
  writeFiles(cwd, { 'size.ts': 'export const size = JSON.parse("1");\n' });
  analysis.reread((await openContext({ cwd })).project);
  expect(await brokenBy('2.0.0')).toEqual([]);

  rmSync(join(cwd, 'size.ts'));
  writeFiles(cwd, { 'size/index.ts': 'export const size = 2;\n' });
  analysis.reread((await openContext({ cwd })).project);
  expect(await brokenBy('2.0.0')).toEqual(['app.ts:3']);
});

test('a locked package that could not be fetched leaves the second question as unknown as the first', async () => {
  const kit = (unit) => typed("export function make(): import('unit').Unit;", { dependencies: { unit } });
  const registry = await startRegistry({
    unit: { '1.0.0': typed('export type Unit = number; // lost'), '2.0.0': typed('export type Unit = string;') },
    kit: { '1.0.0': kit('1.0.0'), '2.0.0': kit('2.0.0') },
  });
  const cwd = await npmProject(registry, {
    'package.json': { dependencies: { kit: '1.0.0' } },
    'tsconfig.json': TSCONFIG,
    'app.ts': lines(
      "import type { make } from 'kit';",
      'export type Make = typeof make;',
      'export const old: string = 1;',
    ),
  });
  registry.intercept = ({ url }, response) => url.endsWith('unit-1.0.0.tgz') && response.writeHead(404).end();
  const { ask } = await opened(cwd);
  const skippedNow = async () => (await ask('2.0.0')).skipped.map(({ name }) => name);
  expect([await skippedNow(), await skippedNow()]).toEqual([['unit'], ['unit']]);
});

test('a shipped component, an alias and a dependency that goes away are read alike by every question', async () => {
  const kit = (size, dependencies) => ({
    dependencies,
    files: {
      'index.js': '',
      'index.d.ts': "export type { Unit } from 'measure';",
      'Box.vue': '<script lang="ts">export default {};</script>',
      'Box.vue.d.ts': `export type Size = ${size};`,
    },
  });
  const usual = { measure: 'npm:@si/unit@1.0.0', extra: '1.0.0' };
  const registry = await startRegistry({
    '@si/unit': { '1.0.0': typed('\uFEFFexport type Unit = number;'), '2.0.0': typed('export type Unit = string;') },
    extra: { '1.0.0': typed('export type Extra = number;') },
    kit: {
      '1.0.0': kit('number', usual),
      '2.0.0': kit('number', usual),
      '3.0.0': kit('string', usual),
      '4.0.0': kit('number', { ...usual, measure: 'npm:@si/unit@2.0.0' }),
      '5.0.0': kit('number', { measure: usual.measure }),
      '6.0.0': kit('number', usual),
    },
  });
  const cwd = await npmProject(registry, {
    'package.json': { dependencies: { kit: '1.0.0' } },
    'tsconfig.json': TSCONFIG,
    'app.ts': lines(
      "import type { Extra } from 'extra';",
      "import type { Unit } from 'kit';",
      "import type { Size } from 'kit/Box.vue';",
      'export const size: Size = 1;',
      'export const unit: Unit = 1;',
      'export const extra: Extra = 1;',
    ),
  });
  const { brokenBy } = await opened(cwd);
  const broken = [];
  for (const major of [2, 3, 4, 5, 6]) broken.push(await brokenBy(`${major}.0.0`));
  expect(broken).toEqual([[], ['app.ts:4'], ['app.ts:5'], ['app.ts:1'], []]);
});

test('the session checks a new plan by its own lock, even where the last plan had the same targets', async () => {
  const registry = await startRegistry({
    unit: { '1.0.0': typed('export type Unit = number;') },
    kit: { '1.0.0': typed('export type Unit = number;'), '2.0.0': ofUnit('^1.0.0') },
  });
  const cwd = await npmProject(registry, {
    'package.json': { dependencies: { kit: '1.0.0' } },
    'tsconfig.json': TSCONFIG,
    'app.ts': lines("import type { Unit } from 'kit';", 'export const one: Unit = 1;'),
  });
  const verdicts = [];
  async function planAndCheck() {
    const job = { name: 'check-plan', plan: await plan({ cwd, selections: ['kit@2.0.0'], refresh: true }) };
    await runBackgroundJob(job, { cwd }, (result) => verdicts.push(result.plan.review.verdicts[0].verdict));
  }
  await planAndCheck();
  registry.publish({ unit: { '1.1.0': typed('export type Unit = string;') } });
  await planAndCheck();
  expect(verdicts).toEqual(['clear', 'breaks']);
});

test('a question about one file still knows that a script runs the package as its host', async () => {
  const release = (code) => ({ bin: { kit: 'index.js' }, files: { 'index.js': code } });
  const registry = await startRegistry({
    kit: {
      '1.0.0': release('exports.headers = () => 1;'),
      '2.0.0': release(
        "let request; exports.serve = (one) => { request = one; };\nexports.headers = () => { if (!request) throw new Error('No request'); };",
      ),
    },
  });
  const cwd = await npmProject(registry, {
    'package.json': { scripts: { dev: 'kit' }, dependencies: { kit: '1.0.0' } },
    'a.js': "exports.get = () => require('kit').headers();",
  });
  const { ask } = await opened(cwd);
  expect(found(await ask('2.0.0', { within: ['a.js'] }))).toEqual([]);
});

test("an edited call is not blamed for lacking its host, where today's code lacks it too", async () => {
  const outside =
    "const outside = () => { throw new Error('Outside a request'); };\nexports.cookies = () => outside();";
  const release = (more) => ({ bin: { kit: 'index.js' }, files: { 'index.js': outside + more } });
  const registry = await startRegistry({ kit: { '1.0.0': release(''), '2.0.0': release('\nexports.more = 1;') } });
  const cwd = await npmProject(registry, {
    'package.json': { scripts: { dev: 'kit' }, dependencies: { kit: '1.0.0' } },
    'a.js': "exports.get = async () => require('kit').cookies();",
  });
  const { ask } = await opened(cwd);
  const overlay = new Map([['a.js', "exports.get = async () => await require('kit').cookies();"]]);
  expect(found(await ask('2.0.0', { overlay }))).toEqual([]);
});

test('the hoisted types that one question changes are not those of the next', async () => {
  const bringing = (...names) =>
    typed('export {};', { dependencies: Object.fromEntries(names.map((name) => [`@types/${name}`, '1.0.0'])) });
  const registry = await startRegistry({
    typescript: { '5.3.3': {} },
    '@types/runner': { '1.0.0': typed('declare function suite(): void;') },
    '@types/clock': { '1.0.0': typed('interface Options { zone: string }') },
    kit: {
      '1.0.0': bringing('runner'),
      '2.0.0': bringing(),
      '3.0.0': bringing('runner'),
      '4.0.0': bringing('runner', 'clock'),
    },
  });
  const cwd = await npmProject(registry, {
    'package.json': { dependencies: { kit: '1.0.0', typescript: '5.3.3' } },
    'tsconfig.json': { compilerOptions: { module: 'commonjs' } },
    'a.ts': lines("import 'kit';", "import 'clock';", 'suite();'),
    'b.ts': lines('interface Options {}', 'const options: Options = {};'),
  });
  const { brokenBy } = await opened(cwd);
  const answers = [];
  for (const version of ['3.0.0', '2.0.0', '4.0.0', '3.0.0']) answers.push(await brokenBy(version));
  expect(answers).toEqual([[], ['a.ts:3'], ['b.ts:2'], []]);
});

test('a question that is dropped halfway stores nothing, and its worker answers the next', async () => {
  const registry = await startRegistry({
    kit: { '1.0.0': typed('export type Unit = number;'), '2.0.0': typed('export type Unit = "dropped";') },
  });
  const cwd = await npmProject(registry, {
    'package.json': { dependencies: { kit: '1.0.0' } },
    'tsconfig.json': TSCONFIG,
    'app.ts': lines("import type { Unit } from 'kit';", 'export const one: Unit = 1;'),
  });
  const drop = new AbortController();
  const steps = [];
  const { ask, brokenBy } = await opened(cwd, ({ message }) => {
    const step = /^Comparing (?:the )?(code|types|scripts)/.exec(message)?.[1];
    if (step) steps.push(step);
    if (step === 'types') drop.abort(new Error('dropped'));
  });
  await expect(ask('2.0.0', { dropped: drop.signal })).rejects.toThrow('dropped');
  expect(steps).toEqual(['code', 'types']);
  expect(await brokenBy('2.0.0')).toEqual(['app.ts:2']);
});
