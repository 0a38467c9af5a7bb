import { afterEach, expect, test, vi } from 'vitest';
import { RecordCache } from '../../src/host/cache.ts';
import { Analysis } from '../../src/impact/analysis.ts';
import { plan, survey } from '../../src/index.ts';
import { Workbench } from '../../src/library/workbench.ts';
import { upgradeOf } from '../impact/checking.ts';
import { code } from '../impact/moving.ts';

afterEach(() => void vi.restoreAllMocks());

const { cwd, run } = await upgradeOf(code('exports.used = () => {};'), code(''), { 'a.js': "require('kit').used();" });

test('a failure to count the repairs leaves the verdict standing', async () => {
  const { get } = RecordCache.prototype;
  // Only the count has a finding in its key.
  vi.spyOn(RecordCache.prototype, 'get').mockImplementation(function (key) {
    return key.includes('"level":"breaking"') ? Promise.reject(new Error('The count failed.')) : get.call(this, key);
  });
  expect(await run()).toMatchObject({
    verdicts: [{ verdict: 'breaks' }],
    warnings: [{ code: 'repairs-unknown', message: expect.stringContaining('The count failed.') }],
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
