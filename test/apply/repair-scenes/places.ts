import { SLUG, type Scene } from './scene.ts';

export const readme = (code: string): string => `# KIT\n\n\`\`\`js\n${code}\n\`\`\`\n`;
const WORDS = Array.from({ length: 120 }, (_, index) => `word${index}`);
const grammar = (names: string, count: number): string =>
  `module.exports = { names: '${names}', keywords: '${WORDS.slice(0, count).join(' ')}'.split(' ') };`;
const PAGE = 'export class Page { raw = { title: "a" }; marks = []; OWN }';

export const readmes: Record<string, Scene> = {
  'readme-result': {
    before: { js: 'exports.up = (text) => text.toUpperCase();', 'README.md': readme("kit.up('a');\n//=> 'A'") },
    after: {
      js: 'exports.shout = (text) => `${text}`.toLocaleUpperCase();',
      'README.md': readme('shout("a");\n//=> "A"'),
    },
    kind: 'cjs',
    code: "const kit = require('KIT');\nconsole.log(kit.up('b'));",
    becomes: "const kit = require('KIT');\nconsole.log(kit.shout('b'));",
  },
  'readme-other-result': {
    before: { js: 'exports.up = (text) => text.toUpperCase();', 'README.md': readme("kit.up('a'); //=> 'A'") },
    after: { js: 'exports.twice = (text) => [text, text].join("");', 'README.md': readme("kit.twice('a'); //=> 'aa'") },
    kind: 'cjs',
    code: "const kit = require('KIT');\nconsole.log(kit.up('b'));",
    offers: 'kit.twice',
  },
  'readme-import': {
    before: {
      js: 'module.exports = (text) => text + "!";',
      'README.md': readme("var cheer = require('KIT');\nuse(cheer [, options]);"),
    },
    after: {
      js: 'exports.loud = function (words) { return `${words}!`; };\nexports.soft = function (words) { return `${words}.`; };',
      'README.md': readme("import { loud as cheer } from 'KIT';"),
    },
    kind: 'cjs',
    code: "const cheer = require('KIT');\nconsole.log(cheer('a'));",
    becomes: "const { loud: cheer } = require('KIT');\nconsole.log(cheer('a'));",
  },
};

const ENCODE = 'encode(text) { return text.repeat(this.size); }';

export const places: Record<string, Scene> = {
  'onto-class': {
    before: { esm: `export function slug${SLUG}` },
    after: { esm: `export class Texts { static slug${SLUG} }` },
    kind: 'mjs',
    code: "import { slug } from 'KIT';\nconsole.log(slug('A b'));",
    becomes: "import { Texts } from 'KIT';\nconsole.log(Texts.slug('A b'));",
  },
  'onto-class-other-code': {
    before: { esm: `export function encode${SLUG}` },
    after: { esm: 'export class Hex { static encode(text) { return Buffer.from(text).toString("hex"); } }' },
    kind: 'mjs',
    code: "import { encode } from 'KIT';\nconsole.log(encode('A b'));",
  },
  'holder-gone': {
    before: { js: `exports.texts = { slug${SLUG} };` },
    after: { js: `exports.slug = function ${SLUG};` },
    kind: 'cjs',
    code: "const kit = require('KIT');\nconsole.log(kit.texts.slug('A b'));",
    becomes: "const kit = require('KIT');\nconsole.log(kit.slug('A b'));",
  },
  'holder-changed': {
    before: { js: `exports.utils = { slug${SLUG}, size: (text) => text.length };` },
    after: { js: `exports.utils = { size: (text) => text.length };\nexports.texts = { slug${SLUG} };` },
    kind: 'cjs',
    code: "const kit = require('KIT');\nconsole.log(kit.utils.slug('A b'), kit.utils.size('a'));",
    becomes: "const kit = require('KIT');\nconsole.log(kit.texts.slug('A b'), kit.utils.size('a'));",
  },
  'namesake-on-another-holder': {
    before: { js: `exports.hex = { size: 2, ${ENCODE} };\nexports.octal = { size: 3, ${ENCODE} };` },
    after: { js: `exports.hex = { size: 2 };\nexports.octal = { size: 3, ${ENCODE} };` },
    kind: 'cjs',
    code: "const kit = require('KIT');\nconsole.log(kit.hex.encode('a'));",
  },
  'method-on-a-new-holder': {
    before: { js: `exports.hex = { size: 2, ${ENCODE} };` },
    after: { js: `exports.hex = { size: 2 };\nexports.octal = { size: 3, ${ENCODE} };` },
    kind: 'cjs',
    code: "const kit = require('KIT');\nconsole.log(kit.hex.encode('a'));",
  },
  'imported-holder-changed': {
    before: { esm: `export const utils = { slug${SLUG}, size: (text) => text.length };` },
    after: { esm: `export const utils = { size: (text) => text.length };\nexport const texts = { slug${SLUG} };` },
    kind: 'mjs',
    code: "import { utils } from 'KIT';\nconsole.log(utils.slug('A b'));",
    becomes: "import { texts } from 'KIT';\nconsole.log(texts.slug('A b'));",
  },
  'value-set-in-a-wrapper': {
    before: {
      js: `(function () {\n  var Slugger = function ${SLUG};\n  if (typeof module === 'object') { exports = module.exports = Slugger; }\n})();`,
    },
    after: { esm: `export function Slugger${SLUG}` },
    kind: 'mjs',
    code: "import slug from 'KIT';\nconsole.log(slug('A b'));",
    becomes: "import { Slugger as slug } from 'KIT';\nconsole.log(slug('A b'));",
  },
  'promise-twin-no-longer-needed': {
    before: {
      esm: 'export function toCsv(rows, done) { return done(null, rows.join()); }\nexport const toCsvAsync = async (rows) => rows.join();',
      dts: 'export function toCsv(rows: number[], done: (error: null, csv: string) => void): void;\nexport function toCsvAsync(rows: number[]): Promise<string>;',
    },
    after: {
      esm: 'export function toCsv(data) { return `${data}`; }',
      dts: 'export function toCsv(data: number[]): string;',
    },
    kind: 'ts',
    code: "import { toCsvAsync } from 'KIT';\nconsole.log(await toCsvAsync([1, 2]));",
    becomes: "import { toCsv } from 'KIT';\nconsole.log(await toCsv([1, 2]));",
  },
  'option-shorthand-gone': {
    before: {
      js: "exports.send = (options) => {\n  if (typeof options.timeout === 'number') { options.timeout = { request: options.timeout }; }\n  return options.timeout.request;\n};",
    },
    after: {
      js: "exports.send = (options) => {\n  if (typeof options.timeout !== 'object') throw new TypeError('Expected an object');\n  return options.timeout.request;\n};",
    },
    kind: 'cjs',
    code: "const kit = require('KIT');\nconsole.log(kit.send({ timeout: 500, name: 'a' }), JSON.stringify({ timeout: 9 }));",
    becomes:
      "const kit = require('KIT');\nconsole.log(kit.send({ timeout: { request: 500 }, name: 'a' }), JSON.stringify({ timeout: 9 }));",
  },
  'options-of-a-computed-type': {
    before: {
      js: 'function parser(options) { return options.limit; }\nmodule.exports = parser;',
      dts: 'declare function parser(options: { limit?: number; strict?: boolean }): number;\nexport = parser;',
    },
    after: {
      js: 'exports.parser = function parser(options) { return options.limit; };',
      dts: 'declare const defaults: { limit: number };\ntype Options = { [Key in keyof typeof defaults]?: number } & { strict?: boolean };\nexport function parser(options: Options): number;',
    },
    kind: 'cjs',
    code: "const parser = require('KIT');\nconsole.log(parser({ limit: 2 }));",
    becomes: "const { parser } = require('KIT');\nconsole.log(parser({ limit: 2 }));",
  },
  'value-behind-a-default': {
    before: {
      js: "const plugin = require('./plugin');\nmodule.exports = plugin.default;",
      'plugin.js':
        'class Copier { constructor(patterns = []) { this.count = patterns.length; } }\nexports.default = Copier;',
    },
    after: {
      js: "class Copier { constructor(options) { if (Array.isArray(options)) throw new Error('Invalid options'); this.count = options.patterns.length; } }\nmodule.exports = Copier;",
    },
    kind: 'cjs',
    code: "const Copier = require('KIT');\nconsole.log(new Copier(['a']).count);",
    becomes: "const Copier = require('KIT');\nconsole.log(new Copier({ patterns: ['a'] }).count);",
  },
  'method-to-function': {
    before: {
      esm: PAGE.replace('OWN', 'mark(text) { this.marks.push(text); return this.marks.length; }'),
      dts: 'export class Page {\n/** @deprecated Use `addMark()` from `KIT/marks` instead. */\nmark(text: string): number }',
    },
    after: {
      esm: PAGE.replace('OWN', ''),
      dts: 'export class Page {}',
      'marks.js': 'export const addMark = (page, text) => page.marks.push(text);',
      'marks.d.ts': "import { Page } from './index.js';\nexport function addMark(page: Page, text: string): number;",
      exports: { '.': './index.js', './marks': './marks.js' },
    },
    kind: 'ts',
    code: "import { Page } from 'KIT';\nconsole.log(new Page().mark('a'));",
    becomes:
      "import { Page } from 'KIT';\nimport { addMark } from 'KIT/marks';\nconsole.log(addMark(new Page(), 'a'));",
  },
  'member-nested': {
    before: {
      esm: 'export const form = () => ({ errors: ["a"], reset() {} });',
      dts: 'export interface Form { errors: string[]; reset(): void }\nexport function form(): Form;',
    },
    after: {
      esm: 'export const form = () => ({ state: { errors: ["a"] }, reset() {} });',
      dts: 'export interface State { errors: string[] }\nexport interface Form { state: State; reset(): void }\nexport function form(): Form;',
    },
    kind: 'ts',
    code: "import { form } from 'KIT';\nconst { errors } = form();\nconsole.log(errors);\nconsole.log(form().errors);",
    becomes:
      "import { form } from 'KIT';\nconst { state: { errors } } = form();\nconsole.log(errors);\nconsole.log(form().state.errors);",
  },
  'namesake-was-below': {
    before: {
      esm: 'export const get = () => ({ headers: { a: 1 }, config: { headers: {} } });',
      dts: 'export interface Options { headers?: object }\nexport interface Reply { config: Options; headers: object }\nexport function get(): Reply;',
    },
    after: {
      esm: 'export const get = () => ({ config: { headers: {} } });',
      dts: 'export interface Prepared { headers: object }\nexport interface Reply { config: Prepared }\nexport function get(): Reply;',
    },
    kind: 'ts',
    code: "import { get } from 'KIT';\nconsole.log(get().headers);",
  },
  'namesake-below': {
    before: {
      esm: 'export const user = { id: 1, name: "a" };',
      dts: 'export interface User { id: number; name: string }\nexport const user: User;',
    },
    after: {
      esm: 'export const user = { team: { id: 2 }, name: "a" };',
      dts: 'export interface Team { id: number }\nexport interface User { team: Team; name: string }\nexport const user: User;',
    },
    kind: 'ts',
    code: "import { user } from 'KIT';\nconsole.log(user.id);",
    offers: 'user.team.id',
  },
  'file-renamed': {
    before: { js: '', 'cs.js': grammar('cs', 110) },
    after: { js: '', 'csharp.js': grammar('csharp cs', 120), 'other.js': grammar('other', 30) },
    kind: 'cjs',
    code: "const grammar = require('KIT/cs');\nconsole.log(grammar.keywords[0]);",
    becomes: "const grammar = require('KIT/csharp');\nconsole.log(grammar.keywords[0]);",
  },
  'short-file-replaced': {
    before: { js: '', 'md5.js': "module.exports = (text) => ['md5', text].join();" },
    after: { js: '', 'sha.js': "// Takes the place of md5.\nmodule.exports = (text) => ['sha', text].join();" },
    kind: 'cjs',
    code: "const hash = require('KIT/md5');\nconsole.log(hash('a'));",
  },
  'function-to-value': {
    before: { js: "const names = ['a'];\nexports.names = function () { return names; };" },
    after: { js: "exports.names = ['a'];" },
    kind: 'cjs',
    code: "const kit = require('KIT');\nconsole.log(kit.names().length);",
    becomes: "const kit = require('KIT');\nconsole.log(kit.names.length);",
  },
  'type-dropped': {
    before: {
      esm: '',
      dts: 'export interface Hue { degrees: number }\n/** A colour. */\nexport interface Shade {\n  /** Its hue. */\n  hue: Hue;\n}',
    },
    after: { esm: '', dts: 'export interface Hue { degrees: number }' },
    kind: 'ts',
    code: "import type { Hue, Shade } from 'KIT';\nconst hue: Hue = { degrees: 1 };\nconsole.log({ hue } satisfies Shade);",
    becomes:
      "import type { Hue } from 'KIT';\n\ninterface Shade {\n  hue: Hue;\n}\nconst hue: Hue = { degrees: 1 };\nconsole.log({ hue } satisfies Shade);",
  },
  'own-entry': {
    before: { esm: `export function slug${SLUG}`, exports: { '.': './index.js' } },
    after: {
      esm: 'export const one = 1;',
      'text.js': `export default function slug${SLUG}`,
      exports: { '.': './index.js', './text': './text.js' },
    },
    kind: 'mjs',
    code: "import { slug } from 'KIT';\nconsole.log(slug('A b'));",
    becomes: "import slug from 'KIT/text';\nconsole.log(slug('A b'));",
  },
  'argument-into-callback': {
    before: {
      esm: 'export const listen = (port, host) => [port, host].join();',
      dts: 'export function listen(port: number, host: any): string;',
    },
    after: {
      esm: 'export const listen = (options, callback) => callback(String(options.port));',
      dts: 'export function listen(options: { port: number }, callback: any): string;',
    },
    kind: 'ts',
    code: "import { listen } from 'KIT';\nconsole.log(listen(80, 'here'));",
  },
  'key-beside-another': {
    before: { js: 'exports.run = (options) => [options.lazy || options.boundary, options.lazy].join();' },
    after: {
      js: 'exports.run = (options) => { const mode = options.lazy || options.throws; return `${mode},${options.lazy ?? ""}`; };',
    },
    kind: 'cjs',
    code: "const kit = require('KIT');\nconsole.log(kit.run({ boundary: true }));",
  },
};
