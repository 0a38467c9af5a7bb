import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { makeProject, writeFiles } from '../support/project.ts';
import { found, lines, upgradeOf } from './checking.ts';

const untyped = (...code) => ({ files: { 'index.js': lines(...code) } });

test('exports, members, stubs and arguments of an untyped package, without running it', async () => {
  const canary = join(makeProject(), 'ran');
  const common = [
    `require('fs').writeFileSync(${JSON.stringify(canary)}, '');`,
    'var request = { header() {}, accepts() {}, is() {} };',
    'function Server(options) { this.port = options.port; }',
    "require('util').inherits(Server, require('events'));",
    "['get', 'post'].forEach(function (verb) { Server.prototype[verb] = function (path, handler) { route(path); }; });",
    'exports.create = function (options) { return new Server(options || {}); };',
  ];
  const { run } = await upgradeOf(
    untyped(
      ...common,
      'function route() {}',
      'request.param = Server.prototype.param = Server.prototype.del = function () {};',
      'exports.parse = exports.pluck = function (text, options) { return options && options.lenient; };',
      'exports.remove = function (path, done) { done(); };',
      'exports.Store = function () {};',
    ),
    untyped(
      ...common,
      "function route(path) { if (path === '*') throw new TypeError('Name the wildcard ' + path); }",
      'Server.prototype.param = function () {};',
      "exports.parse = function () { throw new Error('parse is gone'); };",
      'exports.remove = function (path) {};',
      'exports.Store = class {};',
    ),
    {
      'app.js': lines(
        "const kit = require('kit');",
        "const { pluck } = require('kit');",
        'const server = kit.create({ port: 1, lenient: true });',
        "server.on('error', () => {}).get('/fine', (req) => req.header('a'));",
        "server.get('*', () => {});",
        "server.post('/', (req) => req.param('a'));",
        "require('./routes')(server);",
        'exports.read = (text) => kit.parse(text);',
        'exports.first = (list) => pluck(list);',
        "kit.remove('path', () => {});",
        'kit.Store();',
        'exports.any = (name) => kit[name]();',
        'const own = { del() {} }; own.del();',
      ),
      'routes.js': lines('module.exports = function (app) {', "  app.del('/');", '};'),
    },
  );
  const report = await run();
  expect(found(report)).toEqual([
    'breaking pluck app.js:2 app.js:9',
    'breaking get app.js:5',
    'breaking param app.js:6',
    'breaking parse app.js:8',
    'breaking remove app.js:10',
    'breaking Store app.js:11',
    'breaking del routes.js:2',
    'possible lenient app.js:3',
  ]);
  expect(report.findings[1].proof).toContain('throws "Name the wildcard *" (kit/index.js:7)');
  expect(report.coverage.unchecked).toMatchObject([{ file: 'app.js', line: 12, reason: 'computed-access' }]);
  expect(existsSync(canary)).toBe(false);
});

test('a surface that is built another way, a throw that depends on input, and a feature test are no breaks', async () => {
  const { run } = await upgradeOf(
    untyped('exports.a = exports.b = exports.c = exports.mount = exports.old = function (x) {};'),
    {
      files: {
        'index.js': lines(
          "const parts = require('./parts');",
          'for (const key of Object.keys(parts)) Object.defineProperty(exports, key, { get: () => parts[key] });',
          "exports.c = (x) => { if (typeof x !== 'string') throw new TypeError('text only'); };",
          'while (Math.random()) {}',
          "exports.mount = () => { if (typeof window === 'undefined') throw new Error('browsers only'); };",
        ),
        'parts.js': "module.exports = { ...Object.fromEntries(['a', 'b'].map((name) => [name, (x) => {}])) };",
      },
    },
    {
      'app.js': lines(
        "const kit = require('kit');",
        'kit.a(); kit.b(); kit.mount();',
        'exports.f = (x) => kit.c(x);',
        'if (kit.old)',
        '  kit.old();',
      ),
    },
  );
  const report = await run();
  expect(found(report)).toEqual(['possible old app.js:4']);
});

test('a `try` excuses a require() inside it, and not an import that is first used there', async () => {
  const { run } = await upgradeOf(
    { files: { 'index.js': 'exports.go = () => {};' } },
    { type: 'module', exports: { import: './index.js' }, files: { 'index.js': 'export const go = () => {};' } },
    {
      'tsconfig.json': { compilerOptions: { module: 'commonjs' } },
      'a.ts': lines("import * as kit from 'kit';", 'export function start() { try { kit.go(); } catch {} }'),
      'b.js': lines("try { require('kit'); } catch {}"),
    },
  );
  const report = await run();
  expect(found(report)).toEqual(['breaking kit a.ts:1', 'possible kit b.js:1']);
  expect(report.findings[0].summary).toBe("kit 2.0.0 can't be imported");
});

test("an ES module is judged by the project's lowest Node and by how it is used", async () => {
  const { cwd, run } = await upgradeOf(
    { files: { 'index.js': 'module.exports = () => {}; module.exports.named = () => {};', 'deep.js': '' } },
    {
      type: 'module',
      exports: './index.js',
      files: { 'index.js': 'export default () => {}; export const named = () => {};', 'deep.js': '' },
    },
    {
      'package.json': { engines: { node: '>=22.12' } },
      'deep.js': lines("require('kit/deep');"),
      'named.js': lines("const { named } = require('kit');", 'named();'),
      'whole.js': lines("const kit = require('kit');", 'kit();'),
    },
  );
  expect(found(await run())).toEqual(['breaking kit/deep deep.js:1', 'breaking kit whole.js:2']);
  writeFiles(cwd, { 'package.json': { name: 'app', dependencies: { kit: '1.0.0' }, engines: { node: '>=18' } } });
  expect(found(await run())).toEqual([
    'breaking kit/deep deep.js:1',
    'breaking kit named.js:1 whole.js:1',
    'breaking kit whole.js:2',
  ]);
});

test('in JavaScript, the real code overrules types that lie', async () => {
  const code = 'module.exports = function Kit() {}; module.exports.extra = () => {};';
  const { run } = await upgradeOf(
    { files: { 'index.js': code, 'index.d.ts': 'declare class Kit { static extra(): void } export = Kit;' } },
    { files: { 'index.js': code, 'index.d.ts': 'export default class Kit {}' } },
    { 'app.js': lines("const Kit = require('kit');", 'new Kit();', 'Kit.extra();') },
  );
  const report = await run();
  expect(found(report)).toEqual([]);
  expect(report.coverage).toMatchObject({ uses: 2, checked: 2 });
});

test("what a new major gives back is not checked by the call's success", async () => {
  // The interpreter can't tell what this gives.
  const kit = (version) => ({ files: { 'index.js': `exports.find = (key) => globalThis.index${version}[key];` } });
  const app = lines(
    "const { find } = require('kit');",
    'exports.title = (key) => find(key).title;',
    'exports.all = (key) => find(key);',
  );
  const { run } = await upgradeOf(kit(1), kit(2), { 'app.js': app });
  const { verdicts, coverage } = await run();
  expect(verdicts[0].verdict).toBe('review');
  expect(coverage.unchecked).toMatchObject([{ line: 2, reason: 'unknown-result' }]);

  const minor = await upgradeOf(kit(1), kit(2), { 'app.js': app }, { kit: { '1.0.0': kit(1), '1.1.0': kit(2) } });
  expect((await minor.run({ selections: ['kit@1.1.0'] })).verdicts[0].verdict).toBe('clear');
});
