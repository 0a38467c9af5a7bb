import { expect, test } from 'vitest';
import { check } from '../../src/index.ts';
import { npmProject } from '../support/project.ts';
import { startRegistry } from '../support/registry.ts';

// Each scene has a package of its own, named in place of KIT, and also one use of it that holds.
const SCENES = {
  review: [
    ['a.js', "exports.load = (name) => require('KIT/' + name);"],
    ['a.mjs', 'export const load = (name) => import(`KIT/${name}.js`);'],
    ['a.js', "const name = 'KIT';\nrequire(name).old();"],
    ['a.js', "const load = require;\nload('KIT').old();"],
    ['a.js', "require.main.require('KIT').old();"],
    ['a.test.js', "jest.requireActual('KIT').old();"],
    ['a.test.mjs', "const { old } = await vi.importActual('KIT');\nold();"],
    ['a.js', "define(['KIT'], (kit) => kit.old());"],
    ['a.js', "require('raw-loader!KIT/old.js');"],
    ['a.mjs', "import { old } from 'npm:KIT';\nold();"],
    [
      'a.mdx',
      "import { old } from './all.mjs';\n\n{old()}",
      { 'all.mjs': "export * from './kit.mjs';", 'kit.mjs': "export * from 'KIT';" },
    ],
    [
      'a.html',
      "<script type=module>import { old } from './kit.mjs'; old();</script>",
      { 'kit.mjs': "export * from 'KIT';" },
    ],
    ['a.sh', "node <<'END'\nrequire('KIT').old();\nEND"],
    ['action.yml', "runs:\n  steps:\n    - with:\n        script: require('KIT').old()"],
  ],
  breaks: [['a.mjs', "new Worker(new URL('KIT/old.js', import.meta.url));"]],
  unknown: [
    ['a.gts', "import { old } from 'KIT';\n<template>{{old}}</template>"],
    ['a.coffee', "{ old } = require 'KIT'"],
    ['a.marko', "import { old } from 'KIT';\n<div>${old()}</div>"],
    ['a.svx', "<script>\nimport { old } from 'KIT';\n</script>"],
    ['a.md', "<script setup>\nimport { old } from 'KIT';\n</script>"],
  ],
  clear: [
    [
      'a.mdx',
      "import { own } from './own.mjs';",
      { 'own.mjs': "import { keep } from 'KIT';\nexport const own = keep();" },
    ],
    ['a.html', '<script type="module" src="./kit.mjs"></script> from here', { 'kit.mjs': "export * from 'KIT';" }],
    ['a.test.js', "jest.mock('KIT', () => ({ ...jest.requireActual('KIT'), keep() {} }));"],
    ['a.js', "exports.load = (name) => require('KIT' + name);"],
    ['a.js', "exports.url = (base) => new URL('KIT/old.js', base);"],
    ['a.md', "```vue\n<script setup>\nimport { old } from 'KIT';\n</script>\n```"],
  ],
};

test('a package that is loaded in a way that no detector follows is not clear', async () => {
  const scenes = Object.entries(SCENES)
    .flatMap(([verdict, all]) =>
      all.map(([file, text, others = {}]) => ({ verdict, text, files: { [file]: text, ...others } })),
    )
    .map((scene, index) => ({ ...scene, name: `kit${index + 10}` }));
  const keep = 'exports.keep = () => 1;';
  const releases = {
    '1.0.0': { files: { 'index.js': `${keep} exports.old = () => 2;`, 'old.js': '' } },
    '2.0.0': { files: { 'index.js': keep } },
  };
  const names = scenes.map(({ name }) => name);
  const packages = Object.fromEntries([...names, 'vitepress'].map((name) => [name, releases]));
  const registry = await startRegistry(packages);
  const cwd = await npmProject(registry, {
    'package.json': { dependencies: Object.fromEntries(Object.keys(packages).map((name) => [name, '1.0.0'])) },
    'main.js': names.map((name) => `require('${name}').keep();\n`).join(''),
    ...Object.fromEntries(
      scenes.flatMap(({ name, files }) =>
        Object.entries(files).map(([file, text]) => [`${name}/${file}`, text.replaceAll('KIT', name)]),
      ),
    ),
  });
  const { verdicts } = await check({ cwd, selections: names });
  const labelled = (verdict, index) => `${verdict}: ${scenes[index].text}`;
  expect(verdicts.map(({ verdict }) => verdict).map(labelled)).toEqual(
    scenes.map(({ verdict }) => verdict).map(labelled),
  );
});

test("a loader's new major is not clear where the source takes values from its files", async () => {
  const loader = (code) => ({ files: { 'index.js': `module.exports = (text) => ${code};` } });
  const names = ['css-loader', 'svg-loader'];
  const releases = { '1.0.0': loader("'export default ' + text"), '2.0.0': loader("'export const ' + text") };
  const registry = await startRegistry(Object.fromEntries([...names, 'webpack'].map((name) => [name, releases])));
  const cwd = await npmProject(registry, {
    'package.json': { devDependencies: Object.fromEntries([...names, 'webpack'].map((name) => [name, '1.0.0'])) },
    'webpack.config.js': "module.exports = { module: { rules: [{ use: 'css-loader' }, { use: 'svg-loader' }] } };",
    'app.js': "import styles from './app.module.scss';\nimport './logo.svg';\nconsole.log(styles);\n",
  });
  const { verdicts } = await check({ cwd, selections: names });
  expect(verdicts.map(({ verdict }) => verdict)).toEqual(['review', 'clear']);
});
