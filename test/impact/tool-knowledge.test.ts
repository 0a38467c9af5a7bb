import { expect, test } from 'vitest';
import { check } from '../../src/index.ts';
import { npmProject } from '../support/project.ts';
import { startRegistry } from '../support/registry.ts';
import { found, lines } from './checking.ts';
import { asSaved, code, moved, schemaOf, tool } from './moving.ts';

test('what a config computes, or takes from another file, is held against the schema', async () => {
  const release = (out) =>
    tool('kit', "require('./schema.json');", { 'schema.json': schemaOf({ out: JSON.parse(schemaOf(out)) }) });
  const any = { type: 'string' };
  const { findings } = await moved(
    {
      kit: [release({ base: any, root: any, kept: any, mode: any }), release({ kept: any, mode: { enum: ['slow'] } })],
    },
    {
      'shared.js': asSaved('exports.out = (name) => ({', "  kept: 'a',", '  base: name,', '});'),
      'kit.config.js': asSaved(
        "const { out } = require('./shared');",
        'module.exports = () => ({ out: {',
        "  ...out('x'),",
        "  ...Object.fromEntries([['root', '.']]),",
        "  mode: ['fa', 'st'].join(''),",
        '} });',
      ),
    },
  );
  expect(findings).toEqual([
    'breaking out.base shared.js:3',
    'breaking out.mode kit.config.js:5',
    'breaking out.root kit.config.js:4',
  ]);
});

test('a compatible release is clear where its code keeps every word of a config and a command, and only there', async () => {
  const READS = "use(config.depth, config.mode === 'fast', 'watch');";
  const pair = (name: string, now: string) => [tool(name, READS), tool(name, `${now} // new`)];
  const { verdicts } = await moved(
    {
      same: pair('same', READS),
      value: pair('value', READS.replace('fast', 'slow')),
      over: pair('over', `${READS} warn('depth is no longer read');`),
      unseen: pair('unseen', READS),
      flag: pair('flag', READS.replace('config.depth', '0')),
      runner: pair('runner', READS.replace('watch', 'serve')),
    },
    {
      'package.json': { scripts: { a: 'same watch --depth 1', b: 'runner watch', c: 'flag --depth 1' } },
      'same.config.js': "module.exports = { depth: Number(process.env.D), mode: 'fast', '*.js': ['mine'] };",
      '.valuerc': { mode: 'fast' },
      '.overrc': { depth: 1 },
      'unseen.config.js': "module.exports = { depth: 1, ...require('./more.json') };",
      'more.json': {},
    },
    '1.1.0',
  );
  expect(verdicts).toEqual({
    same: 'clear',
    flag: 'review',
    value: 'review',
    over: 'review',
    unseen: 'review',
    runner: 'review',
  });
});

test('rules that a shared config turns on, and defaults that a config leaves alone, are leads', async () => {
  const shared = (rules) =>
    code("module.exports = { extends: ['./base'].map(require.resolve), rules: { muted: 'off' } };", {
      'base.js': `module.exports = { rules: ${JSON.stringify(rules)} };`,
    });
  const plugin = (rules) => code(`exports.configs = { all: [{ rules: ${JSON.stringify(rules)} }], none: [] };`);
  const defaults = (value: string) =>
    tool('kit', '', { 'defaults.js': `module.exports = {\n  timers: '${value}',\n  runner: '${value}',\n};` });
  const { report, verdicts } = await moved(
    {
      'eslint-config-house': [shared({ old: 2 }), shared({ old: 2, fresh: ['error', {}], mine: 2, muted: 2, idle: 0 })],
      'eslint-config-calm': [shared({ old: 2, gone: 2 }), shared({ old: 2 })],
      'eslint-plugin-flat': [plugin({ 'flat/a': 'off' }), plugin({ 'flat/a': 'error' })],
      kit: [defaults('old'), defaults('new')],
    },
    {
      '.eslintrc.json': { extends: ['house', 'calm'], rules: { mine: 0 } },
      'eslint.config.js': "const { configs } = require('eslint-plugin-flat');\nmodule.exports = [...configs.all];",
      '.kitrc': { runner: 'old' },
    },
  );
  expect(verdicts['eslint-config-calm']).toBe('clear');
  expect(report.findings.map(({ level, brief }) => `${level} ${brief}`).sort()).toEqual([
    'possible `configs.all` turns on flat/a',
    'possible `eslint-config-house` turns on fresh',
    'possible changes the default of `timers` from old to new',
  ]);
});

test("a package's own validation refuses an option, and its wrapper hands on a `new`", async () => {
  const validator = code(
    "module.exports = (schema, value) => { if (!compile(schema)(value)) throw new Error('no'); };",
  );
  const validating = (properties) =>
    code(
      "module.exports = class { constructor(options) { require('schema-check')(require('./o.json'), options); } };",
      { 'o.json': schemaOf(properties) },
      { dependencies: { 'schema-check': '1' } },
    );
  const bundler = (keys: string[]) =>
    code(
      lines(
        'function flagsOf(name, options) {',
        `  const known = ${JSON.stringify(keys)};`,
        '  for (const key in options) if (!known.includes(key)) throw new Error(`Invalid option ${key}`);',
        '}',
        "exports.build = (options) => service.ready.then(flagsOf.bind(null, 'build', options));",
        'exports.watch = () => {};',
      ),
    );
  const spy = (construct: string) =>
    code(`exports.fn = (f) => function (...args) { return new.target ? ${construct} : f(...args); };`);
  const { findings } = await moved(
    {
      'schema-check': [validator],
      copier: [validating({ from: {}, to: {} }), validating({ to: {} })],
      bundler: [bundler(['entry', 'minify', 'watch']), bundler(['entry', 'minify'])],
      spy: [spy('f.apply(this, args)'), spy('Reflect.construct(f, args, new.target)')],
    },
    {
      'a.js': lines(
        "const [Copier, { build }, { fn }] = [require('copier'), require('bundler'), require('spy')];",
        "new Copier({ to: 'a', from: 'b' });",
        "new Copier([{ to: 'a' }]);",
        "build({ entry: 'a', minify: true, watch: false });",
        "build({ entry: 'a', minify: true, other: false });",
        'exports.mocks = { Store: fn(() => ({})),',
        '  Button: fn(() => null),',
        '  Queue: fn(function () {}) };',
      ),
      'b.js': 'module.exports = ({ Store, Queue }) => [new Store(), new Queue()];',
      'c.js': lines("require('./b');", "mock('./store', () => ({ Store: require('spy').fn(() => ({})) }));"),
    },
  );
  expect(findings).toEqual([
    'breaking from a.js:2',
    'breaking new c.js:2',
    'breaking watch a.js:4',
    'possible new a.js:6',
  ]);
});

test("a compiler's new major is asked about the project's syntax, and about the files that its plugins load", async () => {
  const plugin = (text: string, files = {}) => [code(text, files, { peerDependencies: { tailwindcss: '*' } })];
  const { findings } = await moved(
    {
      svelte: [
        code("known('slot-scope', 'local', 'once', 'on', 'keep');"),
        code("known('once', 'on', '.keep has been removed'); const rules = { table: { only: ['tbody'] } };", {
          'CHANGELOG.md': lines('## 2.0.0', '### Breaking changes', '- `<slot>` is no longer rendered'),
        }),
      ],
      tailwindcss: [
        code('', { 'base.css': '@tailwind base;', 'all.css': '@tailwind utilities;', 'inner.js': '' }),
        code('', { 'all.css': '@tailwind utilities;' }),
      ],
      'plugin-deep': plugin("require('./a');", { 'a.js': "require('tailwindcss/inner');" }),
      'plugin-late': plugin('require(name);', { 'a.js': "require('tailwindcss/inner');" }),
      'plugin-wary': plugin("try { require('tailwindcss/inner'); } catch {}"),
    },
    {
      'A.svelte': asSaved(
        '<table><tbody><tr /></tbody></table>',
        '<table>{#if a}<tr />{/if}</table>',
        '<p on:click|once={go} data-x="1" />',
        '<p on:click|local={go} />',
        '<p slot-scope="a" on:click.keep={go} />',
        '<slot />',
      ),
      'a.css': asSaved('@tailwind utilities;', '@tailwind base;'),
      'a.js': lines("require('plugin-deep');", "require('plugin-late');", "require('plugin-wary');"),
    },
  );
  expect(findings).toEqual([
    'breaking plugin-deep a.js:1',
    'possible .keep A.svelte:5',
    'possible <slot> A.svelte:6',
    'possible <table><tr> A.svelte:2',
    'possible @tailwind base a.css:2',
    'possible local A.svelte:4',
    'possible plugin-late a.js:2',
    'possible slot-scope A.svelte:5',
  ]);
});

test('a patch of a compiler settles the files that it compiles, unless it loses a word of theirs', async () => {
  const { verdicts } = await moved(
    { sass: [code('// old'), code('// new')], svelte: [code("known('local');"), code('known();')] },
    { 'a.scss': 'a { b: c }', 'A.svelte': '<p on:click|local={go} />' },
    '1.0.1',
  );
  expect(verdicts).toEqual({ sass: 'clear', svelte: 'review' });
});

test('a member that an instance still has, and fills where that was not followed, is not gone', async () => {
  const OLD = 'module.exports = class { get parser() { return { parse() {} }; } get gone() { return {}; } };';
  const NEW =
    'module.exports = class { #parser; get parser() { return this.#parser; } set parser(one) { this.#parser = one; } };';
  const { findings } = await moved(
    { kit: [code(OLD), code(NEW)] },
    { 'a.js': lines("const kit = new (require('kit'))();", 'kit.parser.parse();', 'kit.gone.size;') },
  );
  expect(findings).toEqual(['breaking gone a.js:3']);
});

test("a schema's pattern refuses a value once, and a test's comment loads an environment", async () => {
  const validator = code(
    "module.exports = (schema, value) => { if (!compile(schema)(value)) throw new Error('no'); };",
  );
  const bundler = (form) => ({
    ...tool('kit', "exports.run = (config) => require('schema-check')(require('./schema.json'), config);", {
      'schema.json': schemaOf({ maps: form, more: form }),
    }),
    dependencies: { 'schema-check': '1' },
  });
  // Written whole, it would be read by the runner of this file.
  const pragma = ['@jest', 'environment dom'].join('-');
  const registry = await startRegistry({
    'schema-check': { '1.0.0': validator },
    kit: { '1.0.0': bundler({ type: 'string' }), '2.0.0': bundler({ type: 'string', pattern: '^source-map$' }) },
    jest: { '1.0.0': code('', {}, { dependencies: { 'jest-environment-dom': '1' } }), '2.0.0': code('') },
    'jest-environment-dom': { '1.0.0': code('') },
  });
  const cwd = await npmProject(registry, {
    'package.json': { dependencies: { kit: '1.0.0', jest: '1.0.0' } },
    'kit.config.js': lines('module.exports = {', "  maps: 'sourcemap',", "  more: 'source-map',", '};'),
    'build.js': "require('kit').run(require('./kit.config.js'));",
    'a.test.js': asSaved('/**', ` * ${pragma}`, ' */'),
    'b.test.js': `const text = '${pragma}';`,
  });
  expect(found(await check({ cwd, selections: ['kit', 'jest'] })).sort()).toEqual([
    'breaking jest-environment-dom a.test.js:2',
    'breaking maps kit.config.js:2',
  ]);
});
