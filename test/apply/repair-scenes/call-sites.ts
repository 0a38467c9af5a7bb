import { SLUG, type Scene } from './scene.ts';

type Kit = Pick<Scene, 'before' | 'after'>;
const at = (kit: Kit, kind: Scene['kind'], code: string, becomes?: string): Scene => ({ ...kit, kind, code, becomes });
const js = (before: string, after: string): Kit => ({ before: { js: before }, after: { js: after } });
const dropped = (kept: string, gone: string): Kit => js(`${kept}\n${gone}`, kept);
const typed = ([esm, dts]: string[], after: string[]): Kit => ({
  before: { esm, dts },
  after: { esm: after[0], dts: after[1] },
});
const KIT = "const kit = require('KIT');\n";

const pad = dropped(
  'exports.pad = (text, width) => JSON.stringify([text, width]);',
  'exports.cell = (text, width = 8) => exports.pad(text, width);',
);
const meter = js(
  "exports.Meter = class Meter { report() { return ' a '; } };",
  "exports.Meter = class Meter { async report() { return ' a '; } };",
);
const load = typed(
  ['export const load = (id) => ({ id });', 'export function load(id: number): { id: number };'],
  ['export const load = async (id) => ({ id });', 'export function load(id: number): Promise<{ id: number }>;'],
);
const reads = js(
  'module.exports = { read(path, callback) { callback(null, path); } };',
  'module.exports = { async read(path) { return path; } };',
);
const toEsm: Kit = {
  before: { js: `module.exports = function ${SLUG};` },
  after: { esm: `await 0;\nexport default function ${SLUG}` },
};
const renamed = js(`exports.slug = function ${SLUG};`, `exports.kebab = function ${SLUG};`);
const clip = js(
  'exports.clip = function (text, length, tail) { return text.slice(0, length) + tail; };',
  'exports.clip = function (text, { length, tail }) { return text.slice(0, length) + tail; };',
);
const QUERY = 'exports.query = (table) => ({ where: (filter) => JSON.stringify([table, filter]) });';
const guide: Kit = {
  before: { js: 'exports.findAll = (table, filter) => JSON.stringify([table, filter]);' },
  after: { js: QUERY, notes: '- Replace `findAll(table, filter)` with `query(table).where(filter)`.' },
};
const intoDefault: Kit = {
  before: { esm: `export function slug${SLUG}` },
  after: { esm: `function slug${SLUG}\nconst kit = { slug };\nexport default kit;` },
};

/** The evidence about the package is right, and the place of the call makes the edit wrong. */
export const callSites: Record<string, Scene> = {
  'default-meets-null': at(
    pad,
    'cjs',
    KIT + "const column = { width: null };\nconsole.log(kit.cell('a', column.width));",
    "const kit = require('KIT');\nconst column = { width: null };\nconsole.log(kit.pad('a', column.width === undefined ? 8 : column.width));",
  ),
  'default-meets-choice': at(
    pad,
    'cjs',
    KIT + "const wide = false;\nconsole.log(kit.cell('a', wide ? 20 : undefined));",
  ),
  'default-object-lost': at(
    dropped(
      'exports.request = (url, options) => url + options.method;',
      'exports.get = (url, options = {}) => exports.request(url, options);',
    ),
    'cjs',
    KIT + "const fetchIt = (url, options) => kit.get(url, options);\nconsole.log(fetchIt('/a'));",
    "const kit = require('KIT');\nconst fetchIt = (url, options) => kit.request(url, options === undefined ? {} : options);\nconsole.log(fetchIt('/a'));",
  ),
  'read-moves-past-effect': at(
    dropped(
      'exports.has = (list, item) => list.includes(item);',
      'exports.isIn = (item, list) => exports.has(list, item);',
    ),
    'cjs',
    KIT +
      "const cursor = { word: 'a', next() { this.word = 'z'; return 'abc'; } };\nconsole.log(kit.isIn(cursor.word, cursor.next()));",
  ),
  'literal-made-twice': at(
    dropped(
      'exports.watch = (source, target) => source === target;',
      'exports.watchSelf = (object) => exports.watch(object, object);',
    ),
    'cjs',
    KIT + 'console.log(kit.watchSelf({ a: 1 }));',
  ),
  'wrapper-import-hidden': at(
    {
      before: {
        esm: 'export const format = (pattern, value) => pattern + value;\nexport const money = (value) => format("$", value);',
      },
      after: { esm: 'export const format = (pattern, value) => pattern + value;' },
    },
    'mjs',
    "import { format, money } from 'KIT';\nconst show = (amount, format) => format + money(amount);\nconsole.log(show(1, 'long'), format('#', 2));",
  ),
  'default-import-hidden': at(
    { before: { esm: `export function slug${SLUG}\nexport default { slug };` }, after: intoDefault.after },
    'mjs',
    "import text, { slug } from 'KIT';\nconst title = (text) => slug(text);\nconsole.log(title('A b'), text.slug('C d'));",
  ),
  'object-as-arrow-body': at(
    dropped('exports.parse = (text) => Number(text);', 'exports.boxed = (text) => ({ value: exports.parse(text) });'),
    'cjs',
    KIT + "console.log(['1'].map((text) => kit.boxed(text)));",
    "const kit = require('KIT');\nconsole.log(['1'].map((text) => ({ value: kit.parse(text) })));",
  ),
  'callback-was-at-once': at(
    js(
      "module.exports = { read(path, callback) { if (!path) throw new TypeError('no path'); callback(null, path); } };",
      "module.exports = { async read(path) { if (!path) throw new TypeError('no path'); return path; } };",
    ),
    'cjs',
    KIT + "let text;\nkit.read('a', (error, found) => { text = found; });\nconsole.log(text);",
  ),
  'await-in-for-each': at(
    meter,
    'cjs',
    "const { Meter } = require('KIT');\nconst meter = new Meter();\nconst rows = [];\nconst add = async () => { rows.push(meter.report().trim()); };\n[1, 2].forEach(add);\nconsole.log(rows);",
  ),
  'await-in-sum': at(
    load,
    'ts',
    "import { load } from 'KIT';\nlet total = 0;\nawait Promise.all([1, 2, 3].map(async (id) => {\n  total += load(id).id;\n}));\nconsole.log(total);",
  ),
  'import-later-reassigned': at(
    toEsm,
    'cjs',
    "let slug = require('KIT');\nasync function stub() {\n  slug = () => 'stub';\n}\nasync function main() {\n  console.log(slug('A b'));\n}\nmodule.exports = main().then(stub).then(main);",
  ),
  'import-later-before-bracket': at(
    toEsm,
    'cjs',
    "const slug = require('KIT')\nasync function main() {\n  ['A b'].forEach((one) => console.log(slug(one)))\n}\nmodule.exports = main()",
    "async function main() {\n  const { default: slug } = await import('KIT');\n  ['A b'].forEach((one) => console.log(slug(one)))\n}\nmodule.exports = main()",
  ),
  'removed-line-held-semicolon': at(
    toEsm,
    'cjs',
    "const path = require('node:path')\nconst slug = require('KIT')\n\n;(module.exports = (async () => {\n  console.log(slug('A b'), path.sep)\n})())",
    "const path = require('node:path')\n\n;(module.exports = (async () => {\n  const { default: slug } = await import('KIT');\n  console.log(slug('A b'), path.sep)\n})())",
  ),
  'import-after-use': at(
    reads,
    'cjs',
    "const kit = require('KIT');\nkit.read('a', (error, text) => text);\nconst { format } = require('node:util');\nconsole.log(format('%s', 1));",
    "const kit = require('KIT');\nconst { callbackify } = require('node:util');\ncallbackify(async () => kit.read('a'))((error, text) => text);\nconst { format } = require('node:util');\nconsole.log(format('%s', 1));",
  ),
  'rename-into-own-method': at(
    js(
      'exports.Bag = class Bag { items = []; put(item) { return this.items.push(item); } };',
      'exports.Bag = class Bag { items = []; add(item) { return this.items.push(item); } };',
    ),
    'cjs',
    "const { Bag } = require('KIT');\nclass Cart extends Bag {\n  add(name, count) { return this.put({ name, count }); }\n}\nconsole.log(new Cart().add('a', 1));",
  ),
  'example-starts-line': at(
    {
      before: { js: 'exports.forEach = (list, visit) => list.forEach(visit);\nexports.one = 1;' },
      after: { js: 'exports.one = 1;', notes: '- Replace `forEach(list, visit)` with `list.forEach(visit)`.' },
    },
    'cjs',
    "const { forEach } = require('KIT')\nconsole.log('start')\nforEach(['a', 'b'], (one) => console.log(one))",
    "console.log('start')\n;['a', 'b'].forEach((one) => console.log(one))",
  ),
  'resolve-loses-rejection': at(
    typed(
      [
        'export const parse = async (text) => JSON.parse(text);',
        'export function parse(text: string): Promise<object>;',
      ],
      ['export const parse = (text) => JSON.parse(text);', 'export function parse(text: string): object;'],
    ),
    'ts',
    "import { parse } from 'KIT';\nconsole.log(await parse('{').catch(() => 'fallback'));",
    "import { parse } from 'KIT';\nconsole.log(await (async () => parse('{'))().catch(() => 'fallback'));",
  ),
  'options-spread-overrides': at(
    js(
      'exports.connect = function (host, port, options) { return [host, port, options.secure].join(); };',
      'exports.connect = function ({ host, port, secure }) { return [host, port, secure].join(); };',
    ),
    'cjs',
    "const { connect } = require('KIT');\nconst config = { host: 'main', port: 80, secure: true };\nconsole.log(connect('replica', 81, config));",
    "const { connect } = require('KIT');\nconst config = { host: 'main', port: 80, secure: true };\nconsole.log(connect({ ...config, host: 'replica', port: 81 }));",
  ),
  'alias-name-taken': at(
    typed(
      ['', 'export interface Options { hue?: number }\nexport type Settings = Partial<Options>;'],
      ['', 'export interface Options { hue?: number }'],
    ),
    'ts',
    "import type { Settings } from 'KIT';\ninterface Options { verbose: boolean }\nexport function run(settings: Settings, options: Options) { return [settings, options]; }\nconsole.log(1);",
  ),
  'async-wrapper-catch': at(
    js(
      'exports.request = async (url) => url;\nexports.fetchRow = async (row) => exports.request(row.url);',
      'exports.request = async (url) => url;',
    ),
    'cjs',
    KIT + "const rows = [];\nmodule.exports = kit.fetchRow(rows[0]).catch(() => console.log('missing'));",
  ),
  'await-starts-line': at(
    meter,
    'cjs',
    "const { Meter } = require('KIT')\nconst meter = new Meter()\nasync function show(log) {\n  log('start')\n  meter.report().split('').forEach((one) => log(one))\n}\nmodule.exports = show(console.log)",
  ),
  'bracketed-arguments': at(
    clip,
    'cjs',
    "const { clip } = require('KIT');\nasync function show(read, isLong) {\n  console.log(clip((await read()), 2, (isLong ? '...' : '!')));\n}\nmodule.exports = show(async () => 'abcd', true);",
  ),
  'wrapper-starts-line': at(
    dropped(
      'exports.size = (list) => list.length;',
      'exports.sizes = (left, right) => [exports.size(left), exports.size(right)];',
    ),
    'cjs',
    "const kit = require('KIT')\nfunction show(log) {\n  log('start')\n  kit.sizes('a', 'bc').forEach((one) => log(one))\n}\nshow(console.log)",
  ),
  'getter-read-twice': at(
    dropped(
      'let last = 0;\nexports.nextId = function () { return ++last; };\nexports.entry = function (key, id, text) { return [key, id, text].join(); };',
      'exports.pair = function (id, text) { return exports.entry(id, id, text); };',
    ),
    'cjs',
    KIT + "const ids = { last: 0, get next() { return ++this.last; } };\nconsole.log(kit.pair(ids.next, 'a'));",
  ),
  'import-later-hoisted': at(
    toEsm,
    'cjs',
    "const slug = require('KIT');\nasync function main() {\n  console.log(title('A b'));\n  console.log(slug('C d'));\n  function title(text) { return slug(text); }\n}\nmodule.exports = main();",
    "async function main() {\n  const { default: slug } = await import('KIT');\n  console.log(title('A b'));\n  console.log(slug('C d'));\n  function title(text) { return slug(text); }\n}\nmodule.exports = main();",
  ),
  'import-later-splits-guard': at(
    toEsm,
    'cjs',
    "const slug = require('KIT');\nlet isBusy = false;\nasync function save(title) {\n  if (isBusy) return;\n  const name = slug(title);\n  isBusy = true;\n  await null;\n  console.log(name);\n  isBusy = false;\n}\nmodule.exports = Promise.all([save('A b'), save('A b')]);",
    "let isBusy = false;\nasync function save(title) {\n  const { default: slug } = await import('KIT');\n  if (isBusy) return;\n  const name = slug(title);\n  isBusy = true;\n  await null;\n  console.log(name);\n  isBusy = false;\n}\nmodule.exports = Promise.all([save('A b'), save('A b')]);",
  ),
  'exported-binding': at(
    renamed,
    'mjs',
    "import { createRequire } from 'node:module';\nconst require = createRequire(import.meta.url);\nexport const { slug } = require('KIT');\nexport default import(import.meta.url).then((own) => console.log(Object.keys(own), slug('A b')));",
    "import { createRequire } from 'node:module';\nconst require = createRequire(import.meta.url);\nexport const { kebab: slug } = require('KIT');\nexport default import(import.meta.url).then((own) => console.log(Object.keys(own), slug('A b')));",
  ),
  'alias-as-array': at(
    typed(
      ['', 'export interface Shade { hue: number }\nexport type Key = keyof Shade;'],
      ['', 'export interface Shade { hue: number }'],
    ),
    'ts',
    "import type { Key } from 'KIT';\nexport interface Query { fields: Key[] }\nconsole.log(1);",
    "import type { Shade } from 'KIT';\nexport interface Query { fields: (keyof Shade)[] }\nconsole.log(1);",
  ),
  'arrow-as-callee': at(
    dropped(
      'exports.connect = () => ({ query: (text) => JSON.parse(text) });',
      'exports.withClient = (work) => work(exports.connect());',
    ),
    'cjs',
    KIT + "console.log(kit.withClient((client) => client.query('1')));",
  ),
  'bound-listener-stays': at(
    js(
      'const all = new Map();\nexports.on = function (listener, thisArg) { all.set(listener, thisArg); };\nexports.off = function (listener) { return all.delete(listener); };',
      'const all = new Set();\nexports.on = function (listener) { all.add(listener); };\nexports.off = function (listener) { return all.delete(listener); };',
    ),
    'cjs',
    KIT +
      "const view = { name: 'a' };\nfunction redraw() { return this.name; }\nkit.on(redraw, view);\nconsole.log(kit.off(redraw));",
  ),
  'example-import-hidden': at(
    { before: { js: `exports.query = (table) => ({ table });\n${guide.before.js}` }, after: guide.after },
    'cjs',
    "const { findAll, query } = require('KIT');\nfunction search(query) {\n  return findAll('pets', query);\n}\nconsole.log(search({ age: 2 }), typeof query);",
  ),
};
