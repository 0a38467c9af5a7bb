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
const answerOf = (findings) => ({
  findings,
  changes: new Map(findings.map(({ id, kind }) => [id, { kind, name: 'word' }])),
  coverage: { unchecked: [], skipped: [] },
});

const broken = finding('finder', 'export-removed', 'breaking', 1);
const mayThrow = finding('server', 'call-throws', 'possible', 2);
const splices = [{ start: 7, end: 11, text: 'findSync' }];
const edit = { file, findings: [broken.id], lines: [1], splices, moves: [], imports: [], doubt: null };

test.each([
  ["another package's lost name", finding('flags', 'export-removed', 'breaking', 1), true],
  ["another package's lead that has become sure", finding('server', 'call-throws', 'breaking', 2), true],
  ["another package's call that now throws", finding('flags', 'call-throws', 'breaking', 2), false],
  ['a member of its own package that may be gone', finding('finder', 'member-removed', 'possible', 2), false],
])('an edit after which the check shows %s', async (_, shown, isKept) => {
  const first = answerOf([broken, mayThrow]);
  const court = {
    originals: new Map([[file, { path: file, text }]]),
    ask: async (overlay) => (overlay.get(file) === text ? first : answerOf([shown])),
    propose: async () => [],
  };
  const { kept } = await judge(court, { kept: [], overlay: new Map(), answer: first }, [edit], 3);
  expect(kept).toEqual(isKept ? [edit] : []);
});
