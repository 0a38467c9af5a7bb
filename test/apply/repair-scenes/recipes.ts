import { readme } from './places.ts';
import type { Scene } from './scene.ts';

const PICK = `export function firstBy(items, [score, order]) {
  return [...items].sort((a, b) => (order === 'desc' ? score(b) - score(a) : score(a) - score(b)))[0];
}`;
const PICK_TYPE = "export function firstBy<T>(items: T[], rule: [(item: T) => number, 'asc' | 'desc']): T;";
const withTag = (nickname: string): Omit<Scene, 'becomes'> => ({
  before: {
    esm: `${PICK}\nexport function maxBy(items, score) { return items.reduce((a, b) => (score(b) > score(a) ? b : a)); }`,
    dts: `${PICK_TYPE}
/** @deprecated Use \`${nickname}.firstBy([score, "desc"])\`. */
export function maxBy<T>(score: (item: T) => number): (items: T[]) => T;
/** @deprecated Use \`${nickname}.firstBy(items, [score, "desc"])\`. */
export function maxBy<T>(items: T[], score: (item: T) => number): T;`,
  },
  after: { esm: PICK, dts: PICK_TYPE, 'README.md': readme("import * as K from 'KIT';") },
  kind: 'ts',
  code: "import * as kit from 'KIT';\nconsole.log(kit.maxBy([1, 3, 2], (one) => one));",
});

const RENDER = 'exports.render = (text, view) => `${text} ${view.name}`;';
const withCallback = (call: string, start = ''): Omit<Scene, 'becomes'> => ({
  before: {
    js: `${RENDER}
exports.toHtml = function (text, view, send) {
  ${start}
  var result = exports.render(text, view);
  if (typeof send === 'function') { send(result); } else { return result; }
};`,
  },
  after: { js: RENDER },
  kind: 'cjs',
  code: `const kit = require('KIT');\n${call}`,
});

const WAIT = 'export function wait(ms, how) { return `${ms} ${how.mode ?? how}`; }';

const withSyncForm = (result: string, code: string): Scene => ({
  before: {
    esm: 'export const info = async (path) => path.length;\nexport const infoSync = (path) => path.length;',
    dts: 'export function info(path: string): Promise<number>;\nexport function infoSync(path: string): number;',
  },
  after: {
    esm: `export const info = async (path) => ${result === 'number' ? 'path.length' : 'path'};`,
    dts: `export function info(path: string): Promise<${result}>;`,
  },
  kind: 'ts',
  code: `import * as kit from 'KIT';\n${code}`,
});

const generic = (before: string, after: string, code: string): Scene => ({
  before: { esm: 'export class Store {}', dts: `export class Store${before} { private a; }` },
  after: { esm: 'export class Store {}', dts: `export class Store${after} { private a; }` },
  kind: 'ts',
  code: `import { Store } from 'KIT';\n${code}`,
});

const made = (key: string): Scene => ({
  before: {
    js: "var Page = require('./page.js');\nmodule.exports = Page;",
    'page.js':
      'module.exports = Page;\nfunction Page(options) { if (!(this instanceof Page)) return new Page(options); Object.assign(this, options); }',
    dts: 'declare function Page(options: { path?: string; contents?: string }): object;\nexport = Page;',
  },
  after: {
    esm: 'export class Page { constructor(options) { Object.assign(this, options); } }',
    dts: 'export class Page { constructor(options: { path?: string; value?: string; [key: string]: unknown }); }',
  },
  kind: 'mjs',
  code: `import page from 'KIT';\nconsole.log(page({ ${key}: 'a' }));`,
});

export const recipes: Record<string, Scene> = {
  'sync-form-gone': {
    ...withSyncForm('number', "console.log(kit.infoSync('ab'));"),
    becomes: "import * as kit from 'KIT';\nconsole.log(await kit.info('ab'));",
  },
  'sync-form-gone-other-result': withSyncForm('string', "console.log(kit.infoSync('ab'));"),
  'sync-form-gone-cannot-wait': withSyncForm('number', "export const size = () => kit.infoSync('ab');"),
  'type-gains-parameter': {
    ...generic('', '<Key extends string, Value>', 'export const all: Store[] = [];'),
    becomes: "import { Store } from 'KIT';\nexport const all: Store<string, unknown>[] = [];",
  },
  'type-loses-renamed-parameter': {
    ...generic('<Value, Options>', '<StoredValue>', 'export const one = new Store<string, object>();'),
    becomes: "import { Store } from 'KIT';\nexport const one = new Store<string>();",
  },
  'type-loses-unknown-parameter': generic('<Cache, Key>', '<K>', 'export const one = new Store<object, string>();'),
  'type-loses-default': {
    ...generic('<Key = string>', '<Key>', 'export const all: Store[] = [];'),
    becomes: "import { Store } from 'KIT';\nexport const all: Store<string>[] = [];",
  },
  'type-default-changed': {
    before: { esm: '', dts: 'export interface Tag<Props = any> { props: Props }' },
    after: { esm: '', dts: 'export interface Tag<Props = unknown> { props: Props }' },
    kind: 'ts',
    code: "import type { Tag } from 'KIT';\nexport function name(tag: Tag, other: Tag) {\n  console.log(tag.props.id);\n  return [tag.props.label,\n    other];\n}",
    becomes:
      "import type { Tag } from 'KIT';\nexport function name(tag: Tag<any>, other: Tag) {\n  console.log(tag.props.id);\n  return [tag.props.label,\n    other];\n}",
  },
  'namespace-behind-default': {
    before: { esm: 'export const size = () => 1;', dts: 'export function size(): number;' },
    after: {
      esm: 'export default { size: () => 1 };',
      dts: 'declare const kit: { size(): number };\nexport default kit;',
    },
    kind: 'ts',
    code: "import * as kit from 'KIT';\nconsole.log(kit.size());",
    becomes: "import kit from 'KIT';\nconsole.log(kit.size());",
  },
  'sync-form-gave-anything': {
    before: {
      esm: 'export const save = async () => {};\nexport const saveSync = () => {};',
      dts: 'export function save(path: string): Promise<any>;\nexport function saveSync(path: string): any;',
    },
    after: {
      esm: 'export const save = async () => {};',
      dts: 'export function save(path: string): Promise<any>;\nexport function save(path: string, done: () => void): void;',
    },
    kind: 'ts',
    code: "import * as kit from 'KIT';\nexport function stop() {\n  kit.saveSync('a');\n}",
  },
  'renamed-option-in-shared-object': {
    before: { js: 'exports.open = (options) => options.readonly;' },
    after: { js: 'exports.open = (options) => options.frozen;', notes: '- Renamed the `readonly` option to `frozen`.' },
    kind: 'cjs',
    code: "const { open } = require('KIT');\nconst options = { readonly: true };\nconsole.log(open(options), options.readonly);",
    offers: 'frozen: true',
  },
  'factory-became-class': {
    ...made('path'),
    becomes: "import { Page } from 'KIT';\nconsole.log(new Page({ path: 'a' }));",
  },
  'factory-became-class-without-key': { ...made('contents'), offers: 'new Page' },
  'skipped-argument-into-options': {
    before: {
      esm: 'export const open = (codec, context, depth = 1) => `${codec} ${depth}`;',
      dts: 'export function open(codec?: string, context?: object, depth?: number): string;',
    },
    after: {
      esm: 'export const open = ({ codec, depth = 1 }) => `${codec} ${depth}`;',
      dts: 'export function open(options: { codec?: string; depth?: number }): string;',
    },
    kind: 'ts',
    code: "import { open } from 'KIT';\nconsole.log(open('a', undefined, 16));",
    becomes: "import { open } from 'KIT';\nconsole.log(open({ codec: 'a', depth: 16 }));",
  },
  'missing-type-hides-a-misfit': {
    before: {
      esm: '',
      dts: 'export interface Parsed { type: "event"; id: string; name: string; data: string }\nexport class Pause { private ms; type: "pause" }',
    },
    after: { esm: '', dts: 'export interface Message { id: string; name: string; data: string }' },
    kind: 'ts',
    code: "import type { Parsed, Pause } from 'KIT';\nexport const read = (one: Parsed | Pause) => one.type;",
    offers: 'Message',
  },
  'two-members-by-chance': {
    before: { esm: '', dts: 'export interface Pause { type: string; value: number }' },
    after: { esm: '', dts: 'export interface Fault { type: string; value: number; line?: string; field?: string }' },
    kind: 'ts',
    code: "import type { Pause } from 'KIT';\nexport const read = (one: Pause) => one.value;",
    becomes: 'interface Pause { type: string; value: number }\nexport const read = (one: Pause) => one.value;',
  },
  'renamed-beside-a-counter': {
    before: { js: 'exports.Line = class Line { nbQueued() { return 0; } };' },
    after: {
      js: 'exports.Line = class Line { queued() { return 0; } };\nexports.start = { queued: 0 };',
      notes: '- Renamed `nbQueued()` to `queued()`.',
    },
    kind: 'cjs',
    code: "const { Line } = require('KIT');\nconst count = (queue = new Line()) => queue.nbQueued();\nconsole.log(count());",
    becomes:
      "const { Line } = require('KIT');\nconst count = (queue = new Line()) => queue.queued();\nconsole.log(count());",
  },
  'constants-behind-default': {
    before: { js: "module.exports = { OK: 200, 200: 'OK' };" },
    after: { js: "exports.default = { OK: 200, 200: 'OK' };" },
    kind: 'cjs',
    code: "const status = require('KIT');\nconst code = status.OK;\nconsole.log(code, status[code]);\nnew Error('a').status = status.OK;",
    becomes:
      "const { default: status } = require('KIT');\nconst code = status.OK;\nconsole.log(code, status[code]);\nnew Error('a').status = status.OK;",
  },
  'called-module-with-members': {
    before: { js: 'module.exports = (value) => `${value}!`;\nmodule.exports.marks = { loud: 1 };' },
    after: { js: 'exports.default = (value) => `${value}!`;\nexports.marks = { loud: 1 };' },
    kind: 'cjs',
    code: "const show = require('KIT');\nconsole.log(show('a'), show.marks.loud);",
    becomes: "const show = require('KIT');\nconsole.log(show.default('a'), show.marks.loud);",
  },
  'tag-on-overload': {
    ...withTag('K'),
    becomes: "import * as kit from 'KIT';\nconsole.log(kit.firstBy([1, 3, 2], [(one) => one, 'desc']));",
  },
  'tag-names-other-library': withTag('other'),
  'wrapper-without-callback': {
    ...withCallback("console.log(kit.toHtml('Hi', { name: 'a' }));"),
    becomes: "const kit = require('KIT');\nconsole.log(kit.render('Hi', { name: 'a' }));",
  },
  'wrapper-with-callback': withCallback("kit.toHtml('Hi', { name: 'a' }, console.log);"),
  'wrapper-sets-callback': withCallback("kit.toHtml('Hi', { name: 'a' });", 'send = send || console.log;'),
  'plain-value-beside-options': {
    before: {
      esm: 'export class Policy { static wait(ms, mode) { return `${ms} ${mode}`; } }',
      dts: 'export class Policy { static wait(ms: number, mode: string): string; }',
    },
    after: {
      esm: `export class Policy {}\n${WAIT}`,
      dts: 'export class Policy {}\nexport function wait(ms: number, how: string | { mode: string; hard: boolean }): string;',
    },
    kind: 'ts',
    code: "import { Policy } from 'KIT';\nconsole.log(Policy.wait(5, 'soft'));",
    becomes: "import { wait } from 'KIT';\nconsole.log(wait(5, 'soft'));",
  },
  'constant-leaves-default': {
    before: { js: 'module.exports = visit;\nvisit.EXIT = false;\nfunction visit(tree, on) { return on(tree); }' },
    after: { esm: 'export const EXIT = false;\nexport function visit(tree, on) { return on(tree); }' },
    kind: 'mjs',
    code: "import visit from 'KIT';\nconsole.log(visit({}, () => visit.EXIT));",
    becomes: "import { visit, EXIT } from 'KIT';\nconsole.log(visit({}, () => EXIT));",
  },
  'namespace-of-types-gone': {
    before: {
      esm: 'export class Jar {}',
      dts: 'export class Jar {}\nexport namespace Jar { interface Saved { a: 1 } interface SetOptions { b: 2 } }',
    },
    after: {
      esm: 'export class Jar {}',
      dts: 'export class Jar {}\nexport interface SavedJar { a: 1 }\nexport interface SetOptions { b: 2 }',
    },
    kind: 'ts',
    code: "import { Jar } from 'KIT';\nconst a: Jar.Saved = { a: 1 };\nconst b: Jar.SetOptions = { b: 2 };\nconsole.log(a, b, new Jar());",
    becomes:
      "import { Jar } from 'KIT';\nimport type { SavedJar, SetOptions } from 'KIT';\nconst a: SavedJar = { a: 1 };\nconst b: SetOptions = { b: 2 };\nconsole.log(a, b, new Jar());",
  },
  'type-into-exported-file': {
    before: { esm: '', dts: 'export interface Attribute { name: string }' },
    after: {
      esm: '',
      dts: "export * as Token from './token.js';",
      'token.d.ts': 'export interface Attribute { name: string }',
    },
    kind: 'ts',
    code: "import type * as kit from 'KIT';\nconst one: kit.Attribute = { name: 'a' };\nconsole.log(one);",
    becomes: "import type * as kit from 'KIT';\nconst one: kit.Token.Attribute = { name: 'a' };\nconsole.log(one);",
  },
};

const enumOf = (member: string): Scene['before'] => ({
  esm: `export const Right = { ${member}: 2 };`,
  dts: `export const Right: { ${member}: 2 };`,
});

export const spellings: Record<string, Scene> = {
  'member-in-other-case': {
    before: enumOf('KICK_MEMBERS'),
    after: enumOf('KickMembers'),
    kind: 'ts',
    code: "import { Right } from 'KIT';\nconsole.log(Right.KICK_MEMBERS);",
    becomes: "import { Right } from 'KIT';\nconsole.log(Right.KickMembers);",
  },
  'reserved-word-loses-underscore': {
    before: { js: 'exports.is = { null_: (value) => value === null };' },
    after: { js: 'const isNull = (value) => Object.is(value, null);\nexports.is = { null: isNull };' },
    kind: 'cjs',
    code: "const { is } = require('KIT');\nconsole.log(is.null_(null));",
    becomes: "const { is } = require('KIT');\nconsole.log(is.null(null));",
  },
  'underscore-marks-another-function': {
    before: { js: 'exports.reset_ = () => 0;' },
    after: { js: 'exports.reset = (items) => items.splice(0).length;' },
    kind: 'cjs',
    code: "const kit = require('KIT');\nconsole.log(kit.reset_([1]));",
  },
  'question-was-there-before': {
    before: {
      js: "function Task() {}\nrequire('./ask.js')(Task);\n/** Marks the task as paused. */\nTask.prototype.paused = function () { this.state = 1; return this; };\nexports.Task = Task;",
      'ask.js': 'module.exports = (Task) => { Task.prototype.isPaused = function () { return this.state; }; };',
    },
    after: {
      js: 'function Task() {}\n/** Whether the task is marked as paused. */\nTask.prototype.isPaused = function () { const { state, parent } = this; return state === 1 || (parent !== undefined && parent.isPaused()); };\nexports.Task = Task;',
    },
    kind: 'cjs',
    code: "const { Task } = require('KIT');\nconsole.log(new Task().paused());",
  },
  'other-case-other-code': {
    before: { js: 'exports.toJson = (value) => JSON.stringify(value);' },
    after: { js: 'exports.toJSON = (value) => ({ ...value });' },
    kind: 'cjs',
    code: "const kit = require('KIT');\nconsole.log(kit.toJson({}));",
  },
  'class-became-instance': {
    before: { js: 'exports.Parser = class Parser { read() { return 1; } };' },
    after: { js: 'exports.parser = { read() { return 2; } };' },
    kind: 'cjs',
    code: "const kit = require('KIT');\nconsole.log(new kit.Parser().read());",
  },
  spawner: {
    before: {
      js: 'module.exports = async (text) => text;\nmodule.exports.sync = (text) => { const words = String(text).split(" "); return words.join(" "); };',
    },
    after: {
      esm: 'const make = (isSync) => (text) => (isSync ? text : Promise.resolve(text));\nexport const spawner = make(false);\nexport const spawnerSync = make(true);',
    },
    kind: 'mjs',
    code: "import spawner from 'KIT';\nconsole.log(spawner.sync('a'));",
    becomes: "import { spawnerSync } from 'KIT';\nconsole.log(spawnerSync('a'));",
  },
};
