import { expect, test } from 'vitest';
import { found, lines, upgradeOf } from './checking.ts';

test('a change of behaviour is found by rehearsing the call in both versions', async () => {
  const common = [
    'function kit(value) { if (!(this instanceof kit)) return new kit(value); this.steps = [value]; }',
    'kit.size = function (list) { return list.length; };',
    'var chain = (name) => { kit.prototype[name] = function () { this.steps.push(name, arguments); return this; }; };',
    "['size', 'unique'].forEach(chain);",
    'module.exports = kit;',
  ];
  const before = lines(
    ...common,
    'kit.unique = function (list, key) {};',
    'kit.omit = function (object, ...rest) { for (var key in object) rest[0](object[key]); return {}; };',
    'kit.rest = function (list) { return list.length ? Array.from(list).slice(1) : []; };',
    'kit.upper = function (text) { return String(text).toUpperCase(); };',
    'kit.repeat = function (test, step) { if (test()) step(); };',
    'kit.later = function (work) { work(); };',
    'kit.delay = function (value, ms) {};',
    'kit.promisify = function (fn, receiver) {};',
  );
  const after = lines(
    ...common,
    'kit.unique = function (list) {};',
    'kit.omit = function (object, ...keys) { return {}; };',
    "kit.rest = function (fn) { if (typeof fn !== 'function') throw new TypeError('Expected a function'); };",
    "kit.upper = function (text) { if (typeof text !== 'string') throw new TypeError('text'); return text.toUpperCase(); };",
    'kit.repeat = function (test, step) { test((error, truth) => truth && step()); };',
    'kit.later = function (work) { setImmediate(work); };',
    'kit.delay = function (ms, value) {};',
    'kit.promisify = function (fn, options) {};',
  );
  const app = lines(
    "var kit = require('kit');",
    'module.exports = function (data) {',
    '  use(kit.omit(data, function (value) {}));',
    "  use(kit.omit(data, 'name'), kit.upper(data), kit.size(data));",
    '  use(kit.rest(data));',
    '  kit.repeat(function () {}, function () {});',
    '  kit.later(function () {});',
    "  kit(data).size().unique('id');",
    '  kit.delay(data, 20);',
    '  kit.promisify(data.read, data);',
    '};',
  );
  const { run } = await upgradeOf({ files: { 'index.js': before } }, { files: { 'index.js': after } }, { 'a.js': app });
  const report = await run();
  expect(found(report)).toEqual([
    'possible omit a.js:3',
    'possible rest a.js:5',
    'possible repeat a.js:6',
    'possible unique a.js:8',
    'possible delay a.js:9',
    'possible promisify a.js:10',
  ]);
  expect(report.findings[0].proof).toBe(
    "Given [{a: 2}, {a: 1}], a function, today's code calls argument 2, and the new version's never does.",
  );
});

test("methods behind a broken import, or on an unknown value, are looked up on the new version's class", async () => {
  const stream = (names) =>
    lines(
      'function Stream() {}',
      `'${names}'.split(' ').forEach((name) => { Stream.prototype[name] = function () { return new Stream(); }; });`,
      'exports.Stream = Stream;',
      'exports.map = exports.switchMap = exports.each = function (list, visit) { visit(list[0]); };',
    );
  const { run } = await upgradeOf(
    {
      files: {
        'index.js': `${stream('pipe lift subscribe map filter switchMap')} exports.select = () => {}; exports.title = '';`,
        'Stream.js': "module.exports = require('.');",
      },
    },
    { files: { 'index.js': stream('pipe lift subscribe') } },
    {
      'a.js': lines(
        "var Stream = require('kit/Stream').Stream, kit = require('kit');",
        'new Stream()',
        '  .map(String)',
        '  .subscribe(String);',
        'exports.epic = (actions) => actions',
        '  .filter(Boolean)',
        '  .switchMap(String);',
        'exports.names = (list) => list.filter(Boolean).map(String);',
        'exports.query = { select() {} };',
        'exports.all = (queries) => kit.each(queries, (query) => query.select(query.page.title));',
        "exports.page = (view) => kit.each({ title: 'a' }, view::render);",
      ),
    },
  );
  expect(found(await run())).toEqual([
    'breaking kit/Stream a.js:1',
    'breaking map a.js:3',
    'possible filter a.js:6',
    'possible switchMap a.js:7',
  ]);
});

test("Node's rule for named imports from CommonJS holds, and code for browsers is not judged as Node runs it", async () => {
  const { run } = await upgradeOf(
    { files: { 'index.js': 'exports.a = exports.b = exports.mount = exports.frame = () => {};', 'web.js': '' } },
    {
      exports: { '.': './index.js', './web.js': { browser: './web.js' } },
      files: {
        'index.js': lines(
          "Object.assign(exports, { a() {} }, require('./mount'));",
          "__exportStar(require('./b'), exports);",
          'function __exportStar(from, to) { Object.assign(to, from); }',
        ),
        'b.js': 'exports.b = () => {};',
        'mount.js': lines(
          "exports.mount = () => { if (process.versions.node) throw new Error('Only for browsers'); };",
          "exports.frame = (mode) => { if (mode) throw new Error('Gone, as browser support was poor'); };",
        ),
        'web.js': '',
      },
    },
    {
      'a.mjs': lines(
        "import { a } from 'kit';",
        "import kit, { b } from 'kit';",
        "import 'kit/web.js';",
        'kit.mount();',
        'kit.frame(1);',
      ),
    },
  );
  expect(found(await run())).toEqual(['breaking a a.mjs:1', 'breaking frame a.mjs:5', 'possible kit/web.js a.mjs:3']);
});

test('where one version is only partly followed, a lost method and a call that now fails are leads', async () => {
  const methods = (...names) => names.map((name) => `${name}() {}`).join(', ');
  const kit = (made, id) => ({
    files: {
      'index.js': lines(
        `exports.make = () => { const made = { ${made} }; made[outside] = 1; return made; };`,
        `exports.few = () => { const made = { ${made.slice(0, 22)} }; made[outside] = 1; return made; };`,
        'exports.other = { drop() {} };',
        `exports.Id = ${id};`,
      ),
    },
  });
  const { run } = await upgradeOf(
    kit(methods('drop', 'aaaa', 'b', 'c', 'd', 'e'), 'outside()'),
    kit(methods('keep', 'aaaa', 'b', 'c', 'd', 'e'), 'class Id {}'),
    { 'a.js': lines("const kit = require('kit');", 'kit.make().drop();', 'kit.few().drop();', 'kit.Id(1);') },
  );
  const report = await run();
  expect(found(report)).toEqual(['possible drop a.js:2', 'possible Id a.js:4']);
  expect(report.findings[1].proof).toBe(
    "Today's code could not be followed. In the new version's code, kit.Id is a class.",
  );
});

test('a call that throws for a caller that may never get there is a lead', async () => {
  const kit = (check) => ({ files: { 'index.js': `exports.use = (mode) => { ${check} };` } });
  const { run } = await upgradeOf(kit('mode;'), kit("if (mode === 'old') throw new Error('Gone');"), {
    'a.js': lines(
      "const kit = require('kit');",
      'const use = (mode) => { if (isKnown(mode)) kit.use(mode); };',
      "use('new');",
      "use('old');",
    ),
  });
  const report = await run();
  expect(found(report)).toEqual(['possible use a.js:2']);
  expect(report.findings[0].summary).toBe('With kit 2.0.0, this call of `kit.use` can throw');
});
