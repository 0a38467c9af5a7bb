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

export const recipes: Record<string, Scene> = {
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
