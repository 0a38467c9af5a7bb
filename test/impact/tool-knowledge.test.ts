import { expect, test } from 'vitest';
import { check } from '../../src/index.ts';
import { npmProject } from '../support/project.ts';
import { startRegistry } from '../support/registry.ts';
import { found, lines } from './checking.ts';

const code = (text: string, files = {}, more = {}) => ({ files: { 'index.js': text, ...files }, ...more });
const tool = (name: string, text: string, files = {}) =>
  code(`exports.places = ['.${name}rc', '${name}.config'];\n${text}`, files, { bin: { [name]: 'index.js' } });

/** Moves each package that has two releases from its first to its second, all in one check. */
async function moved(packages, files, to = '2.0.0') {
  const entries = Object.entries<object[]>(packages);
  const releases = entries.map(([name, [old, fresh]]) => [name, { '1.0.0': old, ...(fresh && { [to]: fresh }) }]);
  const registry = await startRegistry(Object.fromEntries(releases));
  const dependencies = Object.fromEntries(entries.map(([name]) => [name, '1.0.0']));
  const cwd = await npmProject(registry, { ...files, 'package.json': { dependencies, ...files['package.json'] } });
  const selections = entries.flatMap(([name, { length }]) => (length > 1 ? `${name}@${to}` : []));
  const report = await check({ cwd, selections });
  const verdicts = Object.fromEntries(report.verdicts.map(({ name, verdict }) => [name, verdict]));
  return { verdicts, findings: found(report).sort(), report };
}

const asSaved = (...text: string[]) => `\uFEFF${text.join('\r\n')}`;
const schemaOf = (properties) => JSON.stringify({ type: 'object', additionalProperties: false, properties });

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
    },
  );
  expect(findings).toEqual(['breaking from a.js:2', 'breaking watch a.js:4', 'possible new a.js:6']);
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

test("a loader's options are held against its schema, wherever the config writes them", async () => {
  const any = { type: 'string' };
  const checking = (properties) => code("require('./options.json');", { 'options.json': schemaOf(properties) });
  const { findings, verdicts } = await moved(
    {
      webpack: [tool('webpack', '')],
      'a-loader': [checking({ name: any, kept: any }), checking({ kept: any })],
      'b-loader': [code(''), checking({ kept: any })],
      'c-loader': [code(''), checking({ kept: any })],
    },
    {
      'webpack.config.js': asSaved(
        'const loaders = (name) => [',
        "  { loader: 'a-loader', options: { name, kept: 'a' } },",
        "  { loader: require.resolve('b-loader'), options: { paths: ['a'] } },",
        "  { loader: 'c-loader', options: { kept: 'a' } },",
        '];',
        "module.exports = { module: { rules: [{ use: loaders('a') }] } };",
      ),
    },
  );
  expect(findings).toEqual(['breaking name webpack.config.js:2', 'breaking paths webpack.config.js:3']);
  expect(verdicts['c-loader']).toBe('clear');
});

test("a runner's globals, and the rules in a linter's comments, are uses with no import", async () => {
  const matchers = (...names) =>
    code(names.map((name) => `exports.${name} = () => {};`).join('\n'), {
      'index.d.ts': lines(
        `interface Matchers { not: Matchers; ${names.map((name) => `${name}(): void;`).join(' ')} }`,
        'export declare const expect: (value: unknown) => Matchers;',
      ),
    });
  const runner = (version) => ({ ...tool('jest', ''), dependencies: { '@jest/globals': version } });
  const rules = (...names) => code('', Object.fromEntries(names.map((name) => [`rules/${name}.js`, ''])));
  const { findings } = await moved(
    {
      jest: [runner('1.0.0'), runner('2.0.0')],
      '@jest/globals': [matchers('toRun', 'toGo'), matchers('toRun')],
      'eslint-plugin-kit': [rules('no-old', 'no-new'), rules('no-new')],
    },
    {
      'package.json': { scripts: { test: 'jest' } },
      'a.test.js': asSaved('expect(1).toRun();', 'expect(1).not.toGo();', 'expect(1).toBeOwn();'),
      'b.test.js': asSaved('const expect = own();', 'expect(1).toGo();'),
      'a.js': asSaved('// eslint-disable-next-line kit/no-new, other/no-old', '/* eslint-disable no-x, kit/no-old */'),
    },
  );
  expect(findings).toEqual(['breaking rules.kit/no-old a.js:2', 'breaking toGo a.test.js:2']);
});

test('a config that Node must now load, a pattern that is no longer expanded, and a major that a config names', async () => {
  const help = (text) => `exports.help = '--glob  --no-glob ${text}';`;
  const { findings, verdicts } = await moved(
    {
      kit: [tool('kit', ''), tool('kit', "exports.hint = 'Node tried to load your config as CommonJS';")],
      wipe: [tool('wipe', help('')), tool('wipe', help('take paths as they are (default)'))],
      cover: [tool('cover', 'options.reporter;'), tool('cover', 'settings.reporter;')],
      'core-js': [code(''), code('// 2')],
    },
    {
      'package.json': { scripts: { a: 'wipe "*.tgz"' } },
      'kit.config.js': asSaved('// a', "import data from './package.json';", 'export default {};'),
      '.coverrc': { reporter: ['text'] },
      '.babelrc': '{ "presets": [["env", { "corejs": 1 }]] }',
    },
  );
  expect(findings.map((one) => one.replace(/package.json:\d+/, 'script'))).toEqual([
    'breaking kit.config.js kit.config.js:1 kit.config.js:2',
    'possible --glob script',
    'possible corejs .babelrc:1',
  ]);
  expect(verdicts.cover).toBe('review');
});

test('code that fails with no call: arithmetic on a lost getter, a read-only parameter, a require made by hand', async () => {
  const server = (more) =>
    code(`const req = { a() {}, b() {}, c() {} };${more}\nexports.request = req; exports.on = (callback) => {};`);
  const { findings } = await moved(
    {
      ids: [code('exports.Id = class { get time() { return 1; } };'), code('exports.Id = class {};')],
      web: [server(''), server("Object.defineProperty(req, 'query', { get() {} });")],
      slow: [code(''), code('await 0; export {};', {}, { type: 'module' })],
      react: [code('', { 'jsx-runtime.js': 'type.defaultProps;' }), code('', { 'jsx-runtime.js': '' })],
    },
    {
      'a.js': lines(
        "exports.at = () => new (require('ids').Id)().time * 1000;",
        "require('web').on((req) => { req.query = {}; });",
        "require('web').on((req) => { req.user = {}; });",
      ),
      'b.mjs': lines("import { createRequire } from 'node:module';", "createRequire(import.meta.url)('slow');"),
      'c.jsx': lines('const A = () => <p />;', 'A.defaultProps = {};', 'class B {}', 'B.defaultProps = {};'),
    },
  );
  expect(findings).toEqual([
    'breaking query a.js:2',
    'breaking slow b.mjs:2',
    'breaking time a.js:1',
    'possible defaultProps c.jsx:2',
  ]);
});

test('a note on a magic string is proof where the code has lost that string', async () => {
  const note = (call) => ({
    'CHANGELOG.md': lines('## 2.0.0', '### Breaking changes', `- \`${call}\` is no longer supported`),
  });
  const testing = code("exports.go = (to) => { if (to === 'back') reset(); };");
  const { findings } = await moved(
    {
      kit: [testing, code('exports.go = (to) => {};', note("kit.go('back')"))],
      kept: [testing, code(testing.files['index.js'], note("kept.go('back')"))],
    },
    {
      'a.js': lines(
        "const kit = require('kit'), kept = require('kept');",
        "kit.go('back');",
        "kit.go('home');",
        "kept.go('back');",
      ),
    },
  );
  expect(findings).toEqual(['breaking go a.js:2', 'possible go a.js:4']);
});
