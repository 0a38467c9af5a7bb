import type { Scene } from './scene.ts';

const ts = ([esm, dts]: string[], after: string[], code: string, becomes?: string): Scene => ({
  before: { esm, dts },
  after: { esm: after[0], dts: after[1] },
  kind: 'ts',
  code,
  becomes,
});

const ROWS = 'const rows = [{ id: 1 }, { id: 2 }];\n';
const MATCHING = 'rows.filter((row) => Object.keys(where).every((key) => row[key] === where[key]))';
const finder = (options: string) => [
  `${ROWS}export function find(given) { const where = given.where ?? (given.limit ? {} : given); return ${MATCHING}; }`,
  `export type Conditions = Record<string, number>;\nexport interface Options { ${options}; limit?: number }\nexport function find(options: Options): object[];\nexport function find(conditions: Conditions): object[];`,
];
const FINDER = [
  `${ROWS}export function find({ where = {} }) { return ${MATCHING}; }`,
  'export type Conditions = Record<string, number>;\nexport interface Options { where?: Conditions; unless?: Conditions; limit?: number }\nexport function find(options: Options): object[];',
];
const finding = (given: string) => `import { find } from 'KIT';\nconsole.log(find(${given}));`;

const KINDS = "export const text = () => ({ is: 'text' });\nexport const count = () => ({ is: 'count' });\n";
const KIND_TYPES =
  "export interface KitText { is: 'text' }\nexport interface KitCount { is: 'count' }\nexport interface Table<K, V> { key: K; value: V }\nexport function text(): KitText;\nexport function count(): KitCount;\nexport function table<K, V>(key: K, value: V): Table<K, V>;\n";
const tables = (implied: string, key = 'text()') => [
  `${KINDS}const shared = Object.assign(text(), { isShared: true });\nexport const table = (first, second) => (second ? { key: first, value: second } : { key: ${key}, value: first });`,
  `${KIND_TYPES}export function table<V>(value: V): Table<${implied}, V>;`,
];
const TABLES = [`${KINDS}export const table = (key, value) => ({ key, value });`, KIND_TYPES];
const tabling = (given: string) => `import * as kit from 'KIT';\nconsole.log(kit.table(${given}));`;

const BOXES =
  'export class One { constructor(value) { this.value = value; } }\nexport class Later { constructor(later) { this.later = later; } }\n';
const PROMISING = "export const query = () => ({ run: () => Promise.resolve().then(() => console.log('ran')) });";

/** One form of a function is gone, and another can stand for it. */
export const overloads: Record<string, Scene> = {
  'under-its-key': ts(finder('where?: Conditions'), FINDER, finding('{ id: 2 }'), finding('{ where: { id: 2 } }')),
  'under-one-of-two-keys': ts(finder('where?: Conditions; unless?: Conditions'), FINDER, finding('{ id: 2 }')),
  'under-a-key-of-its-type': {
    ...ts(
      finder('where?: Conditions').map((text) => text.replaceAll('Conditions', 'Numbers')),
      FINDER.map((text) => text.replaceAll('Conditions', 'Numbers')),
      finding('{ id: 2 }'),
    ),
    offers: 'where',
  },
  'implied-argument': ts(tables('KitText'), TABLES, tabling('kit.count()'), tabling('kit.text(), kit.count()')),
  'implied-argument-shared': {
    ...ts(tables('KitText', 'shared'), TABLES, tabling('kit.count()')),
    offers: 'kit.text()',
  },
  'implied-argument-unknown': ts(tables('unknown'), TABLES, tabling('kit.count()')),
  'overload-on-its-result': {
    ...ts(
      [
        `${BOXES}export const join = (all) => (all[0] instanceof Later ? new Later(all.length) : new One(all.length));`,
        'export class One { constructor(value: number); value: number }\nexport class Later { constructor(later: number); later: number }\nexport function join(all: One[]): One;\nexport function join(all: Later[]): Later;',
      ],
      [
        `${BOXES}One.join = (all) => new One(all.length);\nLater.join = (all) => new Later(all.length);`,
        'export class One { constructor(value: number); value: number; static join(all: One[]): One }\nexport class Later { constructor(later: number); later: number; static join(all: Later[]): Later }',
      ],
      "import { Later, join } from 'KIT';\nconsole.log(join([new Later(1), new Later(2)]).later);",
    ),
    offers: 'Later.join',
  },
  'promise-all-along': ts(
    [PROMISING, 'export interface Query { run(): any }\nexport function query(): Query;'],
    [PROMISING, 'export interface Query { run(): Promise<any> }\nexport function query(): Query;'],
    "import { query } from 'KIT';\nexport default (async () => {\n  const pending: string[] = [];\n  pending.push(query().run());\n  console.log('started');\n})();",
  ),
  'lost-key-of-open-options': {
    before: {
      esm: 'export function open(options) { return options.retries ?? 0; }',
      dts: 'export function open(options: { retries?: number; [extra: string]: unknown }): number;',
    },
    after: {
      esm: 'export function connect(options) { return options.attempts ?? 0; }',
      dts: 'export function connect(options: { attempts?: number; [extra: string]: unknown }): number;',
      notes: '- Renamed `open` to `connect`.',
    },
    kind: 'ts',
    code: "import { open } from 'KIT';\nconsole.log(open({ retries: 3 }));",
    offers: 'connect',
  },
  'promise-for-any': ts(
    [
      'export const query = () => ({ run: () => [1] });',
      'export interface Query { run(): any }\nexport function query(): Query;',
    ],
    [
      'export const query = () => ({ run: async () => [1] });',
      'export interface Query { run(): Promise<any> }\nexport function query(): Query;',
    ],
    "import { query } from 'KIT';\nexport default (async () => {\n  const rows: number[] = query().run();\n  console.log(rows);\n})();",
    "import { query } from 'KIT';\nexport default (async () => {\n  const rows: number[] = await query().run();\n  console.log(rows);\n})();",
  ),
  'class-with-a-capital': {
    before: {
      js: 'exports.converter = function (own_options) { this.convert = function (text) { return text + own_options; }; };',
    },
    after: {
      js: 'exports.Converter = function (ownOptions) { this.convert = function (text) { return text + ownOptions; }; };',
    },
    kind: 'cjs',
    code: "const kit = require('KIT');\nconsole.log(new kit.converter('a').convert('b'));",
    becomes: "const kit = require('KIT');\nconsole.log(new kit.Converter('a').convert('b'));",
  },
};
