import { expect, test } from 'vitest';
import { Budget } from '../../src/impact/symbolic/budget.ts';
import { Heap } from '../../src/impact/symbolic/heap.ts';
import { found, lines, upgradeOf } from './checking.ts';

test.each(['typed-project', 'repeated-call'])(
  '%s work is cut short after its ration, and other work is not',
  (kind) => {
    const budget = new Budget(new Heap());
    const hasSteps = (work) =>
      budget.allot(work, () => {
        budget.spend(100);
        return !budget.isSpent;
      });
    expect(hasSteps(kind)).toBe(true);
    budget.allot(kind, () => budget.spend(150_000));
    expect([kind, 'call', 'project'].map(hasSteps)).toEqual([false, true, true]);
    expect(budget.isExhausted).toBe(false);
    budget.spend(8_000_000);
    expect(budget.isExhausted).toBe(true);
  },
);

test('a break is still proved after the rations are used up', async () => {
  const busy = 'exports.busy = () => { for (let i = 0; i < 900; i++) exports.count = i; };';
  const callers = Array.from({ length: 200 }, (_, index) => `export function f${index}() { return work(); }`);
  const { run } = await upgradeOf(
    { files: { 'index.js': `${busy} exports.old = () => {};` } },
    { files: { 'index.js': `${busy} exports.old = () => { throw new Error('removed'); };` } },
    {
      'a.ts': lines(
        "const kit = require('kit');",
        `function work() { kit.busy(); return [${'1,'.repeat(5000)}]; }`,
        ...callers,
        'export function last() { kit.old(); }',
      ),
    },
  );
  const report = await run();
  expect(found(report)).toEqual(['breaking old a.ts:203']);
  expect(report.coverage).toMatchObject({ unchecked: [], skipped: [] });
});
