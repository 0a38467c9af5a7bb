import type { Scene } from './scene.ts';

const cjs = (before: string, after: string, names: string, code: string): Scene => ({
  before: { js: before },
  after: { js: after },
  kind: 'cjs',
  code: `const ${names} = require('KIT');\n${code}`,
});
const ts = ([esm, dts]: string[], after: string[], names: string, code: string): Scene => ({
  before: { esm, dts },
  after: { esm: after[0], dts: after[1] },
  kind: 'ts',
  code: `import ${names} from 'KIT';\n${code}`,
});
const required = (before: string, after: string, code: string): Scene =>
  ts(
    [before, 'export function show(amount: number, unit?: string): string;'],
    [after, 'export function show(amount: number, unit: string): string;'],
    '{ show }',
    code,
  );
const ABOUT = '/** Makes a text fit for an address, in lower case. */';

/** Changes that look like a known repair, and mean something else. */
export const lookalikes: Record<string, Scene> = {
  'fresh-object-now-shared': cjs(
    'exports.defaults = () => ({ retries: 1 });',
    'exports.defaults = { retries: 1 };',
    'kit',
    'const mine = kit.defaults();\nmine.retries = 5;\nconsole.log(kit.defaults().retries);',
  ),
  'option-shorthand-with-more': cjs(
    "exports.send = (options) => {\n  if (typeof options.timeout === 'number') { options.timeout = { request: options.timeout }; options.timeout.socket = 1; }\n  return options.timeout;\n};",
    "exports.send = (options) => {\n  if (typeof options.timeout !== 'object') throw new TypeError('Expected an object');\n  return options.timeout;\n};",
    'kit',
    'console.log(kit.send({ timeout: 500 }));',
  ),
  'strings-for-objects': {
    before: {
      js: 'exports.load = (options) => { console.log(options.hosts); };',
      dts: 'export function load(options: { hosts?: string[] }): void;',
    },
    after: {
      js: 'exports.load = (options) => { console.log(options.patterns?.map((one) => one.host)); };',
      dts: 'export function load(options: { patterns?: { host: URL }[] }): void;',
      notes: '## 2.0.0\n\n- BREAKING: `hosts` was renamed to `patterns`.',
    },
    kind: 'cjs',
    code: "const { load } = require('KIT');\nconst options = { hosts: ['a'] };\nload(options);",
    offers: 'patterns:',
  },
  selfnamed: {
    before: {
      js: "module.exports = require('./core.js');",
      'core.js': 'class Kit { connect(options) { return options.old; } }\nmodule.exports = new Kit();',
      dts: 'export function connect(options: { old?: boolean }): void;',
    },
    after: {
      js: "const kit = require('./core.js');\nmodule.exports = kit;\nmodule.exports.selfnamed = kit;",
      'core.js': 'class Kit { connect(options) { return options.old; } }\nmodule.exports = new Kit();',
      dts: 'export function connect(options: { old?: string }): void;\nexport const selfnamed: any;',
    },
    kind: 'cjs',
    code: "const kit = require('KIT');\nconst options = { old: true };\nconsole.log(kit.connect(options));",
  },
  'getter-counts-other-things': cjs(
    "exports.Cache = class Cache { keys = ['a']; bytes = 512; size() { return this.keys.length; } };",
    "exports.Cache = class Cache { keys = ['a']; bytes = 512; get size() { return this.bytes; } get count() { return this.keys.length; } };",
    '{ Cache }',
    'console.log(new Cache().size());',
  ),
  'getter-in-other-unit': cjs(
    'exports.Clip = class Clip { start = 0; end = 4000; paused = 1000; getDuration() { const total = this.end - this.start - this.paused; return Math.max(0, total); } };',
    'exports.Clip = class Clip { start = 0; end = 4000; paused = 1000; get duration() { const total = this.end - this.start - this.paused; return Math.max(0, total) / 1000; } };',
    '{ Clip }',
    'console.log(new Clip().getDuration());',
  ),
  'setter-in-other-unit': cjs(
    "exports.Client = class Client { setTimeout(seconds) { if (typeof seconds !== 'number') throw new TypeError('Expected a number'); this.wait = Math.max(0, seconds) * 1000; } };",
    "exports.Client = class Client { set timeout(ms) { if (typeof ms !== 'number') throw new TypeError('Expected a number'); this.wait = Math.max(0, ms); } };",
    '{ Client }',
    'const client = new Client();\nclient.setTimeout(5);\nconsole.log(client.wait);',
  ),
  'setter-replaces-what-merged': cjs(
    "exports.Client = class Client { all = { accept: 'json' }; setHeaders(headers) { if (typeof headers !== 'object') throw new TypeError('Expected an object'); this.all = { ...this.all, ...headers }; } };",
    "exports.Client = class Client { all = { accept: 'json' }; set headers(headers) { if (typeof headers !== 'object') throw new TypeError('Expected an object'); this.all = { ...headers }; } };",
    '{ Client }',
    "const client = new Client();\nclient.setHeaders({ token: 'a' });\nconsole.log(client.all);",
  ),
  'freed-method-remembered': cjs(
    `exports.Slugger = class Slugger { seen = new Set();\n${ABOUT}\nslug(text) { let slug = text.toLowerCase(); while (this.seen.has(slug)) slug += '-1'; this.seen.add(slug); return slug; } };`,
    `exports.Slugger = class Slugger { seen = new Set(); unique(text) { let slug = exports.slug(text); while (this.seen.has(slug)) slug += '-1'; this.seen.add(slug); return slug; } };\n${ABOUT}\nexports.slug = function (text) { return text.toLowerCase(); };`,
    '{ Slugger }',
    "const slugger = new Slugger();\nconsole.log(slugger.slug('A'));\nconsole.log(slugger.slug('A'));",
  ),
  'freed-method-two-objects': cjs(
    'exports.Bus = class Bus { all = [];\n/** Adds a listener and gives their number. */\non(listener) { return this.all.push(listener); } };',
    'const all = [];\nexports.Bus = class Bus {};\n/** Adds a listener and gives their number. */\nexports.on = function (listener) { return all.push(listener); };',
    '{ Bus }',
    'const first = new Bus();\nconst second = new Bus();\nconsole.log(first.on(() => 1));\nconsole.log(second.on(() => 2));',
  ),
  'advised-function-copies': ts(
    [
      'export class List { items = [2, 1]; sort() { this.items.sort(); return this; } }\nexport function sorted(list) { const copy = new List(); copy.items = [...list.items].sort(); return copy; }',
      'export class List { items: number[];\n/** @deprecated Lists are becoming immutable. Use `sorted(list)`, which returns a new list. */\nsort(): List }\nexport function sorted(list: List): List;',
    ],
    [
      'export class List { items = [2, 1]; }\nexport function sorted(list) { const copy = new List(); copy.items = [...list.items].sort(); return copy; }',
      'export class List { items: number[] }\nexport function sorted(list: List): List;',
    ],
    '{ List }',
    'const list = new List();\nlist.sort();\nconsole.log(list.items);',
  ),
  'advised-function-negated': ts(
    [
      'export class List { items = [1]; hasItems() { for (const item of this.items) return true; return false; } }\nexport const isEmpty = (list) => list.items.length === 0;',
      'export class List { items: number[];\n/** @deprecated Use `!isEmpty(list)` instead. */\nhasItems(): boolean }\nexport function isEmpty(list: List): boolean;',
    ],
    [
      'export class List { items = [1]; }\nexport const isEmpty = (list) => list.items.length === 0;',
      'export class List { items: number[] }\nexport function isEmpty(list: List): boolean;',
    ],
    '{ List }',
    'const list = new List();\nconsole.log(list.hasItems());',
  ),
  'advised-function-on-super': ts(
    [
      'export class List { items = [1]; count() { return this.items.length; } }\nexport const countOf = (list) => list.items.length;',
      'export class List { items: number[];\n/** @deprecated Use `countOf(list)` instead. */\ncount(): number }\nexport function countOf(list: List): number;',
    ],
    [
      'export class List { items = [1]; }\nexport const countOf = (list) => list.items.length;',
      'export class List { items: number[] }\nexport function countOf(list: List): number;',
    ],
    '{ List }',
    'class Mine extends List {\n  count() {\n    return super.count() + 1;\n  }\n}\nconsole.log(new Mine().count());',
  ),
  'factory-in-other-unit': ts(
    [
      'export class Span { constructor(value) { this.ms = value; } }',
      'export class Span { constructor(value: number); ms: number }',
    ],
    [
      'export class Span { constructor({ ms }) { this.ms = ms; } static fromSeconds(value) { return new Span({ ms: value * 1000 }); } }',
      'export class Span { constructor(parts: { ms: number }); ms: number; static fromSeconds(value: number): Span }',
    ],
    '{ Span }',
    'console.log(new Span(500).ms);',
  ),
  'factory-shares-one-object': ts(
    [
      'export class Store { items = []; constructor(name) { this.name = name; } }',
      'export class Store { constructor(name: string); items: number[] }',
    ],
    [
      'const all = new Map();\nexport class Store { items = []; constructor({ label }) { this.name = label; } static shared(name) { if (!all.has(name)) all.set(name, new Store({ label: name })); return all.get(name); } }',
      'export class Store { constructor(options: { label: string }); items: number[]; static shared(name: string): Store }',
    ],
    '{ Store }',
    "const first = new Store('a');\nconst second = new Store('a');\nfirst.items.push(1);\nconsole.log(second.items);",
  ),
  'respelled-beside-own-text': cjs(
    "const known = { cleanupIDs: 1, other: 2 };\nexports.run = (name) => { if (known[name] === undefined) throw new Error('Unknown plugin ' + name); return known[name]; };",
    "const known = { cleanupIds: 1, other: 2 };\nexports.run = (name) => { if (known[name] === undefined) throw new Error('Unknown plugin ' + name); return known[name]; };",
    '{ run }',
    "const enabled = { cleanupIDs: true };\nconsole.log(enabled['cleanupIDs'] ? run('cleanupIDs') : 'off');",
  ),
  'sync-twin-does-less': ts(
    [
      "export function render(text) { return text.replace('{a}', 'A').trim(); }",
      'export function render(text: string): string;',
    ],
    [
      "export async function render(text) { return text.replace('{a}', 'A').trim(); }\nexport function renderSync(text) { return text.trim(); }",
      'export function render(text: string): Promise<string>;\n/** Unlike render, it does not resolve includes. */\nexport function renderSync(text: string): string;',
    ],
    '{ render }',
    "const size = (text: string) => render(text).length;\nconsole.log(size('{a}'));",
  ),
  'overloads-split-any': ts(
    [
      'export const sum = (all) => all.reduce((a, b) => a + b);',
      'export function sum(texts: string[]): string;\nexport function sum(numbers: number[]): number;',
    ],
    [
      "export const Texts = { sum: (texts) => texts.join('') };\nexport const Numbers = { sum(numbers) { let all = 0; for (const one of numbers) all += one; return all; } };",
      'export namespace Texts { function sum(texts: string[]): string }\nexport namespace Numbers { function sum(numbers: number[]): number }',
    ],
    '{ sum }',
    'console.log(sum(JSON.parse(\'["a", "b"]\')));',
  ),
  'overloads-in-two-holders': ts(
    [
      'export const format = (value) => String(value);',
      'export function format(value: string): string;\nexport function format(value: number): string;',
    ],
    [
      "export const Currency = { format: (value) => '$' + value.toFixed(2) };\nexport const Plain = { format: (value) => `${value}` };",
      'export namespace Currency { function format(value: number): string }\nexport namespace Plain { function format(value: string): string; function format(value: number): string }',
    ],
    '{ format }',
    'console.log(format(3));',
  ),
  'holder-of-a-variant': cjs(
    "exports.encode = function (text) { const bytes = Buffer.from(String(text), 'utf8'); return bytes.toString('base64').trim(); };",
    "const Url = { encode(text) { const bytes = Buffer.from(String(text), 'utf8'); return bytes.toString('base64').trim().replace(/=/g, ''); } };\nexports.Url = Url;\nexports.toBase64 = (text) => btoa(text);",
    '{ encode }',
    "console.log(encode('a'));",
  ),
  'joined-name-is-opposite': cjs(
    "const hex = { from(text) { return Buffer.from(text).toString('hex'); } };\nexports.hex = hex;",
    "exports.toHex = (text) => Buffer.from(text).toString('hex');\nexports.fromHex = (text) => Buffer.from(text, 'hex').toString();",
    '{ hex }',
    "console.log(hex.from('6162'));",
  ),
  'group-method-uses-this': {
    before: {
      js: "const helpers = { trim(text) { return text.trim(); }, slug(text) { return this.trim(text).toLowerCase(); } };\nexports.helpers = helpers;\nexports.name = 'kit';",
    },
    after: {
      js: "exports.name = 'kit';",
      'helpers.js':
        'exports.trim = function (text) { return text.trim(); };\nexports.slug = function (text) { return this.trim(text).toLowerCase(); };',
    },
    kind: 'cjs',
    code: "const kit = require('KIT');\nconst show = (text) => kit.helpers.slug(text);\nconsole.log(kit.name, show(process.title));",
  },
  'delegates-to-own-name': cjs(
    'exports.floor = function (value, digits) { const scale = 10 ** digits; return Math.floor(value * scale) / scale; };\nexports.round = function (value, digits) { const scale = 10 ** digits; return Math.round(value * scale) / scale; };',
    'exports.round = function (value, digits) { const scale = 10 ** digits; return Math.round(value * scale) / scale; };',
    '{ floor }',
    'console.log(floor(1.29, 1));',
  ),
  'delegates-to-own-method': cjs(
    'exports.Queue = class Queue { entries = [1, 2]; shift() { return this.entries.shift(); } };',
    'exports.Queue = class Queue { entries = [1, 2]; pop() { return this.entries.pop(); } };',
    '{ Queue }',
    'console.log(new Queue().shift());',
  ),
  'sibling-with-same-parameters': cjs(
    "exports.addDays = function (date, amount) { if (!Number.isInteger(amount)) throw new TypeError('Expected an integer'); const result = new Date(date); result.setUTCDate(result.getUTCDate() + amount); return result.toISOString().slice(0, 10); };",
    "exports.addBusinessDays = function (date, amount) { if (!Number.isInteger(amount)) throw new TypeError('Expected an integer'); const result = new Date(date); while (amount > 0) { result.setUTCDate(result.getUTCDate() + 1); if (result.getUTCDay() % 6 !== 0) amount--; } return result.toISOString().slice(0, 10); };",
    '{ addDays }',
    "console.log(addDays('2024-01-05', 1));",
  ),
  'plain-name-only-schedules': ts(
    [
      'export const lines = [];\nexport function writeSync(line) { lines.push(line); }\nexport async function write(line) { await 0; lines.push(line); }',
      'export const lines: string[];\nexport function writeSync(line: string): void;\nexport function write(line: string): Promise<void>;',
    ],
    [
      'export const lines = [];\nexport function write(line) { setTimeout(() => lines.push(line)); }',
      'export const lines: string[];\n/** Queues the line, which is written later. */\nexport function write(line: string): void;',
    ],
    '{ lines, writeSync }',
    "writeSync('a');\nconsole.log(lines);",
  ),
  'fallback-in-one-branch': required(
    "export function show(amount, unit) { if (amount >= 1000) { unit = unit || 't'; } unit = unit || 'kg'; return amount + unit; }",
    'export function show(amount, unit) { return amount + unit; }',
    'console.log(show(1));',
  ),
  'fallback-already-converted': required(
    "const NAMES = { kg: 'kilograms' };\nexport function show(amount, unit) { unit = unit ? NAMES[unit] : 'kilograms'; return amount + unit; }",
    "const NAMES = { kg: 'kilograms' };\nexport function show(amount, unit) { return amount + NAMES[unit]; }",
    'console.log(show(1));',
  ),
  'fallback-with-more-work': required(
    "export function show(amount, unit) { if (!unit) { amount = amount / 1000; unit = 'kg'; } return amount + unit; }",
    'export function show(amount, unit) { return amount + unit; }',
    'console.log(show(1000));',
  ),
  'reason-hides-a-warning': {
    before: { js: 'exports.size = (text) => text.length;' },
    after: {
      js: 'exports.byteLength = (text) => Buffer.byteLength(text);',
      notes: '- Renamed `size` to `byteLength` (the old name was misleading, and it now counts bytes, not characters).',
    },
    kind: 'cjs',
    code: "const kit = require('KIT');\nconsole.log(kit.size('é'));",
  },
  'class-to-factory-instanceof': ts(
    [
      'export class Failure { constructor(code) { this.code = code; } }',
      'export class Failure { constructor(code: number); code: number }',
    ],
    ['export function Failure(code) { return { code }; }', 'export function Failure(code: number): { code: number };'],
    '{ Failure }',
    'const failure: unknown = new Failure(2);\nconsole.log(failure instanceof Failure);',
  ),
  'late-import-of-a-lookalike': {
    before: {
      js: 'exports.floor = function (value, digits) { const scale = 10 ** digits; return Math.floor(value * scale) / scale; };',
    },
    after: {
      esm: 'export function ceil(value, digits) { const scale = 10 ** digits; return Math.ceil(value * scale) / scale; }',
      exports: { import: './index.js' },
    },
    kind: 'cjs',
    code: "const { floor } = require('KIT');\nasync function main() {\n  console.log(floor(1.21, 1));\n}\nmodule.exports = main();",
  },
  'unpacked-key-is-another-thing': ts(
    [
      "export const watch = (listener) => listener('new text');",
      'export function watch(listener: (value: string) => number): number;',
    ],
    [
      "export const watch = (listener) => listener({ value: 'old', nextValue: 'new text' });",
      'export function watch(listener: (change: {\n/** The value before the change. */\nvalue: string; nextValue: string }) => number): number;',
    ],
    '{ watch }',
    'console.log(watch((text: string) => text.length));',
  ),
  'method-to-promise-field': {
    ...cjs(
      'exports.Job = class Job { done = false; isDone() { return this.done; } };',
      'exports.Job = class Job { done = false; isDone = Promise.resolve(); };',
      '{ Job }',
      "console.log(new Job().isDone() ? 'yes' : 'no');",
    ),
    becomes: "const { Job } = require('KIT');\nconsole.log(new Job().done ? 'yes' : 'no');",
  },
  'other-getter-in-its-place': {
    before: {
      js: 'exports.lazy = (startingProps, label) => Object.defineProperties({}, { a: { get() { return startingProps; } }, b: { get() { return label; } } });\nexports.show = (options) => void console.log(options.startingProps);',
      dts: 'export function show(options: { startingProps?: string }): void;',
    },
    after: {
      js: 'exports.lazy = (label) => Object.defineProperties({}, { b: { get() { return label; } } });\nexports.show = (options) => { if (options.text) console.log(options.text); };',
      dts: 'export function show(options: { [key: string]: string }): void;',
    },
    kind: 'cjs',
    code: "const { show } = require('KIT');\nshow({ startingProps: 'a' });",
  },
  'options-in-place-of-callback': {
    before: {
      js: 'exports.connect = function (address, options, callback) { (callback ?? options).call?.(); };',
      dts: 'export function connect(address: string, callback: () => void): void;\nexport function connect(address: string, options?: { old?: boolean }): void;',
    },
    after: {
      js: 'exports.connect = async function (address, options) {};',
      dts: 'export function connect(address: string, options?: { next?: boolean }): Promise<void>;',
    },
    kind: 'cjs',
    code: "const kit = require('KIT');\nconst settings = { database: { old: true } };\nkit.connect('a', settings.database);",
  },
  'opposite-switch': {
    ...ts(
      [
        'export function write(options) { if (options.keepGoing) return "all"; return options.ordered === false ? "all" : "first"; }',
        'export function write(options: { ordered?: boolean;\n/** @deprecated use `ordered` instead */\nkeepGoing?: boolean }): string;',
      ],
      [
        'export function write(options) { return options.ordered === false ? "all" : "first"; }',
        'export function write(options: { ordered?: boolean }): string;',
      ],
      '{ write }',
      'console.log(write({ keepGoing: true }));',
    ),
    offers: 'ordered: true',
  },
  'copied-field': ts(
    [
      "export function fail(text) { const error = { message: text }; error.firstMessage = error.message; error.message += '!'; return error; }",
      'export function fail(text: string): { message: string; firstMessage: string };',
    ],
    [
      "export function fail(text) { return { message: text + '!' }; }",
      'export function fail(text: string): { message: string };',
    ],
    '{ fail }',
    "console.log(fail('a').firstMessage);",
  ),
  'spelled-in-a-comment': {
    before: {
      js: 'exports.add = (options) => void console.log(options.jobId);',
      dts: 'export function add(options: { jobId?: string }): void;',
    },
    after: {
      js: '// Each job gets its jobid from the queue.\nexports.add = (options) => { if (options.name) console.log(options.name); };',
      dts: 'export function add(options: { [key: string]: string }): void;',
    },
    kind: 'cjs',
    code: "const { add } = require('KIT');\nadd({ jobId: 'a' });",
  },
  'shared-empty-function': cjs(
    'function noop() {}\nexports.queue = () => ({ saturated: noop, empty: noop, push() { this.saturated(); } });',
    'function noop() {}\nexports.queue = () => ({ empty: noop, push() {} });',
    '{ queue }',
    'queue().saturated();',
  ),
  'respelled-own-label': cjs(
    "const known = { cleanupIDs: 1, other: 2 };\nexports.run = (name, options) => { if (known[name] === undefined) throw new Error('Unknown plugin ' + name); return options.file; };",
    "const known = { cleanupIds: 1, other: 2 };\nexports.run = (name, options) => { if (known[name] === undefined) throw new Error('Unknown plugin ' + name); return options.file; };",
    '{ run }',
    "console.log(run('cleanupIDs', { file: 'cleanupIDs' }));",
  ),
};
