import { expect, test, vi } from 'vitest';
import { Analysis } from '../../src/impact/analysis.ts';
import { plan, survey } from '../../src/index.ts';
import { Workbench } from '../../src/library/workbench.ts';
import { upgradeOf } from '../impact/checking.ts';
import { code } from '../impact/moving.ts';

vi.mock('../../src/apply/fix/repairable.ts', () => ({
  repairableLines: () => Promise.reject(new Error('A mender failed.')),
}));

const { cwd, run } = await upgradeOf(code('exports.used = () => {};'), code(''), { 'a.js': "require('kit').used();" });

test('a failure to count the repairs leaves the verdict standing', async () => {
  expect(await run()).toMatchObject({
    verdicts: [{ verdict: 'breaks' }],
    warnings: [{ code: 'repairs-unknown', message: expect.stringContaining('A mender failed.') }],
  });
  expect((await survey({ cwd })).groups).toMatchObject([{ verdict: 'breaks', breakingLines: 1, repairableLines: 0 }]);
});

test('a workbench tries again after a failure, though no file has changed', async () => {
  const bench = await Workbench.open(await plan({ cwd, selections: ['kit@2.0.0'] }), { cwd });
  try {
    vi.spyOn(Analysis.prototype, 'ask').mockRejectedValueOnce(new Error('The worker ended.'));
    await expect(bench.summary({ findsEdits: false })).rejects.toThrow('The worker ended.');
    expect(await bench.summary({ findsEdits: false })).toMatchObject({ remaining: [{ file: 'a.js', line: 1 }] });
  } finally {
    await bench.close();
  }
});
