import { expect, test } from 'vitest';
import { found, upgradeOf } from './checking.ts';
import { code } from './moving.ts';
import { both, esm, js, nowUndefined, strict, ts, typed } from './release-pairs.ts';

/** Name, the two releases of `kit`, and the project. */
const BREAKS = [
  [
    'a folder is no longer accepted, and is worked out at run time',
    both(
      (test) => code(`exports.read = (from) => { if (${test}) throw new Error('Give a function'); };`),
      'false',
      "typeof from === 'string'",
    ),
    { 'main.js': "exports.load = (file) => require('kit').read(require('path').dirname(file));" },
  ],
  [
    'a list takes the place of a string that is built at run time',
    both((step) => code(`exports.allow = (names) => names.${step}(String);`), 'split', 'map'),
    { 'main.js': "exports.allow = (name) => { require('kit').allow(`${name} OR MIT`); };" },
  ],
  [
    'undefined takes the place of null',
    nowUndefined,
    ts("import { find } from 'kit';\nconst found = find('a');\nexport const isMissing = found === null;"),
  ],
  [
    'null takes the place of undefined',
    nowUndefined.toReversed(),
    ts("import * as kit from 'kit';\nexport const has = (key: string) => undefined !== kit.find(key);"),
  ],
  [
    'an async result goes from an array to a page',
    both((r) => code(`exports.list = async () => (${r});`), '[1, 2]', '{ items: [1, 2] }'),
    { 'main.js': "require('kit').list().then(async (rows) => { for (const row of rows) console.log(row); });" },
  ],
  [
    'an awaited tuple becomes an object',
    both((r) => esm(`export async function query(sql) { return ${r}; }`), '[[sql], 2]', '{ rows: [sql], count: 2 }'),
    { 'main.mjs': "import { query } from 'kit';\nconst [rows] = await query('a');\nconsole.log(rows);" },
  ],
  [
    'an optional prop is dropped, and is given in a spread',
    both(
      (key) =>
        typed(
          'exports.Box = (props) => Object.values(props).join();',
          `export function Box(props: { title: string; ${key}?: boolean }): null;`,
        ),
      'compact',
      'dense',
    ),
    {
      'tsconfig.json': { compilerOptions: { jsx: 'preserve', module: 'nodenext', strict: false, types: [] } },
      'main.tsx':
        "import { Box } from 'kit';\nconst shared = { title: 'a', compact: true };\nexport const box = <Box {...shared} />;",
    },
  ],
  [
    'a prop is no longer read, and is given in a spread without types',
    both((key) => code(`exports.Box = (props) => props.title + props.${key};`), 'compact', 'dense'),
    {
      'main.jsx':
        "import { Box } from 'kit';\nconst shared = { title: 'a', compact: true };\nexport const box = <Box {...shared} />;",
    },
  ],
  [
    'an option is dropped, and is given in a variable',
    both(
      (key) =>
        typed(
          `exports.open = (options) => options.path + options.${key};`,
          'export function open(options: object): string;',
        ),
      'readonly',
      'frozen',
    ),
    ts("import { open } from 'kit';\nconst options = { path: 'a', readonly: true };\nopen(options);"),
  ],
  ...[
    'const options = { path: "a", retry: { times: 1, limit: 2 } };\nnew Client(options);',
    'const shared = () => ({ retry: { times: 1, limit: 2 } });\nnew Client({ path: "a", ...shared() });',
    'const more = { path: "a", retry: { times: 1, limit: 2 } };\nexport const use = (client: Client) => client.with(more);',
    'export const options = { path: "a", retry: { times: 1, limit: 2 } } as Parameters<Client["with"]>[0];',
    'new Client({ path: "a" }).later(() => ({ path: "a", retry: { times: 1, limit: 2 } }));',
    'const settings = { kit: { path: "a", retry: { times: 1, limit: 2 } } };\nnew Client({ path: "a" }).with(settings.kit);',
  ].map((use) => [
    `only the types drop a nested option: ${use}`,
    both(
      (key) =>
        typed(
          'exports.Client = class { constructor(options) { this.options = options; } with(options) { return this; } later(make) {} };',
          `interface Options { path: string; retry?: { times: number; ${key}?: number } }
          export class Client { constructor(options: Options); with(options: Options): Client; later(make: () => Options): void }`,
        ),
      'limit',
      'most',
    ),
    ts(`import { Client } from 'kit';\n${use}`),
  ]),
  [
    'a generator becomes async',
    both((a) => code(`exports.walk = ${a} function* () { yield 1; };`), '', 'async'),
    { 'main.js': "for (const one of require('kit').walk()) console.log(one);" },
  ],
  [
    'a class is no longer iterable',
    both(
      (m) =>
        code(`exports.Bag = class { constructor() { this.all = [1]; } values() { return this.all.values(); } ${m} };`),
      '[Symbol.iterator]() { return this.values(); }',
      '',
    ),
    { 'main.js': "const { Bag } = require('kit');\nconsole.log([...new Bag()]);" },
  ],
  [
    'an event payload renames a field',
    both(
      (k) =>
        code(
          `const { EventEmitter } = require('events'); exports.Job = class extends EventEmitter { start() { this.emit('progress', { ${k}: 5 }); } };`,
        ),
      'percent',
      'ratio',
    ),
    {
      'main.js':
        "const { Job } = require('kit');\nconst job = new Job();\njob.on('progress', (event) => console.log(event.percent.toFixed(1)));\njob.start();",
    },
  ],
  [
    'an event payload renames a short field',
    both(
      (k) =>
        code(
          `const { EventEmitter } = require('events'); exports.Job = class extends EventEmitter { start() { setTimeout(() => this.emit('done', { ${k}: 'a' })); } };`,
        ),
      'url',
      'href',
    ),
    {
      'main.js':
        "const { Job } = require('kit');\nconst job = new Job();\njob.on('done', ({ url }) => console.log(url.trim()));\njob.start();",
    },
  ],
  [
    'an event is renamed',
    both(
      (k) =>
        code(
          `const { EventEmitter } = require('events'); exports.Job = class extends EventEmitter { start() { this.emit('${k}', 1); } };`,
        ),
      'finished',
      'completed',
    ),
    {
      'main.js':
        "const { Job } = require('kit');\nconst job = new Job();\njob.on('finished', (n) => console.log(n));\njob.start();",
    },
  ],
  [
    'a callback gains a first parameter for errors',
    both((a) => code(`exports.load = (name, done) => { setTimeout(() => done(${a}{ title: name })); };`), '', 'null, '),
    { 'main.js': "require('kit').load('a', (page) => console.log(page.title));" },
  ],
  [
    'a function becomes async, and its result is only tested',
    both((a) => code(`exports.verify = ${a} (token) => token === 'secret';`), '', 'async'),
    {
      'main.js':
        "const { verify } = require('kit');\nif (verify(process.argv[2])) console.log('in'); else console.log('out');",
    },
  ],
  [
    'a getter becomes a method',
    both(
      (g) =>
        code(`exports.Queue = class { constructor() { this.all = []; } ${g} size() { return this.all.length; } };`),
      'get',
      '',
    ),
    { 'main.js': "const { Queue } = require('kit');\nconsole.log(new Queue().size + 1);" },
  ],
  [
    'a constant is lost from a frozen table, and stays in another',
    both(
      (k) => code(`exports.Level = Object.freeze({ INFO: 1, ${k}: 2 }); exports.Colour = { WARN: 'yellow' };`),
      'WARN',
      'WARNING',
    ),
    { 'main.js': "const { Level } = require('kit');\nconsole.log({ level: Level.WARN });" },
  ],
  [
    'a field of a result moves under another',
    both(
      (r) => code(`exports.get = async (url) => (${r});`),
      '{ status: 200, body: url }',
      '{ meta: { status: 200 }, body: url }',
    ),
    { 'main.mjs': "import kit from 'kit';\nconst { status } = await kit.get('a');\nconsole.log(status);" },
  ],
  [
    'a thrown error renames a field',
    both(
      (k) =>
        code(
          `class HttpError extends Error { constructor(n) { super('http'); this.${k} = { code: n }; } } exports.get = async (url) => { if (!url.startsWith('h')) throw new HttpError(404); return url; };`,
        ),
      'response',
      'reply',
    ),
    {
      'main.js':
        "const { get } = require('kit');\nasync function main(url) { try { await get(url); } catch (error) { console.log(error.response.code); } }\nmain(String(process.argv[2]));",
    },
  ],
  [
    'a client kept in a Map loses a method',
    both((k) => code(`exports.connect = () => ({ ${k}() { return 1; } });`), 'quit', 'close'),
    {
      'pool.js':
        "const { connect } = require('kit');\nconst all = new Map();\nexports.open = (name) => { all.set(name, connect()); };\nexports.shut = () => { for (const one of all.values()) console.log(one.quit()); };",
      'main.js': "const pool = require('./pool');\npool.open(process.argv[2]);\npool.shut();",
    },
  ],
  [
    'a string result becomes an object, and is passed to Node',
    both((r) => code(`exports.render = (text) => (${r});`), "'<p>' + text", "{ html: '<p>' + text }"),
    { 'main.js': "const { render } = require('kit');\nprocess.stdout.write(render(process.argv[2]));" },
  ],
  [
    'a subscription is an object, no longer a function',
    both(
      (r) => code(`const all = new Set(); exports.subscribe = (f) => { all.add(f); return ${r}; };`),
      '() => all.delete(f)',
      '{ unsubscribe: () => all.delete(f) }',
    ),
    { 'main.js': "const stop = require('kit').subscribe(() => {});\nprocess.on('exit', stop);" },
  ],
  [
    'a spread barrel loses an export',
    both((k) => code(`exports.${k} = () => 1; exports.kept = () => 2;`), 'pluck', 'pick'),
    {
      'utils.js': "module.exports = { ...require('kit'), own() {} };",
      'main.js': "console.log(require('./utils').pluck());",
    },
  ],
  [
    'a typed result becomes a promise, in JavaScript',
    [
      typed('exports.hash = (t) => String(t);', 'export function hash(t: string): string;'),
      typed('exports.hash = async (t) => String(t);', 'export function hash(t: string): Promise<string>;'),
    ],
    {
      'main.js': "const { hash } = require('kit');\nconsole.log(JSON.stringify({ password: hash(process.argv[0]) }));",
    },
  ],
  [
    'a typed result becomes a promise, in a template',
    [
      typed('exports.hash = (t) => String(t);', 'export function hash(t: string): string;'),
      typed('exports.hash = async (t) => String(t);', 'export function hash(t: string): Promise<string>;'),
    ],
    {
      ...strict,
      'main.mts':
        "import { hash } from 'kit';\nexport const key = (t: string) => `key:${hash(t)}`;\nconsole.log(key('a'));",
    },
  ],
  [
    'an overridden optional hook is renamed, in TypeScript',
    both(
      (k) =>
        typed(
          `exports.Base = class { run() { this.${k}(); } ${k}() {} };`,
          `export class Base { run(): void; protected ${k}(): void }`,
        ),
      'onStart',
      'onInit',
    ),
    {
      ...strict,
      'main.mts':
        "import { Base } from 'kit';\nclass Mine extends Base { protected onStart() { console.log('started'); } }\nnew Mine().run();",
    },
  ],
  [
    'a workspace spreads the package into its barrel',
    both((k) => code(`exports.${k} = () => 1;`), 'pluck', 'pick'),
    {
      'package.json': { name: 'app', workspaces: ['lib', 'web'], dependencies: {} },
      'lib/package.json': { name: 'lib', version: '1.0.0', dependencies: { kit: '1.0.0' } },
      'lib/index.js': "module.exports = { ...require('kit') };",
      'web/package.json': { name: 'web', version: '1.0.0', dependencies: { lib: '1.0.0' } },
      'web/a.js': "require('lib').pluck();",
    },
  ],
  [
    'an assigned barrel loses an export',
    both((k) => code(`exports.${k} = () => 1;`), 'pluck', 'pick'),
    { 'utils.js': "Object.assign(exports, require('kit'));", 'main.js': "console.log(require('./utils').pluck());" },
  ],
  [
    'a typed function becomes async, and is negated',
    [
      typed('exports.verify = (t) => t === "secret";', 'export function verify(t: string): boolean;'),
      typed('exports.verify = async (t) => t === "secret";', 'export function verify(t: string): Promise<boolean>;'),
    ],
    {
      ...strict,
      'main.mts':
        "import { verify } from 'kit';\nfunction guard(t: string) { if (!verify(t)) return 'out'; return 'in'; }\nconsole.log(guard('a'));",
    },
  ],
  [
    'a constant goes from a number to an object, in a template',
    both(
      ([v, t]) => typed(`exports.PORT = ${v};`, `export const PORT: ${t};`),
      ['80', 'number'],
      ['{ http: 80 }', '{ http: number }'],
    ),
    ts("import { PORT } from 'kit';\nconsole.log(`http://a:${PORT}`);"),
  ],
  [
    'an untyped constant goes from a string to an object',
    both((v) => code(`exports.BASE = ${v};`), "'/api'", "{ path: '/api' }"),
    js("import { BASE } from 'kit';\nconsole.log(BASE + '/users');"),
  ],
  [
    'a default parameter is gone',
    both((d) => code(`exports.slug = (text, options${d}) => text + options.end;`), " = { end: '' }", ''),
    js("import { slug } from 'kit';\nconsole.log(process.argv.map((one) => slug(one)));"),
  ],
  [
    'a side-effect import no longer sets its global',
    [code('globalThis.kitFetch = () => 1;'), code('exports.install = () => { globalThis.kitFetch = () => 1; };')],
    js("import 'kit';\nconsole.log(kitFetch());"),
  ],
  [
    'a side-effect subpath no longer patches a prototype',
    both(
      (t) => code('', { 'auto.js': t }),
      'Array.prototype.last = function () { return this[0]; };',
      'exports.last = (a) => a[0];',
    ),
    js("import 'kit/auto.js';\nconsole.log([1].last());"),
  ],
  [
    'a mocked method is lost',
    both((k) => code(`exports.api = { ${k}() {} };`), 'quit', 'close'),
    { 'a.test.mjs': "import { mock } from 'node:test';\nimport { api } from 'kit';\nmock.method(api, 'quit');" },
  ],
  [
    'a typed result becomes a Map, and its keys are listed',
    both(
      ([v, t]) => typed(`exports.all = () => (${v});`, `export function all(): ${t};`),
      ['{ a: 1 }', 'Record<string, number>'],
      ["new Map([['a', 1]])", 'Map<string, number>'],
    ),
    ts("import { all } from 'kit';\nconsole.log(Object.keys(all()));"),
  ],
];

/** Changes that make no difference to this use. */
test.each(BREAKS)('not clear: %s', async (_, [before, after], files) => {
  const { verdicts } = await (await upgradeOf(before, after, files)).run();
  expect(verdicts[0].verdict).toMatch(/^(?:review|breaks)$/);
});

test.each(BREAKS)('clear where nothing changed: %s', async (_, [before], files) => {
  const { verdicts } = await (await upgradeOf(before, before, files)).run();
  expect(verdicts[0].verdict).toBe('clear');
});

test.each([
  ['breaking', '\n'],
  ['possible', ''],
])('a constructor that calls itself with new is followed to its methods: %s', async (level, lineEnd) => {
  const [before, after] = both(
    (name) =>
      code(`function Tint(value) {
        if (value instanceof Tint) return value;
        if (!(this instanceof Tint)) return new Tint(value);
      }
      Tint.prototype = {${lineEnd} ${name}: function () { return '#fff'; } };
      module.exports = Tint;`),
    'hexString',
    'hex',
  );
  const files = { 'main.js': "const Tint = require('kit');\nexports.hex = (value) => Tint(value).hexString();" };
  expect(found(await (await upgradeOf(before, after, files)).run())).toEqual([`${level} hexString main.js:2`]);
});
