import { realpathSync } from 'node:fs';
import { expect, test } from 'vitest';
import { BundlerAliases } from '../../src/modules/bundler-aliases.ts';
import { Disk } from '../../src/modules/file-tree.ts';
import { ModuleGraph } from '../../src/modules/module-graph.ts';
import { found, lines, upgradeOf } from '../impact/checking.ts';
import { makeProject } from '../support/project.ts';

function leadOf(file, text, specifier) {
  const root = realpathSync(makeProject({ 'package.json': {}, 'src/lib/a.js': '', [file]: text }));
  const tree = new Disk();
  const aliases = new BundlerAliases(tree, root);
  const graph = new ModuleGraph(tree, { aliasesOf: (one) => [aliases.around(one) ?? {}], configsOf: () => [] });
  const { files, requests } = graph.leadOf(`${root}/src/main.ts`, specifier);
  return [...files.map((one) => one.slice(root.length + 1)), ...requests.map((one) => one.specifier)].join();
}

test.each([
  ['vite.config.ts', "export default f({ resolve: { alias: { '@': path.resolve(__dirname, './src') } } } as X)"],
  ['vite.config.js', "export default { alias: { '@': fileURLToPath(new URL('./src', import.meta.url)) } }"],
  ['vite.config.js', "\uFEFFconst alias = [{ find: /^@\\//,\r\n replacement: '/src/' }]; export default { alias }"],
  ['vitest.config.mts', "const r = (p: string) => resolve(import.meta.dirname, p); f({ alias: { '@/': r('src') } })"],
  [
    'build/webpack.base.conf.js',
    "function r(d) { return path.join(__dirname, '..', d) } f({ alias: { '@': r('src') } })",
  ],
  ['next.config.js', "f({ webpack(c) { c.resolve.alias['@'] = `${__dirname}/src`; } })"],
  ['vue.config.js', "f((c) => c.resolve.alias.set('x', 'y').set('@', path.resolve('src')))"],
  ['rollup.config.mjs', "export default { plugins: [alias({ entries: [{ find: '@', replacement: './src' }] })] }"],
  ['jest.config.js', "module.exports = { moduleNameMapper: { '\\\\.css$': 'x', '^@/(.*)$': '<rootDir>/src/$1' } }"],
  ['package.json', { jest: { rootDir: 'src', moduleNameMapper: { '@/(.*)': '<rootDir>/$1' } } }],
  ['.babelrc', '// ours\n{ "plugins": [["module-resolver", { "alias": { "@": "./src" } }]] }'],
  ['svelte.config.js', "export default { kit: { alias: { '@/*': 'src/*' } } }"],
])('%s: %s', (file, text) => {
  expect(leadOf(file, text, '@/lib/a')).toBe('src/lib/a.js');
});

test("SvelteKit's own alias, one for a package, and one for an exact name", () => {
  expect(leadOf('svelte.config.js', 'export default { kit: {} }', '$lib/a')).toBe('src/lib/a.js');
  const config = "module.exports = { resolve: { alias: { old: 'fresh/compat', exact$: 'fresh' } } }";
  const leads = ['old/x', 'exact', 'exact/x'].map((one) => leadOf('webpack.config.js', config, one));
  expect(leads).toEqual(['fresh/compat/x', 'fresh', 'exact/x']);
});

test.each([
  'const a = { ...a, ...a }; f({ alias: a })',
  'const r = (p) => r(p + p) + r(p); f({ alias: { x: r("a") } })',
  'f({ alias: { x: process.env.X, __proto__: "y", [z]: "y" } })',
  'f({ alias: { x: ',
])('%s gives no alias', (text) => {
  expect(leadOf('vite.config.js', text, 'x')).toBe('x');
});

test('a mock does not hide a package that the project declares', () => {
  const jest = { moduleNameMapper: { '^kit$': '<rootDir>/src/lib/a.js' } };
  expect(leadOf('package.json', { jest }, 'kit')).toBe('src/lib/a.js');
  expect(leadOf('package.json', { jest, dependencies: { kit: '1' } }, 'kit')).toBe('kit');
});

test('a use behind an alias is found and checked', async () => {
  const { run } = await upgradeOf(
    { files: { 'index.js': 'exports.a = exports.b = () => {};' } },
    { files: { 'index.js': 'exports.c = () => {};' } },
    {
      'vite.config.js': "export default { resolve: { alias: { '@': '/src', tools: 'kit' } } };",
      'src/kit.js': "export * as kit from 'kit';",
      'src/a.js': lines("import { kit } from '@/kit';", 'kit.a();'),
      'src/b.js': lines("import * as tools from 'tools';", 'tools.b();'),
    },
  );
  expect(found(await run())).toEqual(['breaking a src/a.js:2', 'breaking b src/b.js:2']);
});
