import { SLUG, type Scene } from './scene.ts';

export const shapes: Record<string, Scene> = {
  'to-named': {
    before: { js: `module.exports = function ${SLUG};` },
    after: { js: `exports.tidy = function ${SLUG};\nexports.version = 2;` },
    kind: 'cjs',
    code: "const slug = require('KIT');\nconsole.log(slug('A b'));",
    becomes: "const { tidy: slug } = require('KIT');\nconsole.log(slug('A b'));",
  },
  'to-default': {
    before: { esm: `export function slug${SLUG}`, dts: 'export function slug(text: string): string;' },
    after: { esm: `export default function ${SLUG}`, dts: 'export default function (text: string): string;' },
    kind: 'ts',
    code: "import { slug } from 'KIT';\nconsole.log(slug('A b'));",
    becomes: "import slug from 'KIT';\nconsole.log(slug('A b'));",
  },
  'default-gone': {
    before: { js: `exports.slug = function ${SLUG};` },
    after: { esm: `export function slug${SLUG}` },
    kind: 'mjs',
    code: "import kit from 'KIT';\nconst { slug } = kit;\nconsole.log(slug('A b'));",
    becomes: "import * as kit from 'KIT';\nconst { slug } = kit;\nconsole.log(slug('A b'));",
  },
  'behind-default': {
    before: { js: `module.exports = function ${SLUG};` },
    after: {
      js: `Object.defineProperty(exports, '__esModule', { value: true });\nexports.default = function ${SLUG};`,
    },
    kind: 'cjs',
    code: "const slug = require('KIT');\nconsole.log(slug('A b'));",
    becomes: "const { default: slug } = require('KIT');\nconsole.log(slug('A b'));",
  },
  'es-module': {
    before: { js: `module.exports = function ${SLUG};` },
    after: { esm: `await 0;\nexport default function ${SLUG}` },
    kind: 'cjs',
    code: "const slug = require('KIT');\n\nasync function main() {\n  console.log(slug('A b'));\n}\nmodule.exports = main();",
    becomes:
      "async function main() {\n  const { default: slug } = await import('KIT');\n  console.log(slug('A b'));\n}\nmodule.exports = main();",
  },
  'es-module-cannot-wait': {
    before: { js: `module.exports = function ${SLUG};` },
    after: { esm: `await 0;\nexport default function ${SLUG}` },
    kind: 'cjs',
    code: "const slug = require('KIT');\nconst title = () => slug('A b');\nconsole.log(title());",
  },
  'needs-new': {
    before: {
      js: 'function Cache(max) { if (!(this instanceof Cache)) return new Cache(max); this.max = max; }\nmodule.exports = Cache;',
    },
    after: { js: 'module.exports = class Cache { constructor(max) { this.max = max; } };' },
    kind: 'cjs',
    code: "const cache = require('KIT');\nconsole.log(cache(3).max);",
    becomes: "const cache = require('KIT');\nconsole.log(new cache(3).max);",
  },
  'needs-extension': {
    before: { esm: '', 'text.js': `export function slug${SLUG}`, exports: { '.': './index.js', './*': './*.js' } },
    after: { esm: '', 'text.js': `export function slug${SLUG}`, exports: { '.': './index.js', './*': './*' } },
    kind: 'mjs',
    code: "import { slug } from 'KIT/text';\nconsole.log(slug('A b'));",
    becomes: "import { slug } from 'KIT/text.js';\nconsole.log(slug('A b'));",
  },
};

export const signatures: Record<string, Scene> = {
  'to-options': {
    before: {
      esm: 'export function connect(host, port, secure = false) { return [host, port, secure].join(); }',
      dts: 'export function connect(host: string, port: number, secure?: boolean): string;',
    },
    after: {
      esm: 'export function connect({ host, port, secure = false }) { return [host, port, secure].join(); }',
      dts: 'export interface Options { host: string; port: number; secure?: boolean }\nexport function connect(options: Options): string;',
    },
    kind: 'ts',
    code: "import { connect } from 'KIT';\nconst host = 'a';\nconsole.log(connect(host, 80, true));",
    becomes:
      "import { connect } from 'KIT';\nconst host = 'a';\nconsole.log(connect({ host, port: 80, secure: true }));",
  },
  'to-options-untyped': {
    before: { js: 'exports.clip = function (text, length, tail) { return text.slice(0, length) + tail; };' },
    after: { js: 'exports.clip = function (text, { length, tail }) { return text.slice(0, length) + tail; };' },
    kind: 'cjs',
    code: "const { clip } = require('KIT');\nconsole.log(clip('abcd', 2, '!'));",
    becomes: "const { clip } = require('KIT');\nconsole.log(clip('abcd', { length: 2, tail: '!' }));",
  },
  reordered: {
    before: {
      esm: 'export const repeat = (text, count) => text.repeat(count);',
      dts: 'export function repeat(text: string, count: number): string;',
    },
    after: {
      esm: 'export const repeat = (count, text) => text.repeat(count);',
      dts: 'export function repeat(count: number, text: string): string;',
    },
    kind: 'ts',
    code: "import { repeat } from 'KIT';\nconsole.log(repeat('a', 2));",
    becomes: "import { repeat } from 'KIT';\nconsole.log(repeat(2, 'a'));",
  },
  'renamed-option': {
    before: {
      esm: "export function label(text, { colour = 'red', bold }) { return [text, colour, bold].join(); }",
      dts: 'export function label(text: string, options: { colour?: string; bold?: boolean }): string;',
    },
    after: {
      esm: "export function label(text, { tint = 'red', bold }) { return [text, tint, bold].join(); }",
      dts: 'export function label(text: string, options: { tint?: string; bold?: boolean }): string;',
    },
    kind: 'ts',
    code: "import { label } from 'KIT';\nconst colour = 'blue';\nconsole.log(label('a', { colour }));",
    becomes: "import { label } from 'KIT';\nconst colour = 'blue';\nconsole.log(label('a', { tint: colour }));",
  },
  'option-with-fallback': {
    before: {
      esm: 'export function run(options) { const tries = options.attempts ?? options.retries ?? 1; return tries; }',
      dts: 'export function run(options: { attempts?: number; retries?: number }): number;',
    },
    after: {
      esm: 'export function run(options) { return options.attempts ?? 1; }',
      dts: 'export function run(options: { attempts?: number }): number;',
    },
    kind: 'ts',
    code: "import { run } from 'KIT';\nconsole.log(run({ retries: 3 }));",
    becomes: "import { run } from 'KIT';\nconsole.log(run({ attempts: 3 }));",
  },
  'fallback-of-another-object': {
    before: {
      esm: 'export const tag = (options, row = {}) => [options.name, row.title ?? row.name].join();',
      dts: 'export function tag(options: { name?: string; title?: string }): string;',
    },
    after: {
      esm: 'export const tag = (options, row = {}) => String(row.title);',
      dts: 'export function tag(options: { title?: string }): string;',
    },
    kind: 'ts',
    code: "import { tag } from 'KIT';\nconsole.log(tag({ name: 'a' }));",
  },
  'option-in-other-unit': {
    before: {
      esm: 'export function wait(options) { return options.timeout * 1000; }',
      dts: 'export interface Options { timeout?: number }\nexport function wait(options: Options): number;',
    },
    after: {
      esm: 'export function wait(options) { return options.timeoutMs; }',
      dts: 'export interface Options { timeoutMs?: number }\nexport function wait(options: Options): number;',
      notes: '- `timeout` was renamed to `timeoutMs`.',
    },
    kind: 'ts',
    code: "import { wait } from 'KIT';\nconsole.log(wait({ timeout: 3 }));",
    offers: 'timeoutMs: 3',
  },
  'now-a-promise': {
    before: { esm: 'export const load = (id) => ({ id });', dts: 'export function load(id: number): { id: number };' },
    after: {
      esm: 'export const load = async (id) => ({ id });',
      dts: 'export function load(id: number): Promise<{ id: number }>;',
    },
    kind: 'ts',
    code: "import { load } from 'KIT';\nasync function show() {\n  const row = load(1);\n  console.log(row.id, load(2).id);\n}\nawait show();",
    becomes:
      "import { load } from 'KIT';\nasync function show() {\n  const row = await load(1);\n  console.log(row.id, (await load(2)).id);\n}\nawait show();",
  },
  'method-now-a-promise': {
    before: { js: "exports.Meter = class Meter { report() { return ' a '; } };" },
    after: { js: "exports.Meter = class Meter { async report() { return ' a '; } };" },
    kind: 'cjs',
    code: "const { Meter } = require('KIT');\nconst meter = new Meter();\nconst show = async () => console.log(meter.report().trim());\nmodule.exports = show();",
    becomes:
      "const { Meter } = require('KIT');\nconst meter = new Meter();\nconst show = async () => console.log((await meter.report()).trim());\nmodule.exports = show();",
  },
  'promise-cannot-wait': {
    before: { esm: 'export const load = (id) => ({ id });', dts: 'export function load(id: number): { id: number };' },
    after: {
      esm: 'export const load = async (id) => ({ id });',
      dts: 'export function load(id: number): Promise<{ id: number }>;',
    },
    kind: 'ts',
    code: "import { load } from 'KIT';\nasync function show() {\n  console.log([1].map((id) => load(id).id));\n}\nawait show();",
  },
  'callback-to-promise': {
    before: { js: 'module.exports = { read(path, callback) { callback(null, path); } };' },
    after: { js: 'module.exports = { async read(path) { return path; } };' },
    kind: 'cjs',
    code: "const kit = require('KIT');\nmodule.exports = new Promise((done) => {\n  kit.read('a', (error, text) => done(console.log(error, text)));\n});",
    becomes:
      "const kit = require('KIT');\nconst { callbackify } = require('node:util');\nmodule.exports = new Promise((done) => {\n  callbackify(async () => kit.read('a'))((error, text) => done(console.log(error, text)));\n});",
  },
  'this-argument': {
    before: {
      js: 'exports.each = function (list, visit, thisArg) { list.forEach((item) => visit.call(thisArg, item)); };',
    },
    after: { js: 'exports.each = function (list, visit) { list.forEach((item) => visit(item)); };' },
    kind: 'cjs',
    code: "const kit = require('KIT');\nkit.each([1], function (item) { console.log(this.base + item); }, { base: 2 });",
    becomes:
      "const kit = require('KIT');\nkit.each([1], function (item) { console.log(this.base + item); }.bind({ base: 2 }));",
  },
  'one-value': {
    before: { esm: 'export const open = (path) => path;', dts: 'export function open(path: string): string;' },
    after: {
      esm: 'export const open = (path, mode) => mode && path;',
      dts: "type Mode = 'read';\nexport function open(path: string, mode: Mode): string;\nexport {};",
    },
    kind: 'ts',
    code: 'import { open } from "KIT";\nconsole.log(open("a"));',
    becomes: 'import { open } from "KIT";\nconsole.log(open("a", "read"));',
  },
  'old-default': {
    before: {
      esm: "export function hash(text, method = 'md5') { return method + text; }",
      dts: "export function hash(text: string, method?: 'sha1' | 'md5'): string;",
    },
    after: {
      esm: 'export function hash(text, method) { return method + text; }',
      dts: "export function hash(text: string, method: 'sha1' | 'md5'): string;",
    },
    kind: 'ts',
    code: "import { hash } from 'KIT';\nconsole.log(hash('a'));",
    becomes: "import { hash } from 'KIT';\nconsole.log(hash('a', 'md5'));",
  },
  'two-values': {
    before: { esm: "export const hash = (text) => 'md5' + text;", dts: 'export function hash(text: string): string;' },
    after: {
      esm: 'export const hash = (text, method) => method + text;',
      dts: "export function hash(text: string, method: 'sha1' | 'md5'): string;",
    },
    kind: 'ts',
    code: "import { hash } from 'KIT';\nconsole.log(hash('a'));",
  },
  'only-together': {
    before: {
      esm: '/** @deprecated Use `render` instead. */\nexport const draw = (text, width) => text.padEnd(width);',
      dts: '/** @deprecated Use `render` instead. */\nexport function draw(text: string, width: number): string;',
    },
    after: {
      esm: 'export const render = async ({ text, width }) => text.padEnd(width);',
      dts: 'export function render(options: { text: string; width: number }): Promise<string>;',
    },
    kind: 'ts',
    code: "import { draw } from 'KIT';\nconsole.log(draw('a', 3).length);",
    becomes: "import { render } from 'KIT';\nconsole.log((await render({ text: 'a', width: 3 })).length);",
  },
};
