import { expect, test } from 'vitest';
import { dryRunFix, planFix } from '../../src/library/fix.ts';
import { npmProject } from '../support/project.ts';
import { startRegistry } from '../support/registry.ts';

const WAIT = 'exports.wait = (ms) => new Promise((done) => setTimeout(done, ms));';
const code = (text, files = {}) => ({ files: { 'index.js': text, ...files } });

async function fixed(between) {
  const registry = await startRegistry({
    kit: {
      '1.0.0': code("exports.pause = (seconds) => require('timers/promises').setTimeout(seconds * 1e3);"),
      '2.0.0': code(WAIT),
      '2.4.0': between,
      '3.0.0': code(WAIT),
    },
  });
  const cwd = await npmProject(registry, {
    'package.json': { dependencies: { kit: '1.0.0' } },
    'a.js': "const kit = require('kit');\nkit.pause(2);",
  });
  return (await dryRunFix(await planFix('kit', { cwd }), { cwd })).summary;
}

test('a wrapper that only a skipped release has is inlined', async () => {
  const { files, edits } = await fixed(code(`${WAIT}\nexports.pause = (seconds) => exports.wait(seconds * 1000);`));
  expect(files).toEqual([{ path: 'a.js', content: "const kit = require('kit');\nkit.wait(2 * 1000);" }]);
  expect(edits[0].evidence[0]).toMatch(/^in 2\.4\.0, /);
});

test("it is only suggested where that release's wrapper took other arguments than today's function", async () => {
  const { files, offers } = await fixed(code(`${WAIT}\nexports.pause = (minutes) => exports.wait(minutes * 60000);`));
  expect(files).toEqual([]);
  expect(offers.map(({ doubt }) => doubt)).toEqual(['pause took other arguments in 2.4.0 than it does today.']);
});

test("a skipped release's tag is quoted in the work list", async () => {
  const types = '/** @deprecated Think again before you pause. */\nexport function pause(seconds: number): void;';
  const { remaining } = await fixed(code(WAIT, { 'index.d.ts': types }));
  expect(remaining[0].guidance).toContain('Think again before you pause.');
});
