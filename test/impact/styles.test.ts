import { expect, test } from 'vitest';
import { check } from '../../src/index.ts';
import { npmProject } from '../support/project.ts';
import { startRegistry } from '../support/registry.ts';
import { found, lines, upgradeOf } from './checking.ts';

const outcome = (report) => [report.verdicts[0].verdict, ...found(report)];
const gaps = ({ coverage }) => coverage.unchecked.map(({ file, line, reason }) => `${file}:${line} ${reason}`);
const SHEET = '.a { color: red }';

test('a load that no longer resolves breaks, by the rules of each language', async () => {
  const kept = { 'scss/_kept.scss': '', 'less/kept.less': '', 'kept.css': '', 'fonts/kept.woff': '' };
  const gone = ['scss/_part.scss', 'scss/grid/_index.scss', 'less/part.less', 'a.css', 'fonts/a.woff', 'plugin.js'];
  const { run } = await upgradeOf(
    { files: { ...kept, ...Object.fromEntries(gone.map((file) => [file, ''])) } },
    { files: { ...kept, 'scss/part.js': '' } },
    {
      'a.scss': lines("@use 'kit/scss/kept';", "@use '~kit/scss/part';", "@forward 'pkg:kit/scss/grid';"),
      'b.less': lines("@import (reference) 'kit/less/kept';", "@import 'kit/less/part';"),
      'c.css': `\uFEFF@import 'kit/kept.css';\r\n@import url(kit/a.css);\r\n@plugin "kit/plugin";\r\n/* @import 'kit/a.css'; */`,
      'D.vue': lines(
        '<style lang="scss">',
        'a { src: url("~kit/fonts/a.woff?v=1#x"), url(~kit/fonts/kept.woff) }',
        '</style>',
      ),
      'e.html': lines('<link href="/node_modules/kit/kept.css">', '<script src="node_modules/kit/plugin.js"></script>'),
    },
  );
  const report = await run();
  expect(outcome(report)).toEqual([
    'breaks',
    'breaking kit/fonts/a.woff D.vue:2',
    'breaking kit/scss/part a.scss:2',
    'breaking kit/scss/grid a.scss:3',
    'breaking kit/less/part b.less:2',
    'breaking kit/a.css c.css:2',
    'breaking kit/plugin c.css:3',
    'breaking kit/plugin.js e.html:2',
  ]);
  expect(report.findings.map(({ sites }) => sites[0].via).slice(-2)).toEqual(['style', 'template']);
  expect(gaps(report)).toEqual([]);
});

test('`exports` close a file for a bundler, may for a preprocessor, and never for a path', async () => {
  const files = { 'a.css': SHEET, '_b.scss': SHEET, 'main.css': SHEET, '_main.scss': SHEET, 'index.js': '' };
  const { run } = await upgradeOf(
    { files, style: 'main.css', sass: '_main.scss' },
    { files, exports: { '.': { sass: './_main.scss', style: './main.css', default: './index.js' } } },
    {
      'a.css': lines("@import 'kit';", "@import 'kit/a.css';", "@import './node_modules/kit/a.css';"),
      'b.scss': lines("@use 'kit';", "@use 'kit/b';"),
    },
  );
  const report = await run();
  expect(outcome(report)).toEqual(['breaks', 'breaking kit/a.css a.css:2', 'possible kit/b b.scss:2']);
  expect(gaps(report)).toEqual([]);
});

test.each([
  ['keeps its names', '.a { color: blue } .b { margin: 0 } .c {}', ['clear']],
  ['loses a class that markup has', SHEET, ['review', 'possible .b App.jsx:1']],
  ['loses another class', '.b { margin: 0 }', ['unknown']],
  ['loads what is not there', "@import './gone.css'; .a {} .b {}", ['review', 'possible kit/a.css a.css:1']],
])('a sheet that %s', async (_, text, expected) => {
  const { run } = await upgradeOf(
    { files: { 'a.css': "@import './b.css'; .a { color: red }", 'b.css': '.b { margin: 0 }' } },
    { files: { 'a.css': text } },
    { 'a.css': "@import 'kit/a.css';", 'App.jsx': 'export default <p className="x b">a</p>;' },
  );
  expect(outcome(await run())).toEqual(expected);
});

test('a Sass member that is gone breaks where nothing else can define it, and is a lead elsewhere', async () => {
  const { run } = await upgradeOf(
    {
      files: { '_index.scss': "@forward 'inner';", '_inner.scss': '$gap: 1px; $old: 1; @mixin pad($x: 1) { top: $x }' },
    },
    { files: { '_index.scss': '$gap: 2px;' } },
    {
      'a.scss': lines("@use 'kit' as k;", 'a { top: k.$gap;', '  @include k.pad(1); }'),
      'b.scss': lines("@import 'kit';", "@import 'own';"),
      '_own.scss': lines('a { top: $old }', '@mixin unused { top: $old }', 'b { $x: 1; top: $x }'),
      '_part.scss': lines("@import 'kit';", 'a { top: $old }'),
    },
  );
  expect(found(await run())).toEqual([
    'breaking $old _own.scss:1',
    'breaking pad a.scss:3',
    'possible $old _own.scss:2 _part.scss:2',
  ]);
});

test.each([
  ['1.1.0', 'review', 'unconfirmed'],
  ['2.0.0', 'unknown', 'unread-style'],
])('a sheet whose compiler moves to %s is %s', async (version, verdict, reason) => {
  const registry = await startRegistry({ less: { '1.0.0': {}, [version]: {} } });
  const cwd = await npmProject(registry, { 'package.json': { dependencies: { less: '1.0.0' } }, 'a.less': SHEET });
  const report = await check({ cwd, selections: [`less@${version}`] });
  expect([report.verdicts[0].verdict, ...gaps(report)]).toEqual([verdict, `a.less:1 ${reason}`]);
});

test.each([
  ['only a value', '$gap: 2px; @mixin pad($x) { top: $x }', 'clear'],
  ["a mixin's parameters", '$gap: 1px; @mixin pad($x, $y) { top: $x }', 'review'],
  ['what it needs defined', '$gap: $base; @mixin pad($x) { top: $x }', 'review'],
])('a minor release of Sass sheets that changes %s', async (_, text, verdict) => {
  const [before, after] = ['$gap: 1px; @mixin pad($x) { top: $x }', text].map((one) => ({ files: { '_a.scss': one } }));
  const registry = await startRegistry({ kit: { '1.0.0': before, '1.1.0': after } });
  const files = { 'package.json': { dependencies: { kit: '1.0.0' } }, 'a.scss': "@import 'kit/a';" };
  expect(outcome(await check({ cwd: await npmProject(registry, files), selections: ['kit@1.1.0'] }))).toEqual([
    verdict,
  ]);
});

test('a sheet that its own package compiles is not clear for being the same', async () => {
  const release = { style: 'index.css', files: { 'index.css': '@tailwind utilities;' } };
  const registry = await startRegistry({ tailwindcss: { '1.0.0': release, '2.0.0': release } });
  const files = { 'package.json': { dependencies: { tailwindcss: '1.0.0' } }, 'a.css': "@import 'tailwindcss';" };
  const report = await check({ cwd: await npmProject(registry, files), selections: ['tailwindcss@2.0.0'] });
  expect(gaps(report)).toEqual(['a.css:1 unread-style']);
});

test('a class or a property that a sheet imported by code has lost is a lead where the project uses it', async () => {
  const release = (main, more) => ({ files: { 'main.css': main, 'more.css': more } });
  const before = release(
    ':root{--gap:1px;--tone:red}.wide,.moved{top:0}.kept{top:0}.menu .active{top:0}.unused{top:0}',
    '',
  );
  const { run } = await upgradeOf(before, release('.kept{top:0}', '.moved{top:0}'), {
    'src/a.js': lines("import 'kit/main.css';", "import 'kit/more.css';"),
    'src/b.jsx': lines(
      'export const a = <a className="kept moved active" />;',
      'export const b = <a className="wide" />;',
    ),
    'src/c.css': 'a { margin: var(--gap); --tone: blue; color: var(--tone) }',
    'src/d.module.css': '.wide { top: 0 }',
    'index.html': '<a class="wide"></a>',
  });
  expect(outcome(await run()).sort()).toEqual([
    'possible --gap src/c.css:1',
    'possible .wide index.html:1 src/b.jsx:2',
    'review',
  ]);
});
