import { expect, test } from 'vitest';
import { MEBIBYTE } from '../../src/host/limits.ts';
import { concurrencyOf, reservationOf } from '../../src/impact/workers/memory.ts';
import { apm } from '../support/apm.ts';
import { writeFiles } from '../support/project.ts';
import { found, lines, upgradeOf } from './checking.ts';

const BEFORE = { files: { 'index.js': 'exports.gone = exports.kept = () => {};' } };
const AFTER = { files: { 'index.js': 'exports.kept = () => {};' } };
const using = (name) => lines("const kit = require('kit');", `kit.${name}();`);

test('workers reserve 60% of the memory, and an override can only lower that', () => {
  const available = 1000 * MEBIBYTE;
  const reserved = [{}, { maxMemory: 100 }, { maxMemory: 5000 }].map(
    (options) => reservationOf(available, options) / MEBIBYTE,
  );
  expect(reserved).toEqual([600, 100, 600]);
});

test.each([
  ['CPUs', 1000, [1, 1, 1, 1], {}, 2, 2],
  ['workspaces', 1000, [1], {}, 8, 1],
  ['memory', 1000, [100, 400, 100], {}, 8, 2],
  ['the user', 1000, [1, 1, 1], { workers: 1 }, 8, 1],
  ['nothing below one', 10, [400, 400], {}, 8, 1],
])('concurrency is capped by %s', (_, reservation, estimates, options, cpus, expected) => {
  expect(concurrencyOf(reservation, estimates, options, cpus)).toBe(expected);
});

test('a workspace that does not fit is skipped with the figures, and the rest is reported', async () => {
  const member = (name) => ({ name, dependencies: { kit: '1.0.0' } });
  const { run } = await upgradeOf(BEFORE, AFTER, {
    'package.json': { workspaces: ['big', 'small'] },
    'big/package.json': member('big'),
    'big/a.js': `${using('gone')}/*${' '.repeat(8_000_000)}*/`,
    'small/package.json': member('small'),
    'small/a.js': using('gone'),
  });
  const report = await run({ maxMemory: 450 });
  expect(found(report)).toEqual(['breaking gone small/a.js:2']);
  expect(report.coverage.skipped).toEqual([
    {
      kind: 'workspace',
      name: 'big',
      reason: 'memory',
      message: expect.stringMatching(/estimated [\d.]+ MiB or more, and 450.0 MiB/),
    },
  ]);
  expect(report.coverage).toMatchObject({ uses: 2, checked: 1, unchecked: [{ file: 'big/a.js', reason: 'memory' }] });
});

test('what could not be read is never clean, and an abort stops the run', async () => {
  const after = { files: { 'index.js': `${AFTER.files['index.js']} // not in the cache` } };
  const { cwd, registry, run } = await upgradeOf(BEFORE, after, {
    'a.js': using('kept'),
    'b.js': `${using('kept')}}{`,
  });
  registry.intercept = ({ url }, response) => url.endsWith('kit-2.0.0.tgz') && response.end('other bytes');
  const lost = await apm(cwd, ['check', 'kit', '--json']);
  expect(lost.status).toBe(3);
  expect(found(lost.json)).toEqual([]);
  expect(lost.json.coverage).toMatchObject({
    checked: 0,
    skipped: [
      { kind: 'file', name: 'b.js', reason: 'parse-error' },
      { kind: 'package', name: 'kit', reason: 'integrity' },
    ],
  });

  const controller = new AbortController();
  const onProgress = ({ message }) => message.startsWith('Reading kit') && controller.abort(new Error('cancelled'));
  await expect(run({ signal: controller.signal, onProgress })).rejects.toThrow('cancelled');
  expect((await apm(cwd, ['check'])).status).toBe(2);
  expect((await apm(cwd, ['check', 'kit', '--workers', '0'])).stderr).toContain('must be a whole number');
});

test('workspaces under one tsconfig are analysed as one, and apart where that does not fit', async () => {
  const typed = (name) => ({ files: { 'index.js': '', 'index.d.ts': `export function ${name}(): void;` } });
  const member = (name) => ({ name, dependencies: { kit: '1.0.0' } });
  const { cwd, run } = await upgradeOf(typed('gone'), typed('kept'), {
    'package.json': { workspaces: ['app', 'lib'] },
    'tsconfig.json': { compilerOptions: { module: 'preserve', paths: { '~lib': ['./lib/index.ts'] } } },
    'lib/package.json': member('lib'),
    'lib/index.ts': lines("import * as kit from 'kit';", 'kit.gone();', 'export { kit };'),
    'app/package.json': member('app'),
    'app/main.ts': lines("import { kit } from '~lib';", 'kit.gone();'),
  });
  const jobs = new Set();
  const report = await run({
    onProgress: ({ message, total }) => message.startsWith('Comparing both') && jobs.add(total),
  });
  expect(found(report)).toEqual(['breaking gone app/main.ts:2 lib/index.ts:2']);
  expect([...jobs]).toEqual([1]);

  writeFiles(cwd, { 'app/big.ts': `import 'kit'; /*${' '.repeat(8_000_000)}*/` });
  const parted = await run({ maxMemory: 450 });
  expect(found(parted)).toEqual(['breaking gone lib/index.ts:2']);
  expect(parted.coverage.skipped).toMatchObject([{ name: 'app', reason: 'memory' }]);
});
