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

test('a break is still proved after the rations are used up, and what they cut short is not counted as checked', async () => {
  const busy = `exports.busy = () => { for (let i = 0; i < 70; i++) (${'1,'.repeat(100)} i); };`;
  const loops = 'for (const a of list) for (const b of list) for (const c of list) a + b + c;';
  const callers = Array.from({ length: 100 }, (_, index) => `export function f${index}() { ${loops} }`);
  const { run } = await upgradeOf(
    { files: { 'index.js': `${busy} exports.old = () => {};` } },
    { files: { 'index.js': `${busy} exports.old = () => { throw new Error('removed'); };` } },
    {
      'a.ts': lines(
        "const kit = require('kit');",
        'const list = [1, 2, 3, 4, 5, 6, 7, 8];',
        ...callers,
        'export function last() { kit.old(); }',
      ),
      'b.js': lines("const kit = require('kit');", `[${[...Array(30).keys()]}].forEach((n) => kit.busy(n));`),
    },
  );
  const report = await run();
  expect(found(report)).toEqual(['breaking old a.ts:103']);
  expect(report.coverage).toMatchObject({ unchecked: [{ file: 'b.js', line: 2, reason: 'step-limit' }], skipped: [] });
});

test('a file whose functions the steps did not reach is named, and its uses are unchecked', async () => {
  const parts = Array.from({ length: 9 }, (_, index) => `part${index}.js`);
  const files = {
    'index.js': lines(...parts.map((part) => `require('./${part}');`), 'exports.run = () => {};'),
    ...Object.fromEntries(parts.map((part) => [part, `while (true) (${'1,'.repeat(1000)} 1);`])),
  };
  const app = lines("const kit = require('kit');", 'exports.f = () => kit.run();');
  const { coverage } = await (await upgradeOf({ files }, { files }, { 'a.js': app })).run();
  expect(coverage.skipped).toMatchObject([{ kind: 'file', name: 'a.js', reason: 'step-limit' }]);
  expect(coverage.unchecked).toContainEqual(expect.objectContaining({ file: 'a.js', line: 2, reason: 'step-limit' }));
});
