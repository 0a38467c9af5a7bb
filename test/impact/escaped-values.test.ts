import { expect, test } from 'vitest';
import { KIT, renamed, testClear } from './client-scenes.ts';
import { code, moved } from './moving.ts';

const APP = "const app = require('other')();";
const STORES = `${KIT}${APP} app.use((req) => { req.db = kit.create(); });`;
const BUS = "const bus = new (require('events'))();";

test.each([
  ['a request', `${APP} app.use((req) => { req.db = kit.create(); });\napp.use((req) => req.db.query());`],
  ['a shared object', `${APP} app.locals.db = kit.create();\napp.use((req) => req.app.locals.db.query());`],
  ['a setting', `${APP} app.set('db', kit.create());\napp.use((req) => req.app.get('db').query());`],
  ['an emitter', `${BUS} bus.emit('ready', kit.create());\nbus.on('ready', (c) => c.query());`],
  ['a timer', '\nsetTimeout((c) => c.query(), 0, kit.create());'],
  ['a generator', 'function* all() { yield kit.create(); }\nfor (const c of all()) c.query();'],
  ['allSettled', '\nPromise.allSettled([kit.create()]).then(([r]) => r.value.query());'],
  ['a memoizer', "const get = require('other')(() => kit.create());\nget().query();"],
  [
    'a table',
    'const pool = {}; exports.add = (n) => { pool[n] = kit.create(); };\nexports.ask = (n) => pool[n].query();',
  ],
  [
    'a promise of its own',
    'const open = () => new Promise((done) => done(kit.create()));\nopen().then((c) => c.query());',
  ],
  [
    'async storage',
    "const store = new (require('async_hooks').AsyncLocalStorage)();\nstore.run(kit.create(), () => store.getStore().query());",
  ],
])('a lost method is a lead where the value passes through %s', async (_, text) => {
  expect((await renamed(text)).findings).toEqual(['possible query main.js:3']);
});

test('a value is followed through promisify', async () => {
  const { findings } = await renamed("require('util').promisify(kit.connect)().then((c) => c.query());");
  expect(findings).toEqual(['breaking query main.js:2']);
});

test.each([
  ['a request', STORES, 'exports.list = (req) => { const { db } = req; return db.query(); };'],
  ['a parameter', STORES, 'exports.list = (connection) => connection.query();'],
  ['a global', `${KIT}global.db = kit.create();`, 'db.query();'],
  ['a computed load', `${KIT}module.exports = kit.create();`, "require(process.cwd() + '/main').query();"],
])('a file that imports nothing of it gets the value through %s', async (_, main, user) => {
  expect((await renamed({ 'main.js': main, 'user.js': user })).findings).toEqual(['possible query user.js:1']);
});

test('a method with a common name needs the name that the value was stored under', async () => {
  const user = 'exports.a = (req) => req.db.end();\nexports.b = (res) => res.end();';
  expect((await renamed({ 'main.js': STORES, 'user.js': user }, 'end')).findings).toEqual(['possible end user.js:1']);
});

test('an unknown result that is passed on is not taken for a class that lost a built-in name', async () => {
  const kit = (method: string) =>
    code(`class Text { ${method}() {} a() {} b() {} } exports.read = () => require('fs').readFileSync('a', 'utf8');`);
  const main = `${KIT}const text = kit.read(); process.stdout.write(text);\nexports.a = (text) => text.startsWith(' ');`;
  const { findings } = await moved({ kit: [kit('startsWith'), kit('begins')] }, { 'main.js': main });
  expect(findings).toEqual([]);
});

const beside = (user: string) => ({ 'main.js': STORES, 'user.js': user });
testClear([
  ['the escaped value keeps the method', beside('exports.a = (req) => req.db.ping();')],
  ['nothing escapes', 'kit.create().ping(); exports.a = (pool) => pool.query();'],
  ['the value is only logged', 'console.log(kit.create()); exports.a = (pool) => pool.query();'],
  ['the receiver has another name', beside('exports.a = (req) => req.pool.query();')],
  ['the receiver is from another package', beside("const db = require('other')(); db.query();")],
  ['another package gives the receiver', beside("require('other')((pool) => pool.query());")],
  ['the receiver has other methods too', beside('exports.a = (pool) => { pool.query(); pool.release(); };')],
  ['the project has such a method', beside('exports.Repo = class { query() {} }; exports.a = (repo) => repo.query();')],
  ['the value goes to another recipient', `setTimeout(() => {}, 0, kit.create()); require('other')().query();`],
  ['it is fetched under another name', `${APP} app.set('db', kit.create()); app.get('pool').query();`],
  ['promisify gives a value that keeps it', "require('util').promisify(kit.connect)().then((c) => c.ping());"],
]);
