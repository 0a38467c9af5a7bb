import { expect, test } from 'vitest';
import { applyPreviewText } from '../../src/cli/text/apply.ts';
import { checkText } from '../../src/cli/text/check.ts';
import { listText } from '../../src/cli/text/list.ts';
import { planEnding, planText } from '../../src/cli/text/plan.ts';
import { wrapped } from '../../src/cli/wrapping.ts';
import { check, list, plan, previewApply } from '../../src/index.ts';
import { ongoing } from '../../src/library/ongoing-progress.ts';
import { locked } from '../branch/repository.ts';
import { makeProject } from '../support/project.ts';
import { startRegistry } from '../support/registry.ts';

const files = { 'index.js': 'exports.run = function () {};\n' };
const registry = await startRegistry({
  kit: {
    '1.0.0': { files },
    '2.0.0': { files: { ...files, 'CHANGELOG.md': '## 2.0.0\n\n### Breaking changes\n\n- Removed `stop`.\n' } },
    '3.0.0': { files, ageDays: 1 },
  },
});
const cwd = makeProject(await locked(registry, { kit: '1.0.0' }, { 'a.js': "require('kit').run();\n" }));
const report = await check({ cwd, selections: ['kit@2.0.0'] });
const ready = await plan({ cwd, selections: ['kit@2.0.0'], check: report });
const withReview = (change) => ({ ...ready, review: { ...ready.review, ...change } });

test('a long line breaks between words, hangs under its start or its last column, and keeps commands whole', () => {
  const words = 'one two three four five six seven eight nine ten';
  expect(wrapped(`  ${words}\nname  ${words}`, 40).split('\n')).toEqual([
    '  one two three four five six seven',
    '    eight nine ten',
    'name  one two three four five six seven',
    '      eight nine ten',
  ]);
  expect(wrapped('package  1.0.0  2.0.0  3.0.0  no import found', 40)).toBe(
    'package  1.0.0  2.0.0  3.0.0\n  no import found',
  );
  for (const command of [`apm plan ${words}`, `\`apm fix ${words}\``])
    expect(wrapped(`Do this next: ${command}`, 40)).toContain(command);
});

test('a risk that upgrades share is told once, and its like are folded', () => {
  const floor = (name) => ({ code: 'node-floor-raised', message: `${name} needs Node 99.` });
  const verdictOf = (name, ...reasons) => ({ ...report.verdicts[0], name, verdict: 'review', reasons });
  const verdicts = [
    verdictOf('kit', floor('kit'), floor('deep'), floor('deeper')),
    verdictOf('plugin', floor('kit'), floor('plugin'), floor('deep')),
  ];
  const warnings = [{ code: 'needs-newer-node', message: 'kit needs Node 99, and engines.node says 20.' }];
  const text = checkText({ ...report, verdicts, warnings }, cwd, false);
  expect(text.match(/\w+ needs Node 99/g)).toEqual(['kit needs Node 99', 'plugin needs Node 99']);
  expect(text).toMatch(/More of the new packages need a newer Node.*shares a cause with kit/s);
});

test('findings that read the same are told as one', () => {
  const lost = (id, line, summary) => ({
    id,
    kind: 'option-removed',
    package: 'kit',
    workspaces: ['.'],
    level: 'breaking',
    summary,
    proof: '',
    impacted: true,
    sites: [{ file: 'a.js', line, column: 1, via: 'import' }],
    note: null,
  });
  const findings = [lost('a', 1, 'It lost `size`'), lost('b', 2, 'It lost `tone`'), lost('c', 3, 'It lost `size`')];
  const text = checkText({ ...report, findings }, cwd, false);
  expect(text.match(/It lost.*/g)).toEqual(['It lost `size` (2 lines)', 'It lost `tone`']);
});

test('a plan says each verdict once, and ends with the next command', () => {
  expect(planText(ready).match(/.*(?:Ready|clear).*/g)).toEqual([
    expect.stringMatching(/^Ready: 1 target/),
    '  kit  1.0.0  →  2.0.0  ✓ clear',
  ]);
  expect(planEnding(ready, 'my plan.json')).toMatch(/\nNext: apm apply 'my plan.json'$/);
});

test('a plan with a package that could not be analysed is not called ready, even without verdicts', () => {
  const skipped = [{ kind: 'package', name: 'kit', reason: 'integrity', message: 'Its hash is wrong.' }];
  expect(planText(withReview({ verdicts: [], coverage: { ...report.coverage, skipped } }))).not.toMatch(/ready/i);
});

test('warnings that come for each package are folded, and those that ask for a decision are not', () => {
  const many = (code) => [1, 2, 3, 4, 5].map((index) => ({ code, message: `${code} ${index}.` }));
  const warned = { ...ready, warnings: [...many('existing-peer-conflict'), ...many('hold-overridden')] };
  expect(planText(warned).match(/^Warning/gm)).toHaveLength(6);
  expect(planText(warned, { isBare: true }).match(/^Warning/gm)).toHaveLength(10);
});

test("an apply's preview counts the checklist", async () => {
  const text = applyPreviewText(await previewApply(ready, { cwd }), ready);
  expect(text).toContain('1 checklist item on kit.');
  expect(text).not.toMatch(/Human review|Removed `stop`/);
});

test('the list names the version that is too new, and gives up counts before it outgrows the terminal', async () => {
  const listed = await list({ cwd, minAge: 7 });
  expect(listText(listed)).toMatch(/calls.*\nkit .* 2\.0\.0 .* 3\.0\.0 is too new\n/);
  expect(listText(listed, 45)).toMatch(/latest +files\n/);
});

test('a stage that finishes gives way to one that is still running', () => {
  const shown = [];
  const tell = ongoing(({ stage }) => shown.push(stage));
  for (const [stage, done] of [
    ['analyse', 0],
    ['notes', 1],
    ['notes', 2],
    ['analyse', 2],
  ])
    tell({ stage, done, total: 2 });
  expect(shown).toEqual(['analyse', 'notes', 'analyse', 'analyse']);
});
