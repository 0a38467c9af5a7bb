import { SLUG, type Scene } from './scene.ts';

const COUNT = '{ let count = 0; for (const item of this.items) if (item !== null) count += 1; return count; }';
const list = (member: string) => ({ js: `exports.List = class List { items = [1, null, 2]; ${member} };` });
const listing = (use: string) => `const { List } = require('KIT');\nconsole.log(new List().${use});`;

const ABOUT = '/** Makes a text fit for an address, in lower case. */';
const freed = {
  before: {
    js: `exports.Texts = class Texts {\n${ABOUT}\nslug${SLUG}\nuse(locale) { this.locale = locale; } };`,
  },
  after: {
    js: `exports.Texts = class Texts { use(locale) { this.locale = locale; } };\n${ABOUT}\nexports.slug = function ${SLUG};`,
  },
  kind: 'cjs' as const,
};

const grouped = (slug: string) => ({
  before: { js: `const helpers = { slug${SLUG} };\nexports.helpers = helpers;\nexports.name = 'kit';` },
  after: { js: "exports.name = 'kit';", 'helpers.js': `exports.slug = function ${slug};` },
  kind: 'cjs' as const,
  code: "const kit = require('KIT');\nconsole.log(kit.name, kit.helpers.slug('A b'));",
});

const shrinking = (twin: string) => ({
  before: { esm: `export function shrink${SLUG}`, dts: 'export function shrink(text: string): string;' },
  after: {
    esm: `export async function shrink${SLUG}\nexport function shrinkSync${SLUG}`,
    dts: `export function shrink(text: string): Promise<string>;\nexport function ${twin};`,
  },
  kind: 'ts' as const,
  code: "import { shrink } from 'KIT';\nconst size = (text: string) => shrink(text).length;\nconsole.log(size(' a b'));",
});

const plugins = (known: string) => ({
  js: `const known = { ${known}: 1, other: 2 };\nexports.run = (name) => { if (known[name] === undefined) throw new Error('Unknown plugin ' + name); return known[name]; };`,
});
const running = (name: string) => `const { run } = require('KIT');\nconsole.log(run('${name}'));`;

const converting = (fill: string) => ({
  before: {
    esm: `function checked(unit) { ${fill} return unit; }\nexport function show(amount, unit) { unit = checked(unit); return amount + unit; }`,
    dts: 'export function show(amount: number, unit?: string): string;',
  },
  after: {
    esm: 'export function show(amount, unit) { return amount + unit; }',
    dts: 'export function show(amount: number, unit: string): string;',
  },
  kind: 'ts' as const,
  code: "import { show } from 'KIT';\nconsole.log(show(1));",
  becomes: "import { show } from 'KIT';\nconsole.log(show(1, 'kg'));",
});

const STORE = 'export class Store { open() { return 1; } }';
const stored = (parameters: string) => ({
  esm: STORE,
  dts: `export class Store${parameters} { open(): number }\nexport interface Shape { id: number }`,
});

const HOOK = { esm: `export function useSlug${SLUG}`, dts: 'export function useSlug(text: string): string;' };

const timer = (maker: string) => ({
  before: {
    esm: 'export class Timer { constructor(options) { this.every = options.every; } }',
    dts: 'export class Timer { constructor(options: { every: number }); every: number }',
  },
  after: {
    esm: 'export class Timer { constructor(every) { this.every = every; } static from(options) { return new Timer(options.every); } }',
    dts: `export class Timer { constructor(every: number); every: number; static ${maker} }`,
  },
  kind: 'ts' as const,
  code: "import { Timer } from 'KIT';\nconsole.log(new Timer({ every: 2 }).every);",
});

const LABEL = {
  before: {
    esm: "export class Label { constructor(text) { this.text = text; } static empty() { return new Label(''); } }",
    dts: 'export class Label { constructor(text: string); text: string; static empty(): Label }',
  },
  after: {
    esm: "export const labelFromText = (text) => ({ text });\nexport const emptyLabel = () => ({ text: '' });",
    dts: 'export interface Label { text: string }\nexport function labelFromText(text: string): Label;\nexport function emptyLabel(): Label;',
  },
  kind: 'ts' as const,
};

const PASSED_ON =
  "const main = require('./index.js');\nObject.defineProperty(exports, 'slug', { enumerable: true, get: function () { return main.slug; } });";

const copier = (name: string) => ({
  js: `const tool = { ${name}: (value, options) => JSON.parse(JSON.stringify(value)) };\n/** Makes a new object with the same content. */\nfunction ${name}(value, options) { return tool.${name}(value, options); }\nexports.${name} = ${name};`,
});

const SETTING = '(level) { this.rank = RANKS.indexOf(String(level).toLowerCase()); this.changes += 1; }';
const logger = (setter: string) => ({
  js: `const RANKS = ['info', 'warn'];\nexports.Logger = class Logger { changes = 0; ${setter} };`,
});
const logging = (line: string) =>
  `const { Logger } = require('KIT');\nconst log = new Logger();\n${line};\nconsole.log(log.rank);`;

const LEVEL_OF =
  '(text, fallback) { if (!text) return fallback; if (text instanceof Object && text.label) text = text.label; ' +
  'return LEVELS[text.toString().trim().toUpperCase()] || fallback; }';

/** Members that changed their kind or their home. */
export const members: Record<string, Scene> = {
  'method-to-getter': {
    before: list(`size() ${COUNT}`),
    after: list(`get size() ${COUNT}`),
    kind: 'cjs',
    code: listing('size()'),
    becomes: listing('size'),
  },
  'get-to-getter': {
    before: list(`getSize() ${COUNT}`),
    after: list(`get size() ${COUNT}`),
    kind: 'cjs',
    code: listing('getSize()'),
    becomes: listing('size'),
  },
  'get-to-other-getter': {
    before: list(`getSize() ${COUNT}`),
    after: list('get size() { return this.items.length; }'),
    kind: 'cjs',
    code: listing('getSize()'),
  },
  'getter-to-get': {
    before: list(`get size() ${COUNT}`),
    after: list(`getSize() ${COUNT}`),
    kind: 'cjs',
    code: listing('size.toFixed()'),
    becomes: listing('getSize().toFixed()'),
  },
  'no-prototype': {
    before: { js: 'exports.parse = (key) => { const found = {}; found[key] = 1; return found; };' },
    after: { js: 'exports.parse = (key) => { const found = Object.create(null); found[key] = 1; return found; };' },
    kind: 'cjs',
    code: "const { parse } = require('KIT');\nconsole.log(parse('a').hasOwnProperty('a'));",
    becomes: "const { parse } = require('KIT');\nconsole.log(Object.prototype.hasOwnProperty.call(parse('a'), 'a'));",
  },
  'method-freed': {
    ...freed,
    code: "const { Texts } = require('KIT');\nconsole.log(new Texts().slug('A b'));",
    becomes: "const { slug } = require('KIT');\nconsole.log(slug('A b'));",
  },
  'method-with-state': {
    ...freed,
    code: "const { Texts } = require('KIT');\nconst texts = new Texts();\ntexts.use('tr');\nconsole.log(texts.slug('A b'));",
  },
  'group-to-entry': {
    ...grouped(SLUG),
    becomes:
      "const kit = require('KIT');\nconst { slug } = require('KIT/helpers');\nconsole.log(kit.name, slug('A b'));",
  },
  'group-to-other-entry': { ...grouped('(text) { return text; }'), offers: "+console.log(kit.name, slug('A b'));" },
  'sync-twin': {
    ...shrinking('shrinkSync(text: string): string'),
    becomes:
      "import { shrinkSync } from 'KIT';\nconst size = (text: string) => shrinkSync(text).length;\nconsole.log(size(' a b'));",
  },
  'sync-stranger': shrinking('shrinkSync(path: string): string'),
  'suffix-dropped': {
    before: {
      esm: 'export const read = (key, done) => done(null, key);\nexport const readAsync = (key) => new Promise((resolve) => read(key, (_, value) => resolve(value)));',
      dts: 'export function read(key: string, done: (error: null, value: string) => void): void;\nexport function readAsync(key: string): Promise<string>;',
    },
    after: {
      esm: 'export const read = async (key) => key;',
      dts: 'export function read(key: string): Promise<string>;',
    },
    kind: 'ts',
    code: "import { readAsync } from 'KIT';\nconsole.log(await readAsync('a'));",
    becomes: "import { read } from 'KIT';\nconsole.log(await read('a'));",
  },
  'class-to-factory': {
    before: {
      esm: 'export class Meter { constructor(limit) { this.limit = limit; } }',
      dts: 'export class Meter { constructor(limit: number); limit: number }',
    },
    after: {
      esm: 'export const Meter = (limit) => { return { limit }; };',
      dts: 'export function Meter(limit: number): { limit: number };',
    },
    kind: 'ts',
    code: "import { Meter } from 'KIT';\nconsole.log(new Meter(2).limit);",
    becomes: "import { Meter } from 'KIT';\nconsole.log(Meter(2).limit);",
  },
  'static-factory': {
    ...timer('from(settings: { every: number }): Timer'),
    becomes: "import { Timer } from 'KIT';\nconsole.log(Timer.from({ every: 2 }).every);",
  },
  'static-stranger': timer('from(settings: { every: number }): string'),
  'exported-factory': {
    ...LABEL,
    code: "import { Label } from 'KIT';\nconsole.log(new Label('a').text, 1);\nconsole.log(Label.empty().text);",
    becomes:
      "import { labelFromText, emptyLabel } from 'KIT';\nconsole.log(labelFromText('a').text, 1);\nconsole.log(emptyLabel().text);",
  },
  'entry-that-passed-on': {
    before: { js: `exports.slug = function ${SLUG};`, 'text.js': PASSED_ON },
    after: { js: `exports.slug = function ${SLUG};` },
    kind: 'cjs',
    code: "const { slug } = require('KIT/text');\nconsole.log(slug('A b'));",
    becomes: "const { slug } = require('KIT');\nconsole.log(slug('A b'));",
  },
  'renamed-throughout': {
    before: copier('classToClass'),
    after: copier('duplicate'),
    kind: 'cjs',
    code: "const { classToClass } = require('KIT');\nconsole.log(classToClass([1]));",
    becomes: "const { duplicate } = require('KIT');\nconsole.log(duplicate([1]));",
  },
  'renamed-and-not-requirable': {
    before: { js: `exports.fromText = function ${SLUG};` },
    after: { esm: `export function slugFromText${SLUG}`, exports: { import: './index.js' } },
    kind: 'cjs',
    code: "const { fromText } = require('KIT');\nconsole.log(fromText('A b'));",
  },
  'typed-callback-unpacked': {
    before: {
      esm: "export const map = (visit) => visit('a');",
      dts: 'export function map(visit: (value: string) => number): number;',
    },
    after: {
      esm: "export const map = (visit) => visit({ value: 'a' });",
      dts: 'export function map(visit: (given: { value: string }) => number): number;',
    },
    kind: 'ts',
    code: "import { map } from 'KIT';\nconsole.log(map((text: string) => text.length));",
    becomes: "import { map } from 'KIT';\nconsole.log(map(({ value: text }: { value: string }) => text.length));",
  },
  'method-to-setter': {
    before: logger(`setLevel${SETTING}`),
    after: logger(`set level${SETTING}`),
    kind: 'cjs',
    code: logging("log.setLevel('warn')"),
    becomes: logging("log.level = 'warn'"),
  },
  'method-to-other-setter': {
    before: logger(`setLevel${SETTING}`),
    after: logger('set level(level) { this.rank = level; }'),
    kind: 'cjs',
    code: logging("log.setLevel('warn')"),
    offers: "+log.level = 'warn';",
  },
  'rewritten-with-same-parameters': {
    before: { js: `const LEVELS = { INFO: 1 };\nexports.toLevel = function ${LEVEL_OF};` },
    after: {
      js: `const LEVELS = { INFO: 1 };\nexports.findLevel = function ${LEVEL_OF.replace('{ if', "{ if (typeof text === 'number') return text; if")};`,
    },
    kind: 'cjs',
    code: "const kit = require('KIT');\nconsole.log(kit.toLevel('info', 0));",
    becomes: "const kit = require('KIT');\nconsole.log(kit.findLevel('info', 0));",
  },
  'type-in-same-role': {
    before: {
      esm: 'export const watch = (options) => options.depth;',
      dts: 'export interface Settings { depth: number }\nexport function watch(options: Settings): number;',
    },
    after: {
      esm: 'export const watch = (options) => options.depth;',
      dts: "export type Choices = Record<'depth', number>;\nexport function watch(options: Choices): number;",
    },
    kind: 'ts',
    code: "import { type Settings, watch } from 'KIT';\nconst deep: Settings = { depth: 2 };\nconsole.log(watch(deep));",
    becomes:
      "import { type Choices, watch } from 'KIT';\nconst deep: Choices = { depth: 2 };\nconsole.log(watch(deep));",
  },
  'list-of-renames': {
    before: { js: 'exports.kind = () => 1; exports.eval = () => 2;' },
    after: {
      js: 'exports.kindOf = () => 0 + 1; exports.compute = () => 1 + 1;',
      notes:
        '- Renamed function `kind` to `kindOf`, and `eval` to `compute` (the old names are words that can not be variables).',
    },
    kind: 'cjs',
    code: "const kit = require('KIT');\nconsole.log(kit.eval());",
    becomes: "const kit = require('KIT');\nconsole.log(kit.compute());",
  },
  'value-respelled': {
    before: plugins('cleanupIDs'),
    after: plugins('cleanupIds'),
    kind: 'cjs',
    code: running('cleanupIDs'),
    becomes: running('cleanupIds'),
  },
  'value-dropped': {
    before: plugins('cleanupIDs'),
    after: plugins('cleanupAll'),
    kind: 'cjs',
    code: running('cleanupIDs'),
  },
  'fallback-in-helper': converting("unit = unit ? unit.toLowerCase() : 'kg';"),
  'fallback-if-missing': converting("if (!unit) unit = 'kg';"),
  'type-arguments-dropped': {
    before: stored('<Cache>'),
    after: stored(''),
    kind: 'ts',
    code: "import { type Shape, Store } from 'KIT';\nconst store: Store<Shape> = new Store();\nconsole.log(store.open());",
    becomes: "import { Store } from 'KIT';\nconst store: Store = new Store();\nconsole.log(store.open());",
  },
  'first-type-argument-dropped': {
    before: stored('<Cache, Key>'),
    after: stored('<Key>'),
    kind: 'ts',
    code: "import { Store } from 'KIT';\nconst store: Store<number, string> = new Store();\nconsole.log(store.open());",
    becomes: "import { Store } from 'KIT';\nconst store: Store<string> = new Store();\nconsole.log(store.open());",
  },
  'type-into-namespace': {
    before: { esm: '', dts: 'export interface Row { id: number }' },
    after: { esm: '', dts: 'export namespace Table { interface Row { id: number } }' },
    kind: 'ts',
    code: "import type { Row } from 'KIT';\nconst row: Row = { id: 1 };\nconsole.log(row);",
    becomes: "import type { Table } from 'KIT';\nconst row: Table.Row = { id: 1 };\nconsole.log(row);",
  },
  'entry-no-longer-passed-on': {
    before: {
      esm: "export * from './hooks/index.js';",
      dts: "export * from './hooks/index.js';",
      'hooks/index.js': HOOK.esm,
      'hooks/index.d.ts': HOOK.dts,
    },
    after: {
      exports: { '.': './index.js', './hooks': './hooks/index.js', './fast': './fast.js' },
      esm: 'export {};',
      dts: 'export {};',
      'hooks/index.js': HOOK.esm,
      'hooks/index.d.ts': HOOK.dts,
      'fast.js': HOOK.esm,
      'fast.d.ts': HOOK.dts,
    },
    kind: 'ts',
    code: "import { useSlug } from 'KIT';\nconsole.log(useSlug('A b'));",
    becomes: "import { useSlug } from 'KIT/hooks';\nconsole.log(useSlug('A b'));",
  },
};
