import { expect, test } from 'vitest';
import { compiledImports } from '../../src/inspect/trace/compiled-imports.ts';
import { analyseFile } from '../../src/usage/analyse-file.ts';

const AS_TYPE = "import { A } from 'kit'; let a: A;";

test.each([
  ['a.ts', AS_TYPE, {}, ['kit types']],
  ['a.ts', "import * as k from 'kit'; let a: k.A, b: typeof k.b; class C implements k.C {}", {}, ['kit types']],
  ['a.ts', "import { A, type B } from 'kit'; let a: A;", {}, ['kit types']],
  ['a.ts', `${AS_TYPE} new A();`, {}, ['kit static']],
  ['a.ts', `${AS_TYPE} class B extends A {}`, {}, ['kit static']],
  ['a.ts', `${AS_TYPE} export { A };`, {}, ['kit static']],
  ['a.ts', "import { A, h } from 'kit'; let a: A;", {}, ['kit static']],
  ['a.ts', AS_TYPE, { verbatimModuleSyntax: true }, ['kit static']],
  ['a.ts', AS_TYPE, { emitDecoratorMetadata: true }, ['kit static']],
  ['a.ts', AS_TYPE, { importsNotUsedAsValues: 'preserve' }, ['kit static']],
  ['a.svelte', `<script lang="ts">${AS_TYPE}</script>`, {}, ['kit static']],
  ['a.tsx', "import View from 'react'; let a: View.FC = () => <p />;", {}, ['react static']],
  ['a.jsx', '<p />', {}, ['react/jsx-runtime static']],
  ['a.tsx', '<></>', { jsxImportSource: 'kit/dom' }, ['kit/dom/jsx-runtime static']],
  ['a.tsx', '<p />', { jsxImportSource: 'undeclared' }, []],
])('%s: %s, under %j', (path, text, options, expected) => {
  const configs = [{ folder: '.', options, isWhole: true }];
  const compiled = compiledImports(path, analyseFile({ path, text }), configs, (name) => name !== 'undeclared');
  expect(compiled.map(({ specifier, loading }) => `${specifier} ${loading}`)).toEqual(expected);
});
