import { join } from 'node:path';
import fc from 'fast-check';
import MarkdownIt from 'markdown-it';
import { expect, test } from 'vitest';
import { plainLine } from '../../src/host/plain-text.ts';
import { plan, planMarkdown, savePlan, withMark } from '../../src/index.ts';
import { markdownCode, markdownText } from '../../src/plan-file/markdown-text.ts';
import { apm } from '../support/apm-in-process.ts';
import { npmProject } from '../support/project.ts';
import { startRegistry } from '../support/registry.ts';

const registry = await startRegistry({ kit: { '1.0.0': {}, '2.0.0': {} } });
const cwd = await npmProject(registry, { 'package.json': { dependencies: { kit: '^1.0.0' } } });
const unchecked = await plan({ cwd, selections: ['kit@2.0.0'] });
const renderer = new MarkdownIt({ html: true, linkify: true });
renderer.linkify.set({ fuzzyLink: false });

function reviewed(words) {
  const sites = [{ file: 'src/a.ts', line: 1, column: 10 }];
  const finding = {
    package: 'kit',
    workspaces: ['.'],
    level: 'breaking',
    proof: 'the compiler',
    impacted: true,
    sites,
  };
  const findings = ['f1', 'f2'].map((id) => ({
    ...finding,
    id,
    summary: words,
    symbol: null,
    declaration: null,
    note: null,
  }));
  const quoted = { package: 'kit', version: null, text: words, excerpt: words, evidenceRef: null, evidenceRefs: [] };
  const item = {
    ...quoted,
    source: null,
    sites: [],
    selectedBy: 'default',
    reasonCode: null,
    requiresHumanReview: true,
  };
  const checklist = ['c1', 'c2'].map((id) => ({ ...item, id }));
  const coverage = { uses: 3, checked: 2, unchecked: [], skipped: [], missingNotes: [] };
  const reasons = [{ code: 'broken-lines', message: words }];
  const verdicts = [{ name: 'kit', from: '1.0.0', to: '2.0.0', verdict: 'breaks', installs: true, needs: [], reasons }];
  const marks = {
    f1: { state: 'reviewed' },
    f2: { state: 'needs-work', note: words },
    c1: { state: 'not-applicable' },
  };
  return Object.entries(marks).reduce((marked, [id, mark]) => withMark(marked, id, mark), {
    ...unchecked,
    review: { ...unchecked.review, status: 'checked', notChecked: [], verdicts, findings, checklist, coverage },
  });
}

test('both forms show the plan, with boxes that follow the marks', async () => {
  await savePlan(reviewed('Replace `Old`.'), join(cwd, 'plan.json'));
  const markdown = await apm(cwd, ['show', 'plan.json', '--format', 'markdown']);
  expect(markdown).toMatchObject({ status: 0, stdout: planMarkdown(reviewed('Replace `Old`.')) });
  expect(markdown.stdout).toContain('- `kit` 1.0.0 → 2.0.0: **breaks**.');
  expect(markdown.stdout).toContain('| `kit` | 1.0.0 | 2.0.0 | `.` |');
  expect(markdown.stdout).toContain('- `package.json`: `kit` `^1.0.0` → `2.0.0`');
  expect(markdown.stdout.match(/^- \[.*/gm)).toEqual([
    '- [x] `kit`: Replace `Old`.',
    '- [ ] `kit`: Replace `Old`. **(needs work)**',
    '- [x] `kit`: Replace `Old`. **(not applicable)**',
    '- [ ] `kit`: Replace `Old`.',
  ]);
  const { stdout } = await apm(cwd, ['show', 'plan.json']);
  expect(stdout).toMatch(/^Ready: 1 target/);
  expect(stdout).toContain(
    '  [ ] kit: Replace `Old`. (needs work)\n      Basis: the compiler\n      src/a.ts:1:10\n      Note:',
  );
});

test('a plan with no check says so, and a wrong call exits 2', async () => {
  expect(planMarkdown(unchecked)).toContain('Not checked: nothing is known');
  for (const args of [['missing.json'], ['package.json'], ['plan.json', '--format', 'pdf'], []])
    expect(await apm(cwd, ['show', ...args])).toMatchObject({ status: 2, stdout: '' });
});

test('text from a package adds no element, task, mention or escape sequence', () => {
  const words = '\u001B[2J<img src=x> @team #12 [a](https://a.example) www.b.example\n\n- [x] done\n# Title | `<b>`';
  const elementsOf = (text) => renderer.render(planMarkdown(reviewed(text))).match(/<[^>]+>/g);
  expect(elementsOf(words)).toEqual(elementsOf('plain'));
  for (const active of ['\u001B', '<img', '@team', '#12', '://', 'www.'])
    expect(planMarkdown(reviewed(words))).not.toContain(active);
});

test('any text renders as itself, in a list and in a table', () => {
  const pieces = [
    ...'`\\*_~[]()<>&#@|$!-+=.:/ \n1a',
    '```',
    '---',
    '&lt;',
    'http://a.example',
    'a@b.example',
    'GH-1',
    '1. ',
  ];
  const texts = fc.array(fc.constantFrom(...pieces), { maxLength: 12 }).map((parts) => parts.join(''));
  fc.assert(
    fc.property(texts, fc.constantFrom(markdownText, markdownCode), (text, write) => {
      fc.pre(plainLine(text).trim() !== '');
      for (const document of [`- ${write(text)}`, `| ${write(text)} |\n| --- |`]) {
        const tokens = renderer.parse(document, {});
        const [inline, ...others] = tokens.filter(({ type }) => type === 'inline');
        expect(tokens).toHaveLength(document.startsWith('-') ? 7 : 9);
        expect(others).toEqual([]);
        expect(inline.children.filter(({ type }) => type !== 'text' && type !== 'code_inline')).toEqual([]);
        const visible = (shown) => shown.replace(/[`\s\u200B]/g, '');
        expect(visible(inline.children.map(({ content }) => content).join(''))).toBe(visible(text));
        for (const { type, content } of inline.children)
          expect(type === 'text' && /[@#]\w|:\/\//.test(content)).toBe(false);
      }
    }),
    { seed: 5, numRuns: 2000 },
  );
});
