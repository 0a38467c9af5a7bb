import { expect, test } from 'vitest';
import { belowFloor, scoreCase, sumOf } from '../bin/dev/case-score.js';

const line = (number, more = {}) => ({ file: 'a.js', line: number, why: 'it is gone', ...more });
const found = (level, ...numbers) => ({ level, sites: numbers.map((number) => line(number)) });

test('each line counts once, at its highest level, wherever its label accepts it', () => {
  const truth = {
    breaking: [line(1, { alsoAccept: [2] }), line(3), line(4), line(20, { alsoAcceptElsewhere: [line(21)] })],
    behaviour: [line(5)],
    deprecated: [line(6)],
  };
  const findings = [found('breaking', 2, 2, 5, 6, 21), found('possible', 2, 3, 9), found('deprecated', 4)];
  const { figures, faults } = scoreCase(truth, { status: 1, report: { findings } });
  expect(Object.values(figures).map((pair) => pair.join('/'))).toEqual(['3/4', '2/4', '3/4', '1/2', '1/1', '1/1']);
  expect(faults).toEqual([
    'false break: a.js:6',
    'idle lead: a.js:9',
    'only a lead: a.js:3, it is gone',
    'missed: a.js:4, it is gone',
  ]);
});

test.each([
  ['breaks, and is called clear', { breaking: [line(1)] }, 0, 'clear', 0],
  ['breaks, and is left for review', { breaking: [line(1)] }, 0, 'review', 1],
  ['is safe, and is called unknown', {}, 3, 'unknown', 0],
  ['is safe, and is called clear', {}, 0, 'clear', 1],
  ['behaves differently, and is called broken', { behaviour: [line(1)] }, 1, 'breaks', 1],
  ['gives no report', { breaking: [line(1)] }, 2, null, 0],
])('the verdict on a case that %s', (_what, truth, status, verdict, right) => {
  const report = verdict && { findings: [], verdicts: [{ verdict }] };
  expect(scoreCase(truth, { status, report }).figures['verdicts right']).toEqual([right, 1]);
});

test('a sum fails by its share, and where a figure is not measured', () => {
  const figures = { even: [1, 2], low: [1, 2] };
  const floors = { even: [3, 6], low: [51, 100], absent: [1, 1] };
  expect(belowFloor(sumOf([{ figures }, { figures }]), floors)).toEqual(['low', 'absent']);
});
