import { expect, test } from 'vitest';
import { planFix } from '../../src/index.ts';
import { dryRunFix } from '../../src/library/fix.ts';
import { lines, upgradeOf } from '../impact/checking.ts';
import { writeFiles } from '../support/project.ts';

const body = (name) => `exports.${name} = (text) => text.split(' ').filter((word) => word !== '').length;`;

test('the search for edits runs once, and again after a file that it read has changed', async () => {
  const { cwd } = await upgradeOf(
    { files: { 'index.js': lines(body('measure'), 'exports.size = exports.measure;') } },
    { files: { 'index.js': body('measure') } },
    { 'a.js': lines("const kit = require('kit');", "kit.size('a');") },
  );
  const plan = await planFix('kit', { cwd });
  const run = async () => {
    const steps = [];
    const { summary } = await dryRunFix(plan, { cwd, onProgress: ({ message }) => steps.push(message) });
    return { summary, hasSearched: steps.includes('Looking for edits') };
  };
  const first = await run();
  expect(first).toMatchObject({ hasSearched: true, summary: { result: 'fixed' } });
  expect(await run()).toEqual({ ...first, hasSearched: false });

  // The finding keeps its line and column.
  writeFiles(cwd, { 'a.js': lines("const kit = require('kit'); // counts", "kit.size('a');") });
  const { summary } = await run();
  expect(summary.files[0].content).toBe(lines("const kit = require('kit'); // counts", "kit.measure('a');"));
});
