import { join } from 'node:path';
import fc from 'fast-check';
import MarkdownIt from 'markdown-it';
import { expect, test } from 'vitest';
import { manualItem } from '../../src/checklist/presentation.ts';
import { plainLine } from '../../src/host/plain-text.ts';
import { plan, planMarkdown, savePlan, withMark } from '../../src/index.ts';
import { markdownCode, markdownSource, markdownText } from '../../src/reports/markdown/escaping.ts';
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
  expect(markdown.stdout).toMatch(/^## kit 1 to 2\n\n\*\*✗ Breaks 1 line in 1 file\.\*\*\n/);
  expect(markdown.stdout).toContain('| `kit` | 1.0.0 | 2.0.0 | ✗ breaks |');
  expect(markdown.stdout).toContain('- `package.json`: `kit` `^1.0.0` → `2.0.0`');
  expect(markdown.stdout.match(/^- \[.*/gm)).toEqual([
    '- [x] `kit`: Replace `Old`.',
    '- [ ] `kit`: Replace `Old`. **(needs work)**',
    '- [x] `kit`: Replace `Old`. **(not applicable)**',
    '- [ ] `kit`: Replace `Old`.',
  ]);
  const { stdout } = await apm(cwd, ['show', 'plan.json']);
  expect(stdout).toMatch(/^Breaks 1 line in 1 file\./);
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
  const words =
    '\u001B[2J<img src=x> </details> @team #12 !34 GH-5 [a](https://a.example) www.b.example\n\n- [x] done\n# Title | `<b>`';
  const elementsOf = (text) => renderer.render(planMarkdown(reviewed(text))).match(/<[^>]+>/g);
  expect(elementsOf(words)).toEqual(elementsOf('plain'));
  for (const active of ['\u001B', '<img', '@team', '#12', '!34', 'GH-5', '://', 'www.'])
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

test('a line of source is one code span, whatever backticks it has', () => {
  for (const line of ['a', '`${a}` + ``', '` @team `<b>', '```']) {
    const [{ children }] = renderer.parseInline(markdownSource(line), {});
    expect(children).toMatchObject([{ type: 'code_inline', content: line }]);
  }
});

const move = (name, from, to, more = {}) => ({ ...unchecked.targets[0], name, packageName: name, from, to, ...more });
const patches = (count) => Array.from({ length: count }, (_, index) => move(`small-${index}`, '1.0.0', '1.0.1'));

test.each([
  [
    'view 18 to 19, with 2 more packages',
    [
      move('@types/view', '18.0.0', '19.0.0'),
      move('a', '1.0.0', '2.0.0', { origin: 'companion' }),
      move('view', '18.2.0', '19.1.0'),
    ],
  ],
  [
    'view and view-dom 18 to 19, a 0.4 to 0.5, with 1 more package',
    [
      move('a', '0.4.0', '0.5.0'),
      move('b', '1.0.0', '2.0.0'),
      move('view', '18.2.0', '19.1.0'),
      move('view-dom', '18.2.0', '19.1.0'),
    ],
  ],
  ['view 18 to 19, with 23 more packages', [...patches(23), move('view', '18.2.0', '19.1.0')]],
  ['24 minor and patch upgrades', patches(24)],
  ['`@ui/kit` 1.0.0 to 1.2.0', [move('@ui/kit', '1.0.0', '1.2.0')]],
])('the title says what it is about: %s', (title, targets) => {
  expect(planMarkdown({ ...unchecked, targets }).split('\n')[0]).toBe(`## ${title}`);
});

test('among many upgrades the one break comes first, and the rest is folded and said once', () => {
  const { review, ...rest } = reviewed('Replace `Old`.');
  const small = patches(23);
  const verdicts = small.map(({ name, from, to }) => ({
    name,
    from,
    to,
    verdict: 'clear',
    installs: true,
    needs: [],
    reasons: [],
  }));
  const checklist = small.map(({ name, to }) => manualItem(name, to, 'no-evidence', 'Find out what changed.', []));
  const advisory = (title) => ({
    id: title,
    name: 'deep',
    version: '1.0.0',
    severity: 'high',
    title,
    url: '',
    range: '*',
  });
  const markdown = planMarkdown({
    ...rest,
    targets: [...small, ...rest.targets],
    advisories: {
      availability: 'known',
      brought: [advisory('Fresh')],
      cleared: [advisory('Mended')],
      remaining: [],
      unknown: [],
    },
    review: {
      ...review,
      verdicts: [...verdicts, ...review.verdicts],
      checklist: [...checklist, manualItem('kit', '2.0.0', 'not-in-notes', 'Look.', [])],
    },
  });
  const [inView] = markdown.split('<details>');
  expect(inView.split('\n').findIndex((line) => line.includes('src/a.ts:1'))).toBeLessThan(20);
  expect(inView).toMatch(/24 upgrades: 1 breaking, 23 clear.*clears 1 advisory and brings 1.*Fresh/s);
  expect(inView).not.toMatch(/Mended|small-9/);
  expect(markdown).toMatch(/small-9.*Mended/s);
  expect(markdown).not.toContain('Human review required');
  expect(markdown.length).toBeLessThan(4000);
});

test('a plan of any size fits in a comment, with its folds closed and its first break', () => {
  const { review, ...rest } = reviewed('<&> '.repeat(2000));
  const many = (one) => Array.from({ length: 500 }, (_, index) => ({ ...one, id: `${index}` }));
  const sites = Array.from({ length: 100 }, (_, line) => ({
    file: `src/${'ü'.repeat(200)}.ts`,
    line: line + 1,
    column: 1,
  }));
  const findings = ['breaking', 'possible', 'deprecated'].flatMap((level) =>
    many({ ...review.findings[0], level, sites }),
  );
  const markdown = planMarkdown({
    ...rest,
    targets: patches(1000),
    warnings: many({ code: 'long', message: '*'.repeat(5000) }),
    review: { ...review, findings, checklist: many(review.checklist[0]) },
  });
  expect(Buffer.byteLength(markdown)).toBeLessThan(65_536);
  expect(markdown.split('<details>')).toHaveLength(markdown.split('</details>').length);
  expect(markdown).toMatch(/### Broken lines.*ü\.ts:1.* more, which `--json` lists/s);
});
