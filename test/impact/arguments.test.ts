import { expect, test } from 'vitest';
import { found, lines, upgradeOf } from './checking.ts';

const untyped = (...code) => ({ files: { 'index.js': lines(...code) } });
const dependencies = (...names) => ({
  dependencies: Object.fromEntries(['kit', ...names].map((name) => [name, '1.0.0'])),
});

test('an argument that is kept, and later asked for a method that it lacks', async () => {
  const storage = (put, more = '') =>
    untyped(
      'class Storage {',
      '  constructor(options) { this.client = options.client; }',
      `  save(file) { if (file) this.client.${put}(file); }`,
      `  ${more}`,
      '}',
      'exports.storage = (options) => new Storage(options);',
      `exports.logger = (sink) => (line) => sink.${put}(line);`,
      `exports.either = (sink) => (line) => ${put === 'send' ? 'sink.send ? sink.send(line) : ' : ''}sink.upload(line);`,
    );
  const cloud = {
    files: {
      'index.js': 'module.exports = load();',
      'index.d.ts': 'export class Old { upload(): void } export class Both { upload(): void; send(): void }',
    },
  };
  const { run } = await upgradeOf(
    storage('upload'),
    storage('send', 'flush() { this.client.flush(); }'),
    {
      'package.json': dependencies('cloud', 'plain'),
      'app.js': lines(
        "const kit = require('kit'), cloud = require('cloud');",
        'kit.storage({ client: new cloud.Old() });',
        'kit.storage({ client: new cloud.Both() });',
        'kit.storage({ client: { upload() {} } });',
        'kit.storage({ client: { upload() {}, send() {} } });',
        'kit.logger(new cloud.Old());',
        'kit.either(new cloud.Old());',
        'kit.either({ upload() {} });',
        "kit.storage({ client: require('plain').make() });",
      ),
    },
    { cloud: { '1.0.0': cloud }, plain: { '1.0.0': untyped('module.exports = load();') } },
  );
  const report = await run();
  expect(found(report)).toEqual([
    'breaking send app.js:2 app.js:4',
    'breaking send app.js:6',
    'possible send app.js:9',
  ]);
  expect(report.findings[0]).toMatchObject({
    kind: 'argument-unfit',
    summary: 'With kit 2.0.0, `kit.storage` calls `send` on `client`',
    proof: "Today's code calls upload on it. The new version's calls send (kit/index.js:3), which Old does not have.",
  });
});

test('a callback that needs an argument which the code no longer passes, at once or later', async () => {
  const hooks = (next) =>
    untyped(
      `exports.each = (list, visit) => { for (const item of list) visit(item${next}); };`,
      'exports.Hooks = class { all = []; add(hook) { this.all.push(hook); }',
      `  run(context) { for (const hook of this.all) hook(context${next}); } };`,
      `exports.guard = (options) => async (request) => { await options.check(request${next}); };`,
      `exports.read = (done) => { if (Math.random()) return done(new Error('no')); ${next ? 'done(null, {});' : 'later().then(() => done(null, {}));'} };`,
    );
  const { run } = await upgradeOf(hooks(', () => {}'), hooks(''), {
    'app.js': lines(
      "const kit = require('kit');",
      'kit.each([1], (item, next) => next());',
      'new kit.Hooks().add(function (context, next) {',
      '  save(context).then(() => next());',
      '});',
      'kit.guard({ check: (request, done) => done(null) });',
      'kit.each([1], (item, next) => { if (next) next(); });',
      'kit.each([1], (item, next = () => {}) => next());',
      'kit.each([1], (item, unused) => item);',
      'kit.read((error, result) => result.text);',
    ),
  });
  const report = await run();
  expect(found(report).filter((one) => one.startsWith('breaking'))).toEqual([
    'breaking next app.js:2',
    'breaking next app.js:3 app.js:4',
    'breaking done app.js:6',
  ]);
  expect(report.findings[0].summary).toBe('With kit 2.0.0, `kit.each` no longer passes `next` to its callback');
});

test("in JavaScript, a package's types tell of such an argument, unless its code still passes it", async () => {
  const release = (pre, post) => ({
    files: {
      'index.js': 'exports.pre = load(); exports.post = load(); exports.now = (hook) => { hook(1, () => {}); };',
      'index.d.ts': lines(
        `export function pre(hook: (${pre}) => void): void;`,
        `export function post(hook: (${post}) => void): void;`,
        `export function now(hook: (${post}) => void): void;`,
      ),
    },
  });
  const { run } = await upgradeOf(
    release('next: () => void', 'id: number, next: () => void'),
    release('options: { safe: boolean }', 'id: number'),
    {
      'app.js': lines(
        "const kit = require('kit');",
        'kit.pre(function (next) {',
        '  next();',
        '});',
        'kit.post((id, next) =>',
        '  next());',
        'kit.post((id, next) => next && next());',
        'kit.now((id, next) => next());',
      ),
    },
  );
  expect(found(await run()).filter((one) => one.startsWith('breaking'))).toEqual([
    'breaking next app.js:2 app.js:3',
    'breaking next app.js:5 app.js:6',
  ]);
});

test('a class that became a plain object breaks where the code that gets it needs a function', async () => {
  const host = untyped(
    'const used = [];',
    'exports.use = (plugin) => { if (!used.includes(plugin)) { used.push(plugin); new plugin(); } };',
    "exports.check = (plugin) => { if (typeof plugin !== 'function') throw new TypeError('Not a class'); };",
    'exports.pool = (options) => ({ open() { return new options.Driver(); } });',
    'exports.unwrap = (plugin) => new (plugin.default || plugin)();',
  );
  const { run } = await upgradeOf(
    untyped('module.exports = class Kit {};', 'module.exports.Part = class {};'),
    untyped('module.exports = { default: class Kit {}, Part: {} };'),
    {
      'package.json': dependencies('host'),
      'app.js': lines(
        "const Kit = require('kit'), host = require('host');",
        'host.use(Kit);',
        'host.check(Kit);',
        'host.pool({ Driver: Kit });',
        'host.use(Kit.Part);',
        'host.unwrap(Kit);',
        'exports.give = (other) => other(Kit.Part);',
      ),
    },
    { host: { '1.0.0': host } },
  );
  expect(found(await run())).toEqual([
    'breaking Kit app.js:2 app.js:3 app.js:4',
    'breaking Kit.Part app.js:5',
    'possible Kit app.js:6',
  ]);
});

test('every key and attribute that is gone is reported, and not only the first', async () => {
  const release = (old) => ({
    files: {
      'index.js': 'module.exports = load();',
      'index.d.ts': lines(
        `interface Options { kept?: 1; ${old ? "a?: 1; b?: 1; 'c-d'?: 1;" : ''} inner?: { kept?: 1; ${old ? 'e?: 1; f?: 1' : ''} } }`,
        'export function one(options: Options | string): void;',
        'export function two(list: string[], options?: Options): void;',
        `export function two(table: object, options?: Options ${old ? '' : '& { b?: 1 }'}): void;`,
        `export function open(options: { size: ${old ? 'number; a?: 1' : 'string; [key: string]: unknown'} }): void;`,
        'export function View(props: Options): null;',
      ),
    },
  });
  const { run } = await upgradeOf(release(true), release(false), {
    'tsconfig.json': {
      compilerOptions: { strict: true, jsx: 'preserve', module: 'esnext', moduleResolution: 'bundler' },
    },
    'a.tsx': lines(
      "import { View, one, open, two } from 'kit';",
      'one({ a: 1,',
      '  kept: 1,',
      '  b: 1,',
      "  'c-d': 1 });",
      '<View a={1}',
      '  b={1}',
      '  c-d={1} kept={1}',
      '  inner={{ e: 1,',
      '    f: 1 }} />;',
      'open({ size: 1,',
      '  a: 1 });',
      "two([], { 'c-d': 1,",
      '  b: 1,',
      '  a: 1 });',
    ),
  });
  const { findings, coverage } = await run();
  expect(coverage.skipped).toEqual([]);
  const broken = findings.flatMap(({ level, sites }) => (level === 'breaking' ? sites.map(({ line }) => line) : []));
  expect([...new Set(broken)].sort((a, b) => a - b)).toEqual([2, 4, 5, 6, 7, 9, 10, 11, 13, 15]);
});

test('a key that the types keep as deprecated, and that the code no longer reads, is a lead at any depth', async () => {
  const release = (read, tag) => ({
    files: {
      'index.js': `exports.draw = (options) => [options.names.kept, options.names.aged, ${read}];`,
      'index.d.ts': lines(
        'export function draw(options: { data?: object; names: { kept?: string;',
        tag,
        'aged?: string;',
        tag,
        'dead?: string } }): void;',
      ),
    },
  });
  const { run } = await upgradeOf(release('options.names.dead', ''), release('', '/** @deprecated Use `kept`. */'), {
    'a.ts': lines(
      "import { draw } from 'kit';",
      "draw({ names: { kept: 'a', aged: 'b',",
      "  dead: 'c' },",
      '  data: { dead: 1 } });',
    ),
  });
  expect(found(await run()).filter((one) => !one.startsWith('deprecated'))).toEqual(['possible dead a.ts:3']);
});

test('what loses its type under an unknown key belongs to that key', async () => {
  const release = (keys) => ({
    files: {
      'index.js': 'module.exports = load();',
      'index.d.ts': `export function draw(parts: { kept?: 1; ${keys} }): void;`,
    },
  });
  const { run } = await upgradeOf(release('left(n: number): void; right(n: number): void'), release(''), {
    'tsconfig.json': { compilerOptions: { strict: true } },
    'a.ts': lines("import { draw } from 'kit';", 'draw({ left: (n) => n,', '  right: (n) => n });'),
  });
  expect(found(await run())).toEqual(['breaking left a.ts:2', 'breaking right a.ts:3']);
});

test('a call that no overload takes for a lost key belongs to that key', async () => {
  const release = (keys) => ({
    files: {
      'index.js': 'module.exports = load();',
      'index.d.ts': lines(
        `export function pick(from: string[], options: { kept?: 1; ${keys} }): void;`,
        `export function pick(from: Set<string>, options: { kept?: 1; ${keys} }): void;`,
      ),
    },
  });
  const { run } = await upgradeOf(release('hint?: string'), release(''), {
    'tsconfig.json': { compilerOptions: { strict: true } },
    'a.ts': lines("import { pick } from 'kit';", "pick(['a'], {", "  hint: 'a' });"),
  });
  expect(found(await run())).toEqual(['breaking hint a.ts:2 a.ts:3']);
});

test('a call of a lost default export is the same finding as its import', async () => {
  const release = (word) => ({
    main: 'index.js',
    module: 'index.mjs',
    exports: { types: './index.d.ts', import: './index.mjs', require: './index.js' },
    files: {
      'index.js': 'exports.cut = () => {};',
      'index.mjs': `export ${word} function cut() {}`,
      'index.d.ts': `export ${word} function cut(): void;`,
    },
  });
  const { run } = await upgradeOf(release('default'), release(''), {
    'tsconfig.json': { compilerOptions: { module: 'esnext', moduleResolution: 'bundler' } },
    'a.ts': lines("import cut from 'kit';", 'cut();'),
  });
  expect(found(await run())).toEqual(['breaking default a.ts:1 a.ts:2']);
});

test('types that refuse a call say more than the warning that it has lost', async () => {
  const release = (warning, overload) => ({
    files: {
      'index.js': `exports.go = function (url, code) { ${warning} return url; };`,
      'index.d.ts': `${overload}export function go(url: string, code?: number): void;`,
    },
  });
  const { run } = await upgradeOf(
    release(
      "if (typeof url === 'number') console.warn('The code now comes last');",
      'export function go(code: number, url: string): void;\n',
    ),
    release('', ''),
    { 'a.js': lines("const kit = require('kit');", "kit.go(301, '/new');") },
  );
  expect((await run()).findings.filter(({ impacted }) => impacted)).toMatchObject([{ kind: 'type-changed' }]);
});
