import { expect, test } from 'vitest';
import { found, upgradeOf } from './checking.ts';
import { code, moved, tool } from './moving.ts';
import { both, elsewhere, js, nowAsync, nowAsyncUntyped, nowUndefined, ts, typed } from './release-pairs.ts';

const FINE = [
  [
    'a handle that is tagged with a symbol has other insides',
    both(
      (more) => code(`exports.context = (value) => ({ tag: Symbol.for('context'), value, threads: ${more} });`),
      '0',
      '[]',
    ),
    js("import { context } from 'kit';\nexport const theme = context({ dark: true });"),
  ],
  [
    'a function now throws the value that it returned, and the project throws that anyway',
    both(
      (way) =>
        code(
          `class Stop {}\nexports.stop = (status) => { if (status > 599) throw new Error('Bad status'); ${way} new Stop(); };`,
        ),
      'return',
      'throw',
    ),
    js(
      "import { stop } from 'kit';\nexport function a() { throw stop(401); }\nexport function b(status) { throw stop(status); }",
    ),
  ],
  [
    'a function that returned nothing may now return a promise',
    both(
      (type) => typed('exports.go = () => load();', `export function go(): ${type};`),
      'void',
      'void | Promise<void>',
    ),
    ts("import { go } from 'kit';\ngo();"),
  ],
  ...[
    "const _interopRequireDefault = (one) => (one.__esModule ? one : { default: one });\nexports.kit = _interopRequireDefault(require('kit'));",
    "const kit = require('kit');\nexports.isThere = !!kit;",
  ].map((text) => [
    `a function moves to the default export, and that makes no difference to: ${text}`,
    [code('module.exports = () => 1;'), code('exports.__esModule = true;\nexports.default = () => 1;')],
    { 'main.js': text },
  ]),
  [
    'an object becomes named exports with a default, and is passed on whole',
    [
      code('module.exports = { run() {} };'),
      code('exports.__esModule = true;\nexports.run = () => {};\nexports.default = { run: exports.run };'),
    ],
    { 'main.js': "exports.tools = { kit: require('kit') };" },
  ],
  [
    'undefined takes the place of null, and the test covers both',
    nowUndefined,
    ts(
      "import { find } from 'kit';\nconst found = find('a');\nexport const both = [found == null, found === null || found === undefined, (found ?? null) === null];",
    ),
  ],
  [
    'a new promise is returned from an async function',
    nowAsync,
    ts("import { load } from 'kit';\nasync function get(t: string) { return load(t); }\nconsole.log(await get('a'));"),
  ],
  [
    'a new promise goes to Promise.all',
    nowAsyncUntyped,
    js("import { load } from 'kit';\nconsole.log(await Promise.all([load('a'), load('b')]));"),
  ],
  [
    'a new promise is awaited a line later',
    nowAsync,
    ts("import { load } from 'kit';\nconst pending = load('a');\nconsole.log(await pending);"),
  ],
  [
    'a new promise is returned from then',
    nowAsync,
    ts("import { load } from 'kit';\nPromise.resolve('a').then((t) => load(t)).then(console.log);"),
  ],
  [
    'a promise under another name becomes a plain one',
    [
      typed(
        'exports.load = async (t) => t;',
        'export interface Request<T> extends Promise<T> {} export function load(t: string): Request<string>;',
      ),
      nowAsync[1],
    ],
    ts("import { load } from 'kit';\nexport const get = (t: string): Promise<string> => load(t);"),
  ],
  [
    'an array becomes a Set, and is only iterated',
    both((r) => code(`exports.list = () => ${r};`), '[1, 2]', 'new Set([1, 2])'),
    js("import { list } from 'kit';\nfor (const one of list()) console.log(one);"),
  ],
  [
    'an array becomes a generator, and is only spread',
    [code('exports.list = () => [1];'), code('exports.list = function* () { yield 1; };')],
    js("import { list } from 'kit';\nconsole.log([...list()]);"),
  ],
  ...[
    ['<T extends object>(a: T, ...b: NoInfer<T>[]): T', 'merge(base, { b: 2 })'],
    ['<A, B extends A>(a: A, b: B): A', "merge(base.a, 'b')"],
  ].map(([signature, call]) => [
    `${signature} takes its type from the first argument, in JavaScript`,
    both(
      (type) => typed('exports.merge = (a, b) => ({ ...a, ...b });', `export function merge${type};`),
      '(a: unknown, b: string | { b?: number }): object',
      signature,
    ),
    {
      ...js(`import { merge } from 'kit';\nimport { base } from './base.mjs';\nconsole.log(${call});`),
      'base.mjs': 'export const base = { a: 1 };',
    },
  ]),
  [
    'types infer one argument from another, in JavaScript',
    both(
      (type) => typed('exports.merge = (a, b) => ({ ...a, ...b });', `export function merge${type};`),
      '(a: object, b: object): object',
      '<T>(a: T, b: NoInfer<T>): T',
    ),
    js("import { merge } from 'kit';\nconst more = { b: 2 };\nconsole.log(merge({ a: 1, b: 1 }, more));"),
  ],
  [
    'an option is dropped, and the variable only has a key of its own',
    both(
      (key) =>
        typed(
          'exports.open = (options) => options.path;',
          `export function open(options: { path: string; ${key}?: 1 }): string;`,
        ),
      'readonly',
      'frozen',
    ),
    ts("import { open } from 'kit';\nconst entry = { path: 'a', label: 'b' };\nopen(entry);"),
  ],
  [
    'a parser moves its place in a generator',
    [
      code('exports.parse = (text) => text.length;'),
      code(`class Reader {
          constructor(text) { this.text = text; this.place = 0; }
          *letters() { while (this.place < this.text.length) yield this.text[this.place++]; }
        }
        exports.parse = (text) => {
          const reader = new Reader(text);
          const letters = [...reader.letters()];
          if (reader.place < text.length) throw new Error('unexpected text at the end');
          return letters.length;
        };`),
    ],
    js("import { parse } from 'kit';\nconsole.log(parse('abc'));"),
  ],
  [
    'a generator becomes async under for await',
    both((a) => code(`exports.walk = ${a} function* () { yield 1; };`), '', 'async'),
    js("import { walk } from 'kit';\nfor await (const one of walk()) console.log(one);"),
  ],
  [
    'a result goes from null to undefined, and is only tested',
    both((v) => code(`exports.find = () => ${v};`), 'null', 'undefined'),
    js("import { find } from 'kit';\nif (!find('a')) console.log('none');"),
  ],
  [
    'a Map of clients',
    elsewhere('exports.connect = () => ({ quit() { return 1; } });'),
    js(
      "import { connect } from 'kit';\nconst all = new Map();\nexport const open = (name) => { all.set(name, connect()); };\nexport const shut = (name) => { all.get(name).quit(); for (const [k, one] of all) console.log(k.trim(), one.quit()); };\nopen(process.argv[2]);",
    ),
  ],
  [
    'a base class drops a method that only the project calls',
    both((m) => code(`exports.Base = class { run() {} ${m} };`), "describe() { return 'base'; }", ''),
    js(
      "import { Base } from 'kit';\nclass Mine extends Base { describe() { return 'mine'; } }\nconsole.log(new Mine().describe());",
    ),
  ],
  [
    'a base class drops its toJSON',
    both((m) => code(`exports.Base = class { run() {} ${m} };`), 'toJSON() { return 1; }', ''),
    js(
      "import { Base } from 'kit';\nclass Mine extends Base { toJSON() { return 2; } }\nconsole.log(JSON.stringify(new Mine()));",
    ),
  ],
];

test.each(FINE)('stays clear: %s', async (_, [before, after], files) => {
  const { verdicts } = await (await upgradeOf(before, after, files)).run();
  expect(verdicts[0].verdict).toBe('clear');
});

test('JavaScript that spreads its arguments is not held to an overload that the compiler guessed', async () => {
  const [before, after] = both(
    (first) =>
      typed(
        "exports.run = (file) => require('child_process').spawnSync(file);",
        `export interface Bound { (file: string): void }
        export const run: ${first} ((file: string) => { stdout: string });`,
      ),
    '',
    '((options?: { cwd: string }) => Bound) &',
  );
  const files = js("import * as kit from 'kit';\nconst run = (...args) => kit.run(...args);\nrun('a').stdout.trim();");
  expect(found(await (await upgradeOf(before, after, files)).run())).toEqual([]);
});

test('a word that leaves the package is no lead where it is a key of a body that the package only carries', async () => {
  const [before, after] = both(
    (more) => code(`${more} exports.on = (use) => process.on('message', (res) => { res.body ??= {}; use(res); });`),
    'exports.lex = (state) => state.tokens;',
    '',
  );
  const files = {
    'main.js': "require('kit').on((res) => console.log(res.body.tokens, res.body.on.tokens,\n  res.tokens));",
  };
  expect(found(await (await upgradeOf(before, after, files)).run())).toEqual(['possible tokens main.js:2']);
});

test("a lost member is no lead where only another package's types have it, and as optional", async () => {
  const types = "import type { View } from 'views';\nexport const Root: View & { label?: string };";
  const [before, after] = both(
    (members) =>
      typed(`exports.Root = Object.assign(() => 1, ${members});`, types, { dependencies: { views: '1.0.0' } }),
    "{ displayName: 'Root', label: 'root' }",
    '{}',
  );
  const views = { '1.0.0': typed('', 'export interface View { (): number; displayName?: string }') };
  const files = ts(
    "import { Root } from 'kit';\nexport const name = Root.displayName;\nexport const label = Root.label;",
  );
  expect(found(await (await upgradeOf(before, after, files, { views })).run())).toEqual(['possible label main.mts:3']);
});

test('a new promise is no lead in a place that takes a promise as well as a value', async () => {
  const files = ts(
    [
      "import { load } from 'kit';",
      'declare function mount(parts: (string | Promise<string>)[]): void;',
      'declare function show(part: unknown): void;',
      "mount([load('a')]);",
      "show(load('b'));",
    ].join('\n'),
  );
  expect(found(await (await upgradeOf(...nowAsync, files)).run())).toEqual(['possible load main.mts:5']);
});

test("the project's own methods are not lost where only today's package can be seen to copy them", async () => {
  const kit = (copy) =>
    code(`
      exports.Schema = class Schema { methods = {}; };
      exports.model = (schema) => { ${copy} };
      function Model() {}
      Model.prototype.save = function () {};
      exports.Model = Model;`);
  const make = 'Object.assign(Model.prototype, schema.methods); return new Model();';
  const main = [
    "const kit = require('kit');",
    'const schema = new kit.Schema();',
    'schema.methods.greet = function () { this.save(); };',
    'kit.model(schema).greet();',
  ];
  const [before, after] = [kit(make), kit("return require('vm').runInThisContext('make')(schema);")];
  const report = await (await upgradeOf(before, after, { 'main.js': main.join('\n') })).run();
  expect(found(report)).toEqual([]);
  expect(report.coverage.unchecked.map(({ line }) => line)).toEqual([3]);
});

test('a call whose result is thrown still breaks where it now refuses its arguments', async () => {
  const [before, after] = both(
    (limit) =>
      code(
        `class Stop {}\nexports.stop = (status) => { if (status < ${limit}) throw new Error('Bad status'); return new Stop(); };`,
      ),
    100,
    400,
  );
  const files = js("import { stop } from 'kit';\nexport function a() { throw stop(302); }");
  expect(found(await (await upgradeOf(before, after, files)).run())).toEqual(['breaking stop main.mjs:2']);
});

test("a framework's function is not blamed for running outside the component that calls it", async () => {
  const guard = "if (!current) throw new Error('Outside a component');";
  const svelte = both(
    (more) =>
      code(`let current; exports.enter = (one) => { current = one; };\nexports.onMount = (work) => { ${more} };`),
    '',
    guard,
  );
  const component = "<script>\nimport { onMount } from 'svelte';\nonMount(() => {});\n</script>";
  expect((await moved({ svelte }, { 'A.svelte': component })).findings).toEqual([]);
});

test("what a tool's helper returns is no lead in the tool's own config", async () => {
  const [before, after] = both(
    (result) => tool('kit', `exports.define = (config) => ${result};`),
    'config',
    '[config]',
  );
  const text = "import { define } from 'kit';\nexport default define({});";
  const files = { 'package.json': { scripts: { build: 'kit' } }, 'build.config.mjs': text, 'other.mjs': text };
  expect(found(await (await upgradeOf(before, after, files)).run())).toEqual(['possible define other.mjs:2']);
});

test('a key that only tells which tool reads a config does not load that tool with require()', async () => {
  const vitest = [tool('vitest', ''), tool('vitest', '', { 'index.js': "throw new Error('Use import');" })];
  const config = 'export default {\n  test: {},\n};';
  expect((await moved({ vite: [tool('vite', '')], vitest }, { 'vite.config.js': config })).findings).toEqual([]);
});

test.each([
  ['unknown', []],
  ['number', ['possible']],
])('in JavaScript, a value whose type becomes %s and is handed back', async (type, levels) => {
  const release = (own) => ({
    files: {
      'index.js': 'exports.print = (format) => format;',
      'index.d.ts': `export function print(format: (entry: { text: ${own} }) => string): void;`,
    },
  });
  const files = { 'a.js': "require('kit').print((entry) => entry.text);" };
  const { findings } = await (await upgradeOf(release('string'), release(type), files)).run();
  expect(findings.map(({ level }) => level)).toEqual(levels);
});
