import { expect, test } from 'vitest';
import { declaring, lines, usesIn } from './uses-in.ts';

test("a config loads what its tool's short names stand for, and never the library of that name", async () => {
  const names =
    'eslint react eslint-plugin-react @ts/eslint-plugin @ts/parser eslint-config-house typescript eslint-import-resolver-typescript lodash @babel/core @babel/preset-env babel-plugin-lodash next jest jsdom jest-environment-jsdom ts-jest preact';
  expect(
    await usesIn(names, {
      'package.json': {
        jest: {
          testEnvironment: 'jsdom',
          transform: { ts: ['ts-jest', { compiler: 'none' }] },
          moduleNameMapper: { react: 'preact/compat' },
          transformIgnorePatterns: ['node_modules/lodash'],
        },
      },
      '.babelrc': `{ // lodash\n"presets": [["@babel/env", { "a": "react" }], "next/babel", "react"],\n"plugins": ["lodash"] }`,
      '.eslintrc.yml': lines(
        'extends: [house/strict, "plugin:@ts/all"]',
        'parser: "@ts/parser"',
        'plugins: [react, lodash]',
        'settings: { react: { version: detect }, import/resolver: { typescript: {} } }',
        'rules:',
        '  react/one: error',
        '  react/two: error',
        '  no-restricted-imports: [error, lodash, { import: react }]',
      ),
    }),
  ).toEqual([
    '@babel/core config .babelrc:1 own',
    '@babel/preset-env config .babelrc:2 @babel/env',
    'next config .babelrc:2 next/babel',
    'babel-plugin-lodash config .babelrc:3 lodash',
    'eslint config .eslintrc.yml:1 own',
    'eslint-config-house config .eslintrc.yml:1 house/strict',
    '@ts/eslint-plugin config .eslintrc.yml:1 plugin:@ts/all',
    '@ts/parser config .eslintrc.yml:2 @ts/parser',
    'eslint-plugin-react config .eslintrc.yml:3 react',
    'eslint-import-resolver-typescript config .eslintrc.yml:4 typescript:',
    'eslint-plugin-react config .eslintrc.yml:6 react/one:',
    'jest config package.json:2 own',
    'jest-environment-jsdom config package.json:3 jsdom',
    'ts-jest config package.json:6 ts-jest',
    'preact config package.json:13 preact/compat',
  ]);
});

test('a config that is code is read without its imports, and without the lists that load nothing', async () => {
  const names =
    'webpack webpack-dev-server css-loader html-plugin react config buffer postcss autoprefixer tailwindcss core-js';
  expect(
    await usesIn(names, {
      'postcss.config.cjs': 'const plugins = { tailwindcss: {} };\nmodule.exports = { plugins };',
      'tailwind.config.ts': 'export default {};',
      'webpack.config.js': lines(
        "const Html = require('html-plugin'); // css-loader",
        'module.exports = {',
        "  entry: ['core-js/stable', path.resolve('config')],",
        "  externals: ['react'],",
        "  resolve: { alias: { react: './x' }, fallback: { b: require.resolve('buffer/') } },",
        "  module: { rules: [{ include: 'node_modules/react', use: ['css-loader?modules'] }] },",
        "  postcssOptions: { plugins: ['autoprefixer'] },",
        "  optimization: { splitChunks: { cacheGroups: { react: { name: 'react' } } } },",
        "  devServer: { mode: env === 'react' },",
        "  chunks(id) { const big = ['node_modules/react']; return big.includes(id); },",
        '};',
      ),
    }),
  ).toEqual([
    'postcss config postcss.config.cjs:1 own',
    'tailwindcss config postcss.config.cjs:1 tailwindcss:',
    'tailwindcss config tailwind.config.ts:1 own',
    'webpack config webpack.config.js:1 own',
    'core-js config webpack.config.js:3 core-js/stable',
    'buffer config webpack.config.js:5 buffer/',
    'css-loader config webpack.config.js:6 css-loader',
    'autoprefixer config webpack.config.js:7 autoprefixer',
    'webpack-dev-server config webpack.config.js:9 devServer:',
  ]);
});

test('a file is the config of a tool, and not of a library that shares its name', async () => {
  const commands = new Map([
    ['redis', []],
    ['cloud', []],
    ['cloud-tools', ['cloud']],
  ]);
  expect(
    await usesIn(
      'typescript react @types/node @base/tsconfig redis cloud cloud-tools pre-check prettier knip',
      {
        '.precheckrc': '{}',
        '.prettierrc.json5': "{ parser: 'typescript', importOrder: ['react'] }",
        '.swcrc': { jsc: { parser: { syntax: 'typescript' } } },
        'cloud.json': '{}',
        'knip.json': { ignoreDependencies: ['react'], entry: ['react'] },
        'redis.config.js': 'export default {};',
        'renovate.json': { extends: ['react'], packageRules: [{ matchPackageNames: ['@base/tsconfig'] }] },
        'src/pre-check.config.ts': "export default { plugins: ['react'] };",
        'tools/base.json': '{ "extends": "@base/tsconfig/strict" }',
        'tsconfig.json': '{ "extends": "./tools/base",\n"compilerOptions": { "jsx": "react", "types": ["node"], } }',
        'examples/old/package.json': declaring('typescript'),
        'examples/old/tsconfig.json': '{}',
      },
      { commands },
    ),
  ).toEqual([
    'pre-check config .precheckrc:1 own',
    'prettier config .prettierrc.json5:1 own',
    'cloud-tools config cloud.json:1 own',
    'knip config knip.json:1 own',
    'typescript config tools/base.json:1 own',
    '@base/tsconfig config tools/base.json:1 @base/tsconfig/strict',
    'typescript config tsconfig.json:1 own',
    '@types/node config tsconfig.json:2 node',
  ]);
});

test('configs are found through scripts and in a shared workspace, and a broken one may load what it names', async () => {
  expect(
    await usesIn('jest ts-jest eslint-config-house fmt-plugin-x', {
      'package.json': { workspaces: ['rules'], scripts: { e2e: 'jest --config test/e2e.json' } },
      '.fmtrc.json': '{ "plugins": ["x"',
      'rules/package.json': { name: '@shop/eslint-config' },
      'rules/web.js': "module.exports = { extends: ['house'] };",
      'test/e2e.json': '{ "preset": "ts-jest" }',
    }),
  ).toEqual([
    'fmt-plugin-x config .fmtrc.json:1 x',
    'jest script package.json:6 jest',
    'eslint-config-house config rules/web.js:1 house',
    'jest config test/e2e.json:1 own',
    'ts-jest config test/e2e.json:1 ts-jest',
  ]);
});

test("the project's code reaches packages by path and by command", async () => {
  expect(
    await usesIn('charts icons gen debug', {
      'server.js': lines(
        "app.use(serve(join(root, 'node_modules', 'charts', 'dist'))); // node_modules/debug",
        "const font = require.resolve('icons/font.woff');",
        "require('child_process').execSync(`npx gen ${name}`, { env: { A: 'debug' } });",
        "if (id.includes('node_modules/debug')) log('see node_modules/debug');",
      ),
    }),
  ).toEqual([
    'charts config server.js:1 node_modules',
    'icons config server.js:2 icons/font.woff',
    'gen script server.js:3 gen',
  ]);
});
