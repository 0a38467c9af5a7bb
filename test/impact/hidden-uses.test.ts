import { expect, test } from 'vitest';
import { found, lines, upgradeOf } from './checking.ts';
import { asSaved, code, moved, schemaOf, tool } from './moving.ts';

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

test('a module is followed through Promise.all and into a spy, and a global of it is a gap', async () => {
  const releases = [code('exports.old = () => {};'), code('exports.fresh = () => {};')];
  const { findings, verdicts } = await moved(
    {
      awaited: releases,
      spied: releases,
      shared: releases.map(({ files }) => code(`${files['index.js']} exports.a = 1;`)),
    },
    {
      'a.mjs': lines("const [kit] = await Promise.all([import('awaited')]);", 'kit.old();'),
      'b.js': lines("const kit = require('spied');", "jest.spyOn(kit, 'old');"),
      'c.js': lines("globalThis.Kit = require('shared');", "require('shared').a;"),
    },
  );
  expect(findings).toEqual(['breaking old a.mjs:2', 'breaking old b.js:2']);
  expect(verdicts.shared).toBe('review');
});

test('Jest cannot load a package that has become an ES module, unless it compiles or mocks it', async () => {
  const releases = [code('exports.go = () => {};'), code('export const go = () => {};', {}, { type: 'module' })];
  const names = ['plain', 'compiled', 'mocked', 'untested'];
  const using = names.map((name) => [
    `${name}-user.js`,
    lines(`import { go } from '${name}';`, 'export default go();'),
  ]);
  const { findings, verdicts } = await moved(
    { jest: [tool('jest', '')], ...Object.fromEntries(names.map((name) => [name, releases])) },
    {
      ...Object.fromEntries(using),
      'jest.config.js': asSaved('module.exports = {', "  transformIgnorePatterns: ['node_modules/(?!compiled)'] };"),
      'a.test.js': asSaved(
        ...names.slice(0, 3).map((name) => `import './${name}-user';`),
        "jest.mock('mocked', () => ({}));",
      ),
    },
  );
  expect(findings).toEqual([
    'breaking plain plain-user.js:1',
    'possible mocked jest.config.js:2 mocked-user.js:1',
    'possible plain jest.config.js:2',
  ]);
  expect(verdicts).toMatchObject({ compiled: 'clear', untested: 'clear' });
});

test("a formatter's major is for review, and so is a lent method that now wants a callback", async () => {
  const option = (value) =>
    tool('prettier', `exports.options = { commas: { type: "choice", default: ${value}, }, tabs: 1 };`);
  const lending = (body) => code(`const req = { a() {}, b() {}, leave(done) { ${body} } };\nexports.use = () => req;`);
  const { findings, verdicts } = await moved(
    {
      prettier: [option('[{ since: "0.1", value: "none" }, { since: "1.0", value: "some" }]'), option('"all"')],
      stylelint: [tool('stylelint', ''), tool('stylelint', 'judge();')],
      door: [lending(''), lending("if (typeof done != 'function') throw new Error('It needs a callback');")],
    },
    {
      'package.json': { scripts: { lint: 'stylelint' } },
      '.prettierrc': '{ "tabs": 1 }',
      'a.js': lines(
        "require('door').use();",
        'exports.a = (req) => req.leave();',
        'exports.b = (req, go) => req.leave(go);',
      ),
      'b.js': lines('exports.c = (req) => req?.leave();', 'exports.d = (room) => room.leave();'),
    },
  );
  expect(findings).toEqual(['possible commas .prettierrc:1', 'possible leave a.js:2 b.js:1']);
  expect(verdicts.stylelint).toBe('review');
});

test('changes that no error shows are leads: a new promise, lost globs, and the defaults of a runner with no config', async () => {
  const typed = (result) =>
    code('exports.click = exports.wait = () => go();', {
      'index.d.ts': `export function click(): ${result}; export function wait(): Promise<void>;`,
    });
  const runner = (place) => tool('jest', '', { 'defaults.js': `module.exports = {\n  environment: '${place}',\n};` });
  const { findings } = await moved(
    {
      user: [typed('void'), typed('Promise<void>')],
      eye: [code('exports.watch = (glob) => {};'), code('exports.watch = (path) => {};')],
      jest: [runner('page'), runner('node')],
    },
    {
      'package.json': { scripts: { test: 'jest' } },
      'a.mjs': lines("import { click, wait } from 'user';", 'click();', 'await click();', 'wait();'),
      'b.js': lines("require('eye').watch(['src/**/*.js']);", "require('eye').watch('src');"),
    },
  );
  expect(findings.map((one) => one.replace(/package.json:\d+/, 'script'))).toEqual([
    'possible click a.mjs:2',
    'possible environment script',
    'possible watch b.js:1',
  ]);
});

test("a transformer, the project's own or a package, is held against what its runner takes back", async () => {
  const runner = (version) => ({ ...tool('jest', ''), dependencies: { '@jest/transform': version } });
  const taking = (result) => code('', { 'index.d.ts': `export interface SyncTransformer { process(): ${result} }` });
  const { findings } = await moved(
    {
      jest: [runner('1.0.0'), runner('2.0.0')],
      '@jest/transform': [taking('string | { code: string }'), taking('{ code: string }')],
      raw: [code('exports.process = (text) => `exports.a = ${text}`;')],
    },
    {
      'jest.config.js': "module.exports = { transform: { css: '<rootDir>/css.js', png: './png', txt: 'raw' } };",
      'css.js': asSaved('module.exports = {', '  process: (text) => `exports.a = ${text}`,', '};'),
      'png.js': "exports.process = () => ({ code: '' });",
    },
  );
  expect(findings).toEqual(['breaking process() css.js:2 jest.config.js:1']);
});

test.each([
  ["jest.mock('kit/gone', () => ({}));", 'breaks'],
  ["const real = jest.requireActual('kit/gone');", 'breaks'],
  ["jest.mock('kit/kept');", 'clear'],
  ["jest.mock('kit/gone', () => ({}), { virtual: true });", 'clear'],
  ["/*\njest.mock('kit/gone');\n*/", 'clear'],
  ["// jest.mock('kit/gone');", 'clear'],
])('a test that mocks a file of the package: %s', async (mock, verdict) => {
  const files = { 'index.js': 'exports.a = () => 1;', 'kept.js': '' };
  const { run } = await upgradeOf(
    { files: { ...files, 'gone.js': '' } },
    { files },
    { 'a.js': "require('kit').a();", 'a.test.js': mock },
  );
  expect((await run()).verdicts[0].verdict).toBe(verdict);
});

test.each([
  ['a.js', "require('host').prototype.$kit = require('kit');", 'review'],
  ['a.js', "require('host')().locals.kit = require('kit');", 'review'],
  ['a.js', "function Own() {}\nOwn.prototype.kit = require('kit');", 'clear'],
  [
    'webpack.config.js',
    "module.exports = { plugins: [new (require('webpack').ProvidePlugin)({ kit: 'kit' })] };",
    'review',
  ],
])('a module that %s gives to every file or template is a gap: %s', async (file, text, verdict) => {
  const kit = code('exports.a = () => 1;');
  const files = {
    'package.json': { dependencies: { kit: '1.0.0', host: '1.0.0', webpack: '1.0.0' } },
    'b.js': "require('kit').a();",
    [file]: text,
  };
  const { run } = await upgradeOf(kit, code('exports.a = () => 2 - 1;'), files, {
    host: { '1.0.0': {} },
    webpack: { '1.0.0': {} },
  });
  expect((await run()).verdicts[0].verdict).toBe(verdict);
});

test.each([
  ["require('host').provide('tools', require('kit'));", "require('host').inject('tools').old();", true],
  ["const tools = require('kit');\nObject.assign(globalThis, { tools });", 'tools.old();', true],
  ["Object.defineProperty(window, 'tools', { value: require('kit') });", 'tools?.old();', true],
  [
    "import tools from 'kit';\nexport const parts = { tools };",
    'export const run = (parts) => parts.tools.old();',
    true,
  ],
  ["require('host').provide('tools', require('kit'));", 'tools.kept(); others.old();', false],
  [
    "require('host').provide('tools', require('kit'));",
    "const tools = require('host');\ntools.old(); // this.tools.old",
    false,
  ],
  ["module.exports = require('kit');", 'exports.old = () => {};\nexports.old();', false],
])('a module that is given away by %s is looked for under that name', async (giving, using, isLost) => {
  const files = { 'package.json': { dependencies: { kit: '1.0.0', host: '1.0.0' } }, 'a.js': giving, 'b.js': using };
  const releases = [code('exports.old = exports.kept = () => {};'), code('exports.kept = () => {};')];
  const { run } = await upgradeOf(...releases, files, { host: { '1.0.0': {} } });
  expect(found(await run())).toEqual(isLost ? ['possible old b.js:1'] : []);
});

test.each([
  ['src/page.js', 'review'],
  ['scripts/release.js', 'clear'],
])('a new major of a tool that builds the project, and that %s imports, is %s', async (file, verdict) => {
  const release = (result) => ({
    bin: { kit: 'cli.js' },
    files: {
      'index.js': `exports.a = () => ${result};`,
      'cli.js': "if (process.argv[2] === 'build') require('./index.js').a();",
    },
  });
  const files = { 'package.json': { scripts: { build: 'kit build' } }, [file]: "require('kit').a();" };
  const { run } = await upgradeOf(release('1'), release('2 - 1'), files);
  expect((await run()).verdicts[0].verdict).toBe(verdict);
});

test.each([
  ['rollup', '2.0.0', 'review'],
  ['rollup', '1.1.0', 'clear'],
  ['tidy', '2.0.0', 'clear'],
])('a script runs %s, whose move to %s is %s', async (name, to, verdict) => {
  const release = (text) => ({ bin: { [name]: 'cli.js' }, files: { 'cli.js': `console.log('${text}');` } });
  const manifest = { devDependencies: { [name]: '1.0.0' }, scripts: { build: name } };
  const versions = { '1.0.0': release('old'), [to]: release('new') };
  const { run } = await upgradeOf({}, {}, { 'package.json': manifest }, { [name]: versions });
  expect((await run({ selections: [`${name}@${to}`] })).verdicts[0].verdict).toBe(verdict);
});

test('a pattern is a lead where a package now only expands it when asked to', async () => {
  const release = (test) => ({
    files: {
      'index.js': `const glob = (path) => [path];\nexports.remove = (path, options = {}) => { if (${test}) glob(path); };`,
    },
  });
  const source = lines(
    "const { remove } = require('kit');",
    "remove('logs/*.txt');",
    "remove(require('path').join(process.argv[2], 'old*'));",
    "remove('logs/*.txt', { glob: true });",
    "remove('logs');",
  );
  const { run } = await upgradeOf(release('!options.literal'), release('options.glob'), { 'a.js': source });
  expect(found(await run())).toEqual(['possible remove a.js:2 a.js:3']);
});
