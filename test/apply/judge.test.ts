import { expect, test } from 'vitest';
import { judge } from '../../src/apply/fix/judge.ts';

const file = 'a.js';
const text = 'finder.sync();\nother();\n';
const finding = (name, kind, level, line) => ({
  id: `${name} ${kind} ${level}`,
  package: name,
  kind,
  level,
  summary: kind,
  sites: [{ file, line }],
});
const answerOf = (findings, unchecked = []) => ({
  findings,
  changes: new Map(findings.map(({ id, kind }) => [id, { kind, name: 'word' }])),
  coverage: { unchecked, skipped: [] },
});

const broken = finding('finder', 'export-removed', 'breaking', 1);
const mayThrow = finding('server', 'call-throws', 'possible', 2);
const splices = [{ start: 7, end: 11, text: 'findSync' }];
const edit = { file, findings: [broken.id], lines: [1], splices, moves: [], imports: [], doubt: null };

async function keptAfter(answer) {
  const first = answerOf([broken, mayThrow]);
  const court = {
    originals: new Map([[file, { path: file, text }]]),
    ask: async (overlay) => (overlay.get(file) === text ? first : answer),
    propose: async () => [],
  };
  return (await judge(court, { kept: [], overlay: new Map(), answer: first }, [edit], 3)).kept;
}

test.each([
  ["another package's lost name", finding('flags', 'export-removed', 'breaking', 1), true],
  ["another package's lead that has become sure", finding('server', 'call-throws', 'breaking', 2), true],
  ["another package's call that now throws", finding('flags', 'call-throws', 'breaking', 2), false],
  ['a member of its own package that may be gone', finding('finder', 'member-removed', 'possible', 2), false],
])('an edit after which the check shows %s', async (_, shown, isKept) => {
  expect(await keptAfter(answerOf([shown]))).toEqual(isKept ? [edit] : []);
});

test.each([
  ['step-limit', 'server', 'b.js', true],
  ['any', 'server', 'b.js', true],
  ['any', 'server', file, false],
  ['step-limit', 'finder', 'b.js', false],
  ['error-in-both', 'server', 'b.js', false],
])('an edit after which a gap (%s) shows in a use of %s in %s', async (reason, name, where, isKept) => {
  const gap = { reason, package: name, file: where, line: 1 };
  expect(await keptAfter(answerOf([], [gap]))).toEqual(isKept ? [edit] : []);
});
