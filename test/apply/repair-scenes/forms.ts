import type { Scene } from './scene.ts';

const fetching = {
  before: {
    esm: 'export const load = async (key, loader) => key + (await loader());',
    dts: 'export function load(key: string, loader: () => string): Promise<string>;',
  },
  after: {
    esm: 'export const load = async ({ key, loader }) => key + (await loader());',
    dts: 'interface Options { key: string; loader: () => string }\nexport function load<T extends Options>(options: T): Promise<string>;\nexport {};',
  },
};

const token = (key: string) => ({
  before: {
    esm: `export function token(given) { if (typeof given === 'number') given = { ${key}: given }; return 'x'.repeat(given.length ?? 1); }`,
    dts: 'export function token(given: number | { length?: number }): string;',
  },
  after: {
    esm: "export function token(options) { return 'x'.repeat(options.length ?? 1); }",
    dts: 'export function token(options: { length?: number }): string;',
  },
  kind: 'ts' as const,
  code: "import { token } from 'KIT';\nconsole.log(token(3));",
});

const RANGE = 'export function range({ from, to, step }) { return [from, to, step].join(); }';
const RANGE_TYPE = 'export function range(options: { from: number; to: number; step: number }): string;';
const upTo = {
  before: {
    esm: `${RANGE}\nexport function upTo(options) { if (typeof options === 'number') options = { max: options }; const { min = 0, max, by = 1 } = options; return range({ from: min, to: max, step: by }); }`,
    dts: `${RANGE_TYPE}\nexport function upTo(options: number | { min?: number; max: number; by?: number }): string;`,
  },
  after: { esm: RANGE, dts: RANGE_TYPE },
  kind: 'ts' as const,
};

const moving = {
  before: {
    esm: 'export const move = (options) => JSON.stringify(options);',
    dts: 'export function move(options: { way?: { type: string; ease?: number[] } }): string;',
  },
  after: {
    esm: 'export const move = (options) => JSON.stringify(options);',
    dts: "export function move(options: { way?: { type: 'spring' | 'tween'; ease?: readonly [number, number] } }): string;",
  },
  kind: 'ts' as const,
};

const matcher = (key: string) => ({
  before: {
    esm: 'export const toPattern = (text) => new RegExp(text);',
    dts: 'export function toPattern(text: string): RegExp;',
  },
  after: {
    esm: `export const toPattern = (text) => ({ ${key}: new RegExp(text), names: [] });`,
    dts: `export function toPattern(text: string): { ${key}: RegExp; names: string[] };`,
  },
  kind: 'ts' as const,
  code: "import { toPattern } from 'KIT';\nconsole.log(toPattern('a').test('a'));",
});

/** The same values, in another form. */
export const forms: Record<string, Scene> = {
  'function-into-options': {
    ...fetching,
    kind: 'ts',
    code: "import { load } from 'KIT';\nconsole.log(await load('a', () => 'b'));",
    becomes: "import { load } from 'KIT';\nconsole.log(await load({ key: 'a', loader: () => 'b' }));",
  },
  shorthand: { ...token('length'), becomes: "import { token } from 'KIT';\nconsole.log(token({ length: 3 }));" },
  'shorthand-for-lost-key': token('seed'),
  'wrapper-unpacks': {
    ...upTo,
    code: "import { upTo } from 'KIT';\nconsole.log(upTo({ max: 9, by: 3 }));",
    becomes: "import { range } from 'KIT';\nconsole.log(range({ from: 0, to: 9, step: 3 }));",
  },
  'wrapper-unpacks-unknown': {
    ...upTo,
    code: "import { upTo } from 'KIT';\nconsole.log(upTo({ max: 9, ...JSON.parse('{}') }));",
  },
  'result-in-member': {
    ...matcher('pattern'),
    becomes: "import { toPattern } from 'KIT';\nconsole.log(toPattern('a').pattern.test('a'));",
  },
  'widened-literal': {
    ...moving,
    code: "import { move } from 'KIT';\nconst way = { type: 'spring' }, other = { type: 'box' };\nconst options = { way };\nconsole.log(other);\nconsole.log(move(options));",
    becomes:
      "import { move } from 'KIT';\nconst way = { type: 'spring' as const }, other = { type: 'box' };\nconst options = { way };\nconsole.log(other);\nconsole.log(move(options));",
  },
  'widened-list-and-literal': {
    ...moving,
    code: "import { move } from 'KIT';\nconst way = { type: 'tween', ease: [0.5, -1] };\nconsole.log(move({ way }));",
    becomes:
      "import { move } from 'KIT';\nconst way = { type: 'tween', ease: [0.5, -1] } as const;\nconsole.log(move({ way }));",
  },
  'widened-literal-for-two': {
    before: {
      esm: 'export const start = async (options) => options.way.type;\nexport const stop = (options) => options.way.type;',
      dts: 'type Options = { way: { type: string } };\nexport function start(options: Options): Promise<string>;\nexport function stop(options: Options): string;',
    },
    after: {
      esm: 'export const start = (options) => options.way.type;\nexport const stop = (options) => options.way.type;',
      dts: "type Options = { way: { type: 'spring' } };\nexport function start(options: Options): string;\nexport function stop(options: Options): string;",
    },
    kind: 'ts',
    code: "import { start, stop } from 'KIT';\nconst options = { way: { type: 'spring' } };\nstart(options);\nconsole.log(stop(options));",
    becomes:
      "import { start, stop } from 'KIT';\nconst options = { way: { type: 'spring' as const } };\nstart(options);\nconsole.log(stop(options));",
  },
  'widened-literal-that-is-refused': {
    ...moving,
    code: "import { move } from 'KIT';\nconst way = { type: 'keyframes' };\nconsole.log(move({ way }));",
  },
  'constructor-by-type': {
    before: {
      esm: 'class Pen { constructor(level) { this.level = level ?? 1; this.styles = new Map(); } }\nexport const Instance = Pen;',
      dts: 'export const Instance: new (level: number) => { level: number };',
    },
    after: {
      esm: 'export class Pen { constructor(level) { this.level = level ?? 1; this.styles = new Map(); } }',
      dts: 'interface Ink { (text: string): string; level: number }\nexport const Pen: new (level: number) => Ink;',
      notes: '- BREAKING: `Instance` was renamed to `Pen`.',
    },
    kind: 'ts',
    code: "import * as kit from 'KIT';\nconsole.log(new kit.Instance(2).level);",
    becomes: "import * as kit from 'KIT';\nconsole.log(new kit.Pen(2).level);",
  },
  'callable-instance': {
    before: { esm: 'export default function chain() { return 1; }', dts: 'export default function chain(): number;' },
    after: {
      esm: 'export const chain = () => 1;',
      dts: 'declare const Callable: new () => () => number;\ndeclare class Chain extends Callable { constructor(); }\nexport const chain: Chain;\nexport {};',
    },
    kind: 'ts',
    code: "import chain from 'KIT';\nconsole.log(chain());",
    becomes: "import { chain } from 'KIT';\nconsole.log(chain());",
  },
  'stub-left-behind': {
    before: {
      esm: 'export class Picture { constructor(size) { this.size = size; } }',
      dts: 'export class Picture { constructor(size: number); size: number }',
    },
    after: {
      esm: "export function Picture() { throw new Error('Picture moved'); }",
      dts: "export { Picture } from './moved.js';",
      'moved.d.ts':
        '/** @deprecated Picture moved to "KIT/draw", import it from there. */\nexport declare function Picture(): never;',
      'draw.js': 'export class Picture { constructor(size) { this.size = size; } }',
      'draw.d.ts': 'export class Picture { constructor(size: number); size: number }',
      exports: { '.': './index.js', './draw': './draw.js' },
    },
    kind: 'ts',
    code: "import { Picture } from 'KIT';\nconsole.log(new Picture(2).size);",
    becomes: "import { Picture } from 'KIT/draw';\nconsole.log(new Picture(2).size);",
  },
  'untyped-factory': {
    before: { js: 'module.exports = function Parser(options) { this.limit = options.limit; };' },
    after: {
      js: 'class Parser { constructor(options) { this.limit = options.limit; } }\nmodule.exports = (options) => new Parser(options);',
    },
    kind: 'cjs',
    code: "const Parser = require('KIT');\nconsole.log(new Parser({ limit: 2 }).limit);",
    offers: '+console.log(Parser({',
  },
  'class-that-was-split': {
    before: {
      esm: 'export class NoteCard { constructor() {} }',
      dts: 'export class NoteCard { constructor(); title: string; colour: string; footer: string; setTitle(): this; setColour(): this; setFooter(): this }',
    },
    after: {
      esm: 'export class Card {}\nexport class CardBuilder {}',
      dts: 'export class Card { private constructor(); title: string; colour: string; footer: string }\nexport class CardBuilder { data: object; extra: 1; setTitle(): this; setColour(): this; setFooter(): this }',
    },
    kind: 'ts',
    code: "import type { NoteCard } from 'KIT';\nexport const cards: NoteCard[] = [];",
  },
  'result-of-equal-type': matcher('ignored'),
  'callback-gets-object': {
    before: {
      esm: "export const watch = (listener) => listener({ path: '/a' }, 'push');",
      dts: 'export interface Place { path: string }\nexport function watch(listener: (place: Place, action: string) => void): void;',
    },
    after: {
      esm: "export const watch = (listener) => listener({ action: 'push', place: { path: '/a' } });",
      dts: 'export interface Place { path: string }\nexport function watch(listener: (update: { action: string; place: Place }) => void): void;',
    },
    kind: 'ts',
    code: "import { watch } from 'KIT';\nwatch((place, how) => console.log(place.path, how));",
    becomes: "import { watch } from 'KIT';\nwatch(({ place, action: how }) => console.log(place.path, how));",
  },
  'renamed-one-level-down': {
    before: {
      esm: "export const request = { routePath: '/a' };",
      dts: 'export const request: { routePath: string };',
    },
    after: {
      esm: "export const request = { route: { url: '/a' }, url: '/a?b' };",
      dts: 'export const request: { route: { url: string }; url: string };',
      notes: '## 2.0.0\n\n- `request.routePath` was removed. Use `request.route.url` instead.',
    },
    kind: 'ts',
    code: "import { request } from 'KIT';\nconsole.log(request.routePath);",
    becomes: "import { request } from 'KIT';\nconsole.log(request.route.url);",
  },
  'own-name-of-file': {
    before: {
      js: "exports.Read = require('./read.js');",
      'read.js': 'const mixed = (base) => base;\nmodule.exports = mixed(class Reader { size = 1; });',
    },
    after: {
      js: "const { Reader } = require('./read.js');\nexports.Reader = Reader;",
      'read.js': 'class Reader { constructor() { this.size = 1; } }\nexports.Reader = Reader;',
    },
    kind: 'cjs',
    code: "const kit = require('KIT');\nconsole.log(new kit.Read().size);",
    becomes: "const kit = require('KIT');\nconsole.log(new kit.Reader().size);",
  },
  'warning-shows-call': {
    before: {
      js: `exports.rule = function (name, test) {
  if (test) console.warn("kit.rule(name, fn) is deprecated. " +
    "Use rule(name).when(fn).");
  return { test, when(next) { return { test: next }; } };
};`,
    },
    after: {
      js: `exports.rule = function (name) {
  if (arguments.length > 1) throw new TypeError('rule(name, fn) has been removed');
  return { when(next) { return { test: next }; } };
};`,
    },
    kind: 'cjs',
    code: "const kit = require('KIT');\nconsole.log(kit.rule('a', () => 1).test());",
    becomes: "const kit = require('KIT');\nconsole.log(kit.rule('a').when(() => 1).test());",
  },
};
