import { SLUG, type Scene } from './scene.ts';

const REQUEST = 'exports.request = function (url, options) { return JSON.stringify([url, options]); };';

export const wrappers: Record<string, Scene> = {
  'wrapper-adds-option': {
    before: {
      js: `${REQUEST}\n/** @deprecated */\nexports.getJson = function (url) { console.warn('getJson is deprecated'); return exports.request(url, { json: true }); };`,
    },
    after: { js: REQUEST },
    kind: 'cjs',
    code: 'const kit = require("KIT");\nconsole.log(kit.getJson("/a" /* home */));',
    becomes: 'const kit = require("KIT");\nconsole.log(kit.request("/a" /* home */, { json: true }));',
  },
  'wrapper-converts': {
    before: {
      esm: 'export function delay(ms) { return `${ms} ms`; }\nexport const delaySeconds = (seconds) => delay(seconds * 1000);',
      dts: 'export function delay(ms: number): string;\n/** @deprecated Use `delay` instead. */\nexport function delaySeconds(seconds: number): string;',
    },
    after: {
      esm: 'export function delay(ms) { return `${ms} ms`; }',
      dts: 'export function delay(ms: number): string;',
    },
    kind: 'ts',
    code: "import { delaySeconds } from 'KIT';\nconst pause = 2;\nconsole.log(delaySeconds(pause + 1));",
    becomes: "import { delay } from 'KIT';\nconst pause = 2;\nconsole.log(delay((pause + 1) * 1000));",
  },
  'wrapper-negates': {
    before: {
      js: 'function isValid(value) { return value > 0; }\nfunction isInvalid(value) { return !isValid(value); }\nmodule.exports = { isValid, isInvalid };',
    },
    after: { js: 'function isValid(value) { return value > 0; }\nmodule.exports = { isValid };' },
    kind: 'cjs',
    code: "const { isInvalid } = require('KIT');\nconsole.log(isInvalid(1), isInvalid(0).toString());",
    becomes: "const { isValid } = require('KIT');\nconsole.log(!isValid(1), (!isValid(0)).toString());",
  },
  'wrapper-swaps': {
    before: {
      esm: 'export function has(list, item) { return list.includes(item); }\n/** @deprecated Use `has` instead. */\nexport function isIn(item, list) { return has(list, item); }',
    },
    after: { esm: 'export function has(list, item) { return list.includes(item); }' },
    kind: 'mjs',
    code: "import { has, isIn } from 'KIT';\nconsole.log(isIn('a', 'abc'), has('a', 'abc'));",
    becomes: "import { has } from 'KIT';\nconsole.log(has('abc', 'a'), has('a', 'abc'));",
  },
  'wrapper-method': {
    before: {
      esm: 'export class Store { async find(query) { return [query]; }\n async findById(id) { return this.find({ id }); } }',
      dts: 'export class Store { find(query: object): Promise<object[]>;\n /** @deprecated */\n findById(id: number): Promise<object[]> }',
    },
    after: {
      esm: 'export class Store { async find(query) { return [query]; } }',
      dts: 'export class Store { find(query: object): Promise<object[]> }',
    },
    kind: 'ts',
    code: "import { Store } from 'KIT';\nconst store = new Store();\nconsole.log(await store.findById(7));",
    becomes: "import { Store } from 'KIT';\nconst store = new Store();\nconsole.log(await store.find({ id: 7 }));",
  },
  'wrapper-constructs': {
    before: {
      js: 'class Pool { constructor(size) { this.size = size; } }\nexports.Pool = Pool;\nexports.createPool = (size = 4) => new Pool(size);',
    },
    after: { js: 'class Pool { constructor(size) { this.size = size; } }\nexports.Pool = Pool;' },
    kind: 'cjs',
    code: "const kit = require('KIT');\nconsole.log(kit.createPool().size);",
    becomes: "const kit = require('KIT');\nconsole.log(new kit.Pool(4).size);",
  },
  'wrapper-handed-on': {
    before: {
      esm: 'export const round = (value, digits) => value.toFixed(digits);\n/** @deprecated Use `round` instead. */\nexport const money = (value) => round(value, 2);',
    },
    after: { esm: 'export const round = (value, digits) => value.toFixed(digits);' },
    kind: 'mjs',
    code: "import { money } from 'KIT';\nconsole.log([1, 2].map(money));",
    becomes: "import { round } from 'KIT';\nconsole.log([1, 2].map((value) => round(value, 2)));",
  },
  'wrapper-does-more': {
    before: {
      js: 'const seen = [];\nexports.save = (row) => seen.length + row;\n/** @deprecated Use `save` instead. */\nexports.store = (row) => { seen.push(row); return exports.save(row); };',
    },
    after: { js: 'const seen = [];\nexports.save = (row) => seen.length + row;' },
    kind: 'cjs',
    code: "const kit = require('KIT');\nconsole.log(kit.store(1));",
    offers: 'kit.save(1)',
  },
  'wrapper-reads-twice': {
    before: { js: 'exports.area = (w, h) => w * h;\nexports.square = (side) => exports.area(side, side);' },
    after: { js: 'exports.area = (w, h) => w * h;' },
    kind: 'cjs',
    code: "const kit = require('KIT');\nlet side = 2;\nconsole.log(kit.square(side++));",
  },
  'wrapper-of-reordered': {
    before: {
      js: 'exports.pad = (text, width) => text.padEnd(width);\nexports.cell = (text) => exports.pad(text, 8);',
    },
    after: { js: 'exports.pad = (width, text) => String(text).padEnd(width);' },
    kind: 'cjs',
    code: "const kit = require('KIT');\nconsole.log([kit.cell('a')]);",
  },
  alias: {
    before: { js: `function slugify${SLUG}\nmodule.exports = { slugify, toSlug: slugify };` },
    after: { js: `function slugify${SLUG}\nmodule.exports = { slugify };` },
    kind: 'cjs',
    code: "const { toSlug } = require('KIT');\nconsole.log(toSlug('A b'));",
    becomes: "const { slugify } = require('KIT');\nconsole.log(slugify('A b'));",
  },
  'alias-of-constant': {
    before: { esm: 'export const MAX_SIZE = 64;\nexport const LIMIT = MAX_SIZE;' },
    after: { esm: 'export const MAX_SIZE = 64;' },
    kind: 'mjs',
    code: "import { LIMIT } from 'KIT';\nconsole.log(LIMIT);",
    becomes: "import { MAX_SIZE } from 'KIT';\nconsole.log(MAX_SIZE);",
  },
};

export const moves: Record<string, Scene> = {
  renamed: {
    before: { esm: `export function slug${SLUG}`, dts: 'export function slug(text: string): string;' },
    after: {
      esm: `export function shout(text) { return text.toUpperCase(); }\nexport function kebab${SLUG}`,
      dts: 'export function shout(text: string): string;\nexport function kebab(text: string): string;',
    },
    kind: 'ts',
    code: '\uFEFFimport {\r\n\tslug, // ours\r\n} from "KIT"\r\nconsole.log(slug(\'A b\'))',
    becomes: '\uFEFFimport {\r\n\tkebab, // ours\r\n} from "KIT"\r\nconsole.log(kebab(\'A b\'))',
  },
  'renamed-short': {
    before: { js: 'exports.sum = (a, b) => a + b;' },
    after: { js: 'exports.add = (left, right) => left + right;\nexports.subtract = (a, b) => a - b;' },
    kind: 'cjs',
    code: "console.log(require('KIT').sum(3, 1));",
    becomes: "console.log(require('KIT').add(3, 1));",
  },
  'renamed-class': {
    before: { esm: 'export class Bag { items = []; put(item) { return this.items.push(item); } }' },
    after: { esm: 'export class Sack { items = []; put(item) { return this.items.push(item); } }' },
    kind: 'mjs',
    code: "import { Bag } from 'KIT';\nconsole.log(new Bag().put(1));",
    becomes: "import { Sack } from 'KIT';\nconsole.log(new Sack().put(1));",
  },
  'renamed-and-moved': {
    before: { esm: `export function slug${SLUG}\nexport const one = 1;` },
    after: {
      esm: 'export const one = 1;',
      'text.js': `export function kebab${SLUG}`,
      exports: { '.': './index.js', './text': './text.js' },
    },
    kind: 'mjs',
    code: "import { one, slug } from 'KIT';\nconsole.log(slug('A b'), one);",
    becomes: "import { one } from 'KIT';\nimport { kebab } from 'KIT/text';\nconsole.log(kebab('A b'), one);",
  },
  'type-of-its-form': {
    before: {
      esm: 'export {};',
      dts: 'interface View<P> { show(props: P): void }\nexport type Icon = View<{ size: 1 }>;\nexport {};',
    },
    after: {
      esm: 'export {};',
      dts: 'interface Part<P> { show(props: P): void }\nexport type IconNode = Icons[];\ntype Icons = 1;\nexport type KitIcon = Part<Omit<{ size: 1; ref: 2; key: 3; id: 4 }, "ref">>;\nexport {};',
    },
    kind: 'ts',
    code: "import type { Icon } from 'KIT';\nexport type Picture = Icon;\nconsole.log(1);",
    becomes: "import type { KitIcon } from 'KIT';\nexport type Picture = KitIcon;\nconsole.log(1);",
  },
  'equal-type': {
    before: {
      esm: 'export const floor = (value) => Math.floor(value);',
      dts: '/** Gives the whole number that is next to the value. */\nexport function floor(value: number): number;',
    },
    after: {
      esm: 'export const whole = (value) => Math.ceil(value);',
      dts: '/** Gives the whole number that is next to the value. */\nexport function whole(value: number): number;',
    },
    kind: 'ts',
    code: "import { floor } from 'KIT';\nconsole.log(floor(1.5));",
    offers: 'whole(1.5)',
  },
  'equal-code-other-constant': {
    before: { js: 'const UNIT = 1000;\nexports.toKb = function (bytes) { return Math.round(bytes / UNIT) + " kB"; };' },
    after: { js: 'const UNIT = 1024;\nexports.toKib = function (bytes) { return Math.round(bytes / UNIT) + " kB"; };' },
    kind: 'cjs',
    code: "const kit = require('KIT');\nconsole.log(kit.toKb(512000));",
    offers: 'toKib',
  },
  'like-words-and-code': {
    before: {
      js: '/** Gives a new list, with the number added to each item of this one. */\nexports.add = (list, number) => [...list].filter(Boolean).map((item) => Number(item) + Number(number));',
    },
    after: {
      js: '/** Gives a new list, with the number raised to each item of this one. */\nexports.raise = (list, number) => [...list].filter(Boolean).map((item) => Math.pow(Number(number), Number(item)));',
    },
    kind: 'cjs',
    code: "const kit = require('KIT');\nconsole.log(kit.add([1], 2));",
    offers: 'kit.raise',
  },
  'getter-to-method': {
    before: { js: 'exports.Bag = class { items = [1]; get size() { return this.items.length + 0; } };' },
    after: { js: 'exports.Bag = class { items = [1]; count() { return this.items.length + 0; } };' },
    kind: 'cjs',
    code: "const { Bag } = require('KIT');\nconsole.log(new Bag().size.toFixed());",
  },
  'into-default': {
    before: { esm: `export function slug${SLUG}` },
    after: { esm: `function slug${SLUG}\nconst kit = { slug };\nexport default kit;` },
    kind: 'mjs',
    code: "import { slug } from 'KIT';\nconsole.log(slug('A b'));",
    becomes: "import intoDefault from 'KIT';\nconsole.log(intoDefault.slug('A b'));",
  },
  tidy: {
    before: {
      esm: 'const tidy = async (path) => path;\ntidy.sync = (path, deep) => [path, deep].join();\nexport default tidy;',
      dts: 'declare const tidy: { (path: string): Promise<string>; sync(path: string, deep?: boolean): string };\nexport default tidy;',
    },
    after: {
      esm: 'export const tidy = async (path) => path;\nexport const tidySync = (path, deep) => [path, deep].join();',
      dts: 'export function tidy(path: string): Promise<string>;\nexport function tidySync(path: string, deep?: boolean): string;',
    },
    kind: 'ts',
    code: "import tidy from 'KIT';\nconsole.log(await tidy('a'));\nconsole.log(tidy.sync('b'));",
    becomes: "import { tidy, tidySync } from 'KIT';\nconsole.log(await tidy('a'));\nconsole.log(tidySync('b'));",
  },
  'rename-table': {
    before: { js: 'exports.up = (text) => text.toUpperCase();' },
    after: {
      js: 'exports.shout = (text) => `${text}`.toLocaleUpperCase();',
      notes: '| Before | After |\n| --- | --- |\n| `up()` | `shout()` |',
    },
    kind: 'cjs',
    code: "const kit = require('KIT');\nconsole.log(kit.up('a'));",
    becomes: "const kit = require('KIT');\nconsole.log(kit.shout('a'));",
  },
  'namesake-elsewhere': {
    before: { esm: "export function escape(text) { return text.replaceAll('<', '&lt;'); }\nexport const one = 1;" },
    after: {
      esm: 'export const one = 1;',
      'shell.js': 'export function escape(text) { return JSON.stringify(text); }',
      exports: { '.': './index.js', './shell': './shell.js' },
    },
    kind: 'mjs',
    code: "import { escape } from 'KIT';\nconsole.log(escape('<'));",
    offers: '/shell',
  },
  'split-off': {
    before: { js: `exports.one = 1;\nexports.slug = function ${SLUG};` },
    after: { js: 'exports.one = 1;', notes: '- `slug` has moved to its own package, `slug-part`.' },
    kind: 'cjs',
    code: "const { one, slug } = require('KIT');\nconsole.log(slug('A b'), one);",
    becomes: "const { one } = require('KIT');\nconst { slug } = require('slug-part');\nconsole.log(slug('A b'), one);",
  },
  'split-off-bare-words': {
    before: { esm: `export const one = 1;\nexport function slug${SLUG}` },
    after: { esm: 'export const one = 1;', notes: '- Removed slug(). It is now published separately as slug-part.' },
    kind: 'mjs',
    code: "import { slug } from 'KIT';\nconsole.log(slug('A b'));",
    becomes: "import { slug } from 'slug-part';\nconsole.log(slug('A b'));",
  },
};
