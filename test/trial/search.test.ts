import { expect, test } from 'vitest';
import { findCulprits } from '../../src/trial/search.ts';

function seeded(seed) {
  return (below) => ((seed = (Math.imul(seed, 1103515245) + 12345) >>> 0), (seed >>> 8) % below);
}
const upTo = (count) => Array.from({ length: count }, (_, index) => index);
const includesAll = (groups, some) => some.every((group) => groups.includes(group));

/** `failing` gives the scripts that fail, from the groups and the number of the run. `needs` are [group, needed]. */
async function search(count, failing, { needs = [], scripts = ['test'] } = {}) {
  const canPlan = async (groups) =>
    needs.every(([group, needed]) => !groups.includes(group) || groups.includes(needed));
  const passed = [];
  let runs = 0;
  const outcome = await findCulprits(upTo(count), scripts, {
    canPlan,
    async run(groups, asked) {
      expect(await canPlan(groups)).toBe(true);
      const failed = failing(groups, runs++).filter((script) => script === 'install' || asked.includes(script));
      if (failed.length === 0) passed.push(groups);
      return failed.map((script) => ({ script, output: String(groups), timedOut: false }));
    },
  });
  expect([...passed, null]).toContainEqual(outcome.kept);
  return { ...outcome, blamed: outcome.culprits.map(({ parts }) => parts.flat()).sort((a, b) => a[0] - b[0]) };
}
const failsWith = (faults) => (groups) => (faults.some((fault) => includesAll(groups, fault)) ? ['test'] : []);

test('one culprit costs log n runs, and six to be sure', async () => {
  for (const count of [1, 2, 7, 16, 64]) {
    for (const culprit of upTo(count)) {
      const { blamed, runs, status } = await search(count, failsWith([[culprit]]));
      expect([status, blamed]).toEqual(['failed', [[culprit]]]);
      expect(runs).toBeLessThanOrEqual(Math.ceil(Math.log2(count)) + 6);
    }
  }
});

test('every culprit is found, alone or with its partners, whatever needs what', async () => {
  for (const seed of upTo(300)) {
    const random = seeded(seed);
    const count = 8 + random(12);
    const free = upTo(count);
    const take = () => free.splice(random(free.length), 1)[0];
    const faults = upTo(random(3)).map(() =>
      upTo(1 + random(3))
        .map(take)
        .sort((a, b) => a - b),
    );
    // An innocent group needs any other, and so may be dragged down.
    const needs = upTo(random(3)).map(() => [take(), random(count)]);
    const { blamed, kept } = await search(count, failsWith(faults), { needs });

    expect(blamed, `seed ${seed}`).toEqual(faults.sort((a, b) => a[0] - b[0]));
    const gone = new Set(faults.flat());
    for (const member of gone) for (const [group, needed] of needs) if (needed === member) gone.add(group);
    expect(kept, `seed ${seed}`).toEqual(upTo(count).filter((group) => !gone.has(group)));
  }
});

test('a culprit does not take down the group that it needs, unless that needs it too', async () => {
  expect(await search(6, failsWith([[1]]), { needs: [[1, 4]] })).toMatchObject({
    blamed: [[1]],
    kept: [0, 2, 3, 4, 5],
  });
  const needs = [
    [1, 4],
    [4, 1],
  ];
  expect((await search(6, failsWith([[1]]), { needs })).culprits).toMatchObject([{ parts: [[1, 4]] }]);
});

test('two groups that each fail without the other are not blamed', async () => {
  const failing = (groups) => (groups.includes(5) || groups.includes(1) !== groups.includes(6) ? ['test'] : []);
  expect((await search(8, failing)).blamed).toEqual([[5]]);
});

test('a script that fails without the plan blames nobody, and leaves the others their say', async () => {
  expect(await search(4, () => ['test'])).toMatchObject({
    status: 'baseline-failed',
    kept: null,
    unreliable: [{ script: 'test', behaviour: 'fails' }],
    runs: 3,
  });
  expect((await search(4, (groups) => [groups.length > 0 ? 'test' : 'install'])).status).toBe('baseline-failed');
  expect((await search(4, (groups) => (groups.length > 0 ? [] : ['test']))).status).toBe('passed');
  const failing = (groups) => ['lint', ...failsWith([[2]])(groups)];
  expect(await search(4, failing, { scripts: ['lint', 'test'] })).toMatchObject({
    status: 'failed',
    culprits: [{ parts: [[2]], failure: { script: 'test' } }],
    unreliable: [{ script: 'lint' }],
  });
});

test('a script that fails by the clock is never blamed on a group', async () => {
  for (const count of [1, 2, 5, 16]) {
    for (const pattern of ['x.', '.x', 'x..', '.x.', '.xx', 'x.x', '.x..']) {
      const { status, blamed, unreliable } = await search(count, (_, run) =>
        pattern[run % pattern.length] === 'x' ? ['test'] : [],
      );
      expect([status, blamed, unreliable[0].behaviour], `${count} ${pattern}`).toEqual([
        'baseline-failed',
        [],
        'flakes',
      ]);
    }
  }
  const once = await search(16, (_, run) => (run === 1 ? ['test'] : []));
  expect(once).toMatchObject({
    status: 'failed',
    blamed: [],
    kept: null,
    unreliable: [{ behaviour: 'flakes-with-plan' }],
  });
});

test('a script that fails one run in five is blamed on a group less than once in a hundred', async () => {
  const random = seeded(1);
  let wrong = 0;
  for (const _ of upTo(1000)) wrong += (await search(8, () => (random(5) === 0 ? ['test'] : []))).blamed.length;
  expect(wrong).toBeLessThan(10);
});
