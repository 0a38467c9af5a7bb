import { describe, expect, it } from 'vitest';
import { scoreRepairs } from './bench/repair-score.js';

const file = 'a.js';
const before = 'first\nold()\nfine()\nother()\n';
const after = 'added\nfirst\nnext()\nfine()\nother()\n';
const truth = {
  breaking: [2, 4].map((line) => ({ file, line, proof: 'runtime' })),
  runs: [{ file, call: 'm.go()', reaches: [2], before: '1', after: 'throws gone' }],
};
const thrownAt = (line, output = 'throws other') => ({ output, threw: true, file, line });

describe('the score of a repair', () => {
  it.each([
    ['the old result', after, { output: '1' }, [], 'repaired', 0],
    ['no edit', before, thrownAt(2, 'throws gone'), [], 'left', 0],
    ['another result', after, { output: '2' }, [], 'wrong', 1],
    ['an edited line that throws as it did', after, thrownAt(3, 'throws gone'), [], 'wrong', 1],
    ['a fine line that now throws', after, thrownAt(4), [], 'wrong', 1],
    ['a call that goes on to another broken line', after, thrownAt(5), [], 'left', 0],
    ['a throw from no line', after, { output: 'throws other', threw: true }, [], 'wrong', 1],
    ['a throw from no line, beside a broken one', after, { output: 'throws other', threw: true }, [5], 'left', 0],
    ['an edited line that does not compile', after, { output: '1' }, [3], 'wrong', 1],
    ['an added line that does not compile', after, { output: '1' }, [1], 'repaired', 1],
    ['an error on a broken line that was left', after, { output: '1' }, [5], 'repaired', 0],
  ])('judges %s', (_, text, result, errorLines, outcome, faults) => {
    const errors = errorLines.map((line) => ({ file, line, message: 'TS2304' }));
    const score = scoreRepairs(truth, new Map([[file, { before, after: text }]]), { errors, results: [result] });
    expect(score.lines.map((line) => line.outcome)).toEqual([outcome, 'left']);
    expect(score.faults).toHaveLength(faults);
  });

  it.each([
    ['no edit', before, [], 0],
    ['an edit that no call reaches', after, [], 1],
    ['an edit that a call proves', after, truth.runs, 0],
  ])('judges %s on a line that only behaves differently', (_, text, runs, faults) => {
    const labels = { breaking: [], behaviour: [{ file, line: 2 }], runs };
    const outcome = { errors: [], results: [{ output: '1' }] };
    expect(scoreRepairs(labels, new Map([[file, { before, after: text }]]), outcome).faults).toHaveLength(faults);
  });
});
