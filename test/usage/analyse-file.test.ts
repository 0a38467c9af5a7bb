import { describe, expect, test } from 'vitest';
import { analyseFile } from '../../src/usage/analyse-file.ts';

/** The uses of `kit` in source order, each as its symbol and members. */
function usesIn(path, text) {
  const { references, failure } = analyseFile({ path, text });
  expect(failure).toBeNull();
  return references
    .filter(({ specifier }) => specifier === 'kit')
    .flatMap(({ uses }) => uses.map(({ symbol, memberPath }) => [symbol, ...memberPath].join('.')))
    .join(' ');
}

describe('ES modules', () => {
  test.each([
    ["import { a as b } from 'kit'; b(); b.c.d;", 'a a.c.d'],
    ["import k, { default as d, 'a-b' as ab } from 'kit'; k.x(); d; ab;", 'default.x default a-b'],
    ["import * as ns from 'kit'; ns.A; ns['B'].c; ns?.C; ns[key]; f(ns);", 'A B.c C * *'],
    ["import * as ns from 'kit'; const { A, B: { c }, unused } = ns; A; A; c;", 'A A B.c'],
    ["import * as ns from 'kit'; let copy = ns; copy.A; copy = copy;", 'A'],
    ["import { A } from 'kit'; const { b, c: d } = A; const e = A.e; e; e;", 'A.b A.c A.e'],
    ["import { A, unused } from 'kit'; x = { A }; x = { unused: 1 }; x.unused; unused: for (;;) break unused;", 'A'],
    ["import { a } from 'kit'; x[a]; x = { [a]: 1 }; class C { a = 1; #a; a() {} [a]() {} }", 'a a a'],
    ["import { A, b } from 'kit'; import * as ui from 'kit'; <A b={1}><A.B /><b /><ui.c></ui.c></A>;", 'A A.B c'],
    ["export { a, b as c, default } from 'kit'; export * from 'kit'; export * as n from 'kit';", 'a b default * *'],
    ["import { a, b } from 'kit'; export { a as z }; export { b } from 'other'; export default a;", 'a a'],
    ["a(); import { a } from 'kit';", 'a'],
    ["import 'kit'; // require('kit').a\nx = \"import { b } from 'kit'\";", ''],
    ["// @flow\nimport type { T } from 'kit'; import * as n from 'kit'; let x: T<n.U>; type O = { T: 1 };", 'T U'],
  ])('%s', (text, expected) => expect(usesIn('a.js', text)).toBe(expected));
});

describe('a local name shadows an import', () => {
  test.each([
    ['function f(a) { a; } (a) => a; ({ m({ x: [a = 1] }) { a; } }); (...a) => a;', 0],
    ['function f() { a; { var a; } }', 0],
    ['{ a; let a; } { a(); function a() {} } { class a {} a; }', 0],
    ['(function a() { a; }); (class a { m() { a; } });', 0],
    ['try {} catch ({ a }) { a; } for (const a of x) a; class C { static { var a; a; } }', 0],
    ['{ let a; } a; function f() { var a; } a; for (let a;;) {} a; (function a() {}); a;', 4],
    ['function f(b = a) { var a; }', 1],
    ['switch (a) { case 1: let a; a; }', 1],
    ['class C { @a m(a) { a; } [a](a) { a; } }', 2],
    ['const { a: b = a } = x;', 1],
  ])('%s', (text, count) => {
    expect(usesIn('a.js', `import { a } from 'kit'; ${text}`)).toBe(Array(count).fill('a').join(' '));
  });
});

describe('TypeScript', () => {
  test.each([
    ["import type { T } from 'kit'; let x: T; class C implements T {} interface I extends T {}", 'T T T'],
    ["import * as n from 'kit'; let x: n.A.B; let y: typeof n.c; (n as any).d; n!.e;", 'A.B c d e'],
    ["import { T } from 'kit'; function f<T>(x: T) { return T; }", 'T'],
    ["import { T } from 'kit'; function f(T: T) { let y: typeof T; }", 'T'],
    ["import { T } from 'kit'; type A = { [T in 'x']: T }; type B<X> = X extends (infer T)[] ? T : T;", 'T'],
    ["import { T } from 'kit'; type F = (T: 1) => [T: 2]; interface I { T: 1; m(T: 1): T is 1 }", ''],
    ["import { T } from 'kit'; namespace N { interface T {} let x: T; } enum E { T, U = T }", ''],
    ["import { T } from 'kit'; class C { constructor(private T: 1) { T; } }", ''],
    ["import { Inject } from 'kit'; class C { constructor(@Inject() x: 1) {} @Inject() y; }", 'Inject Inject'],
    ["import k = require('kit'); k.a(); let x: k.T; import B = k.B; export import e = require('kit');", 'a T B *'],
    ["let a: import('kit').A.B; let b: typeof import('kit');", 'A.B *'],
    ["declare const require: any; const x = <any>require('kit'); x.a;", 'a'],
  ])('%s', (text, expected) => expect(usesIn('a.ts', text)).toBe(expected));
});

describe('require and import()', () => {
  test.each([
    ["const k = require('kit'); k.a(); k();", 'a *'],
    ['const { a, b: c, unused, d = 1, ...rest } = require(`kit`); a; c.x; d; rest.e;', 'a b.x d e'],
    ["const a = require('kit').a, unused = require('kit').b; a.x; require('kit').c(); require('kit')();", 'a.x c *'],
    ["require('kit'); const unused = require('kit'); require.resolve('kit'); x.require('kit').a;", ''],
    ["module.exports = require('kit'); exports.a = require('kit').a; module.require('kit').b;", '* a b'],
    ["let k; try { k = require('kit'); } catch { k = null; } k.a;", 'a'],
    ["export const { a } = require('kit');", 'a'],
    ["var k = _interopRequireDefault(require('kit')); (0, k.default)();", 'default'],
    ["var k = tslib.__importStar(require('kit')), e = __toESM(require('kit'), 1); k.a; e.b;", 'a b'],
    ["function f(require) { require('kit').a; } { const require = other; require('kit').b; }", ''],
    ["import { createRequire } from 'module'; const require = createRequire(url); require('kit').a;", 'a'],
    ["import { createRequire as c } from 'node:module'; const r = c(url); r('kit').a; c(url)('kit').b;", 'a b'],
    ["import('kit'); f(await import('kit'));", '* *'],
    ["const { a } = await import('kit'); a(); (await import('kit')).default;", '* a * default'],
    ["import('kit').then((m) => m.a); import('kit').then(({ b }) => b, (m) => m.c);", '* a * b'],
  ])('%s', (text, expected) => expect(usesIn('a.js', text)).toBe(expected));
});

describe('components', () => {
  test.each([
    [
      'a.vue',
      `<template><date-picker v-focus :x="format(y)" title="unused">unused {{ Fmt.day('unused') }}</date-picker></template>
       <!-- <script>import { gone } from 'kit'; gone()</script> -->
       <script>import { shared } from 'kit'</script>
       <script setup lang="ts" generic="T extends Row<B>">
       import { DatePicker, vFocus, format, Fmt, Row, unused } from 'kit'; const x: number = shared();
       </script><style>a { unused: 1 }</style>`,
      'shared DatePicker vFocus format Fmt.day Row',
    ],
    [
      'a.svelte',
      `<script>import { page, fade, Card, unused } from 'kit'; import * as ui from 'kit';</script>
       <svelte:head><script type="application/ld+json">{ "a": 1 }</script></svelte:head>
       <Card transition:fade x={{ unused: $page.url }}>unused</Card><ui.Row />`,
      'Card fade page.url Row',
    ],
    [
      'a.astro',
      `---\nimport { Card, list } from 'kit';\nconst a: string = '<script>';\n---
       {list.map(() => <Card></Card>)}<script>import { list } from 'other'; import { go } from 'kit'; go(list);</script>`,
      'list.map Card go',
    ],
  ])('%s', (path, text, expected) => expect(usesIn(path, text)).toBe(expected));

  test('positions are those of the whole file', () => {
    const text = "<template>\n  <A />\n</template>\n<script setup>import { A } from 'kit';\n  A.b</script>";
    expect(analyseFile({ path: 'a.vue', text }).references).toMatchObject([
      {
        line: 4,
        column: 33,
        uses: [
          { line: 2, column: 4 },
          { line: 5, column: 3 },
        ],
      },
    ]);
  });
});

test('every reference has its kind of loading and its position, and computed ones stand apart', () => {
  const text = [
    "import { a } from './a.js';",
    "import { type B } from 'b';",
    "export type * from 'c';",
    "const d = require('d');",
    "function f() { require('e'); import('f'); import(name); require(`./${name}`); }",
  ].join('\n');
  const { references, computed } = analyseFile({ path: 'a.ts', text });
  expect(references.map((r) => `${r.specifier} ${r.loading} ${r.syntax} ${r.line}:${r.column}`)).toEqual([
    './a.js static import 1:19',
    'b types import 2:24',
    'c types import 3:20',
    'd static require 4:19',
    'e dynamic require 5:24',
    'f dynamic import 5:37',
  ]);
  expect(references[0].named).toEqual([{ symbol: 'a', line: 1, column: 10 }]);
  expect(computed).toEqual([
    { line: 5, column: 50 },
    { line: 5, column: 65 },
  ]);
});

test.each([
  ["(function () { require('a'); })();", 'static'],
  ["(function () { require('a'); }).call(this);", 'static'],
  ["!function (make) { make(require('a')); }(function () {});", 'static'],
  ["(function () { return () => require('a'); })();", 'dynamic'],
  ["run(function () { require('a'); });", 'dynamic'],
  ["(function () { require('a'); }).bind(this);", 'dynamic'],
  ["(async () => { await ready; require('a'); })();", 'dynamic'],
])('%s is %s', (text, loading) => {
  expect(analyseFile({ path: 'a.js', text }).references[0].loading).toBe(loading);
});

test.each(['a.ts', 'a.vue', 'a.astro'])(
  'a byte-order mark, line endings and the case of the name change nothing in %s',
  (path) => {
    const code = "import { a } from 'kit';\na.b();\n";
    const text = { 'a.ts': code, 'a.vue': `<script>${code}</script>\n{{ a }}`, 'a.astro': `---\n${code}---\n{a}` }[
      path
    ];
    const clean = analyseFile({ path, text });
    expect(clean.references[0].uses).not.toEqual([]);
    expect(analyseFile({ path, text: `\uFEFF${text.replaceAll('\n', '\r\n')}` })).toEqual(clean);
    expect(analyseFile({ path: path.toUpperCase(), text: text.replaceAll('\n', '\r') })).toEqual(clean);
  },
);

test('broken syntax is a failure that says where, and a name declared twice is not', () => {
  const failureOf = (text) => analyseFile({ path: 'a.js', text }).failure;
  expect(failureOf('\nconst a = ;')).toBe('Unexpected token at line 2, column 11');
  expect(failureOf('this is not code')).toBe('Missing semicolon at line 1, column 5');
  expect(failureOf('['.repeat(100_000))).toBe('it nests too deeply');
  expect(failureOf('let a; let a;')).toBeNull();
});
