import { SLUG, type Scene, type Version } from './scene.ts';

const fence = (code: string, language = 'js'): string => `\`\`\`${language}\n${code}\n\`\`\``;
const QUERY = 'exports.query = (table) => ({ where: (filter) => JSON.stringify([table, filter]) });';

export const guides: Record<string, Scene> = {
  'guide-blocks': {
    before: { js: 'exports.findAll = (table, filter) => JSON.stringify([table, filter]);' },
    after: {
      js: QUERY,
      notes: `### \`findAll\` is gone\n\nBefore:\n\n${fence("const db = require('KIT');\nconst rows = db.findAll('users', filter);")}\n\nAfter:\n\n${fence("const db = require('KIT');\nconst rows = db.query('users').where(filter);")}`,
    },
    kind: 'cjs',
    code: "const store = require('KIT');\nconsole.log(store.findAll('pets', { age: 2 }));",
    becomes: "const store = require('KIT');\nconsole.log(store.query('pets').where({ age: 2 }));",
  },
  'guide-diff': {
    before: { esm: 'export const findAll = (table, filter) => JSON.stringify([table, filter]);' },
    after: {
      esm: QUERY.replace('exports.', 'export const '),
      'MIGRATION.md': `# Migrating to v2\n\n## findAll\n\n${fence("- import { findAll } from 'KIT'\n+ import { query } from 'KIT'\n\n- findAll(table, filter)\n+ query(table).where(filter)", 'diff')}`,
    },
    kind: 'mjs',
    code: "import { findAll as all } from 'KIT';\nconsole.log(all('pets', 2));",
    becomes: "import { query } from 'KIT';\nconsole.log(query('pets').where(2));",
  },
  'guide-without-imports': {
    before: { esm: 'export const findAll = (table, filter) => JSON.stringify([table, filter]);' },
    after: {
      esm: QUERY.replace('exports.', 'export const '),
      notes: `- \`findAll\` was removed.\n\n${fence('// Before\nfindAll(table, filter);\n\n// After\nquery(table).where(filter);')}`,
    },
    kind: 'mjs',
    code: "import * as db from 'KIT';\nconsole.log(db.findAll('pets', 2));",
    becomes: "import * as db from 'KIT';\nconsole.log(db.query('pets').where(2));",
  },
  'guide-in-one-line': {
    before: { js: 'exports.findAll = (table, filter) => JSON.stringify([table, filter]);' },
    after: { js: QUERY, notes: '- Replace `findAll(table, filter)` with `query(table).where(filter)`.' },
    kind: 'cjs',
    code: "const { findAll } = require('KIT');\nconsole.log(findAll('pets', 2));",
    becomes: "const { query } = require('KIT');\nconsole.log(query('pets').where(2));",
  },
  'guide-with-marked-lines': {
    before: { js: 'exports.findAll = (table, filter) => JSON.stringify([table, filter]);' },
    after: {
      js: QUERY,
      notes: fence('findAll(table, filter) // [!code --]\nquery(table).where(filter) // [!code ++]'),
    },
    kind: 'cjs',
    code: "const { findAll } = require('KIT');\nconsole.log(findAll('pets', 2));",
    becomes: "const { query } = require('KIT');\nconsole.log(query('pets').where(2));",
  },
  'guide-takes-a-name-from-elsewhere': {
    before: { js: "exports.files = { kinds: { lookup: (file) => 'text/' + file } };" },
    after: {
      js: 'exports.files = {};',
      notes: fence('-kit.files.kinds.lookup(name);\n+kinds.lookup(name);', 'diff'),
    },
    kind: 'cjs',
    code: "const kit = require('KIT');\nconst kindOf = (file) => kit.files.kinds.lookup(file);\nconsole.log(kindOf('html'));",
    offers: '=> kinds.lookup(',
  },
  'guide-renames-to-a-stricter-twin': {
    before: {
      js: "exports.sendfile = function (path) { return process.cwd().length + path.trim(); };\nexports.sendFile = function (path) { if (path[0] !== '/') throw new TypeError('not absolute'); return path; };",
    },
    after: {
      js: "exports.sendFile = function (path) { if (path[0] !== '/') throw new TypeError('not absolute'); return path; };",
      notes: fence("-kit.sendfile('/a');\n+kit.sendFile('/a');\n-done();\n+finish();", 'diff'),
    },
    kind: 'cjs',
    code: "const kit = require('KIT');\nconsole.log(kit.sendfile(process.argv[9] ?? 'b').length > 0);",
    offers: 'kit.sendFile(',
  },
  'guide-converts-a-constant': {
    before: { js: 'exports.ttl = (key, seconds) => key + seconds * 1000;' },
    after: {
      js: 'exports.expire = (key, options) => key + options.ms;',
      notes: fence('- cache.ttl(key, 5)\n+ cache.expire(key, { ms: 5000 })', 'diff'),
    },
    kind: 'cjs',
    code: "const cache = require('KIT');\nconsole.log(cache.ttl('a', 7));",
  },
};

export const types: Record<string, Scene> = {
  'global-type': {
    before: {
      esm: 'export const one = 1;',
      dts: 'export const one: 1;\ndeclare global { interface Shade { hue: number } }',
    },
    after: { esm: 'export const one = 1;', dts: 'export const one: 1;\nexport interface Shade { hue: number }' },
    kind: 'ts',
    code: "import { one } from 'KIT';\nconst shade: Shade = { hue: one };\nconsole.log(shade);",
    becomes:
      "import { one } from 'KIT';\nimport type { Shade } from 'KIT';\nconst shade: Shade = { hue: one };\nconsole.log(shade);",
  },
  'part-of-global-namespace': {
    before: {
      esm: '',
      dts: 'export {};\ndeclare global { namespace Paint { interface Coat { hue: number } interface Can {} } }',
    },
    after: {
      esm: '',
      dts: 'export namespace Paint { interface Coat { hue: number } }\ndeclare global { namespace Paint { interface Can {} } }',
    },
    kind: 'ts',
    code: "import 'KIT';\nconst coat: Paint.Coat = { hue: 1 };\nconsole.log(coat);",
    becomes:
      "import 'KIT';\nimport type { Paint } from 'KIT';\nconst coat: Paint.Coat = { hue: 1 };\nconsole.log(coat);",
  },
  'global-hid-a-fault': {
    before: { esm: '', dts: 'export {};\ndeclare global { interface Tone { hue: number } }' },
    after: { esm: '', dts: 'export interface Tone { hue?: number }' },
    kind: 'ts',
    code: "import 'KIT';\nconst tone: Tone = JSON.parse('{}');\nconst hue: number = tone.hue;\nconsole.log(hue);",
    becomes:
      "import 'KIT';\nimport type { Tone } from 'KIT';\nconst tone: Tone = JSON.parse('{}');\nconst hue: number = tone.hue;\nconsole.log(hue);",
  },
  'moved-type': {
    before: { esm: '', dts: 'export interface Shade { hue: number }' },
    after: {
      esm: '',
      dts: 'export {};',
      'types.d.ts': 'export interface Shade { hue: number }',
      exports: { '.': './index.js', './types': { types: './types.d.ts' } },
    },
    kind: 'ts',
    code: "import type { Shade } from 'KIT';\nconsole.log({ hue: 1 } satisfies Shade);",
    becomes: "import type { Shade } from 'KIT/types';\nconsole.log({ hue: 1 } satisfies Shade);",
  },
  'now-unknown': {
    before: { esm: 'export const read = () => ({ id: 1 });', dts: 'export function read(): any;' },
    after: { esm: 'export const read = () => ({ id: 1 });', dts: 'export function read(): unknown;' },
    kind: 'ts',
    code: "import { read } from 'KIT';\nconst row = read();\nconsole.log(row.id);",
    offers: 'as any',
  },
  deprecated: {
    before: { esm: `export function slug${SLUG}`, dts: 'export function slug(text: string): string;' },
    after: {
      esm: `export function kebab${SLUG}\nexport const slug = kebab;`,
      dts: 'export function kebab(text: string): string;\n/** @deprecated Use `kebab` instead. */\nexport function slug(text: string): string;',
    },
    kind: 'ts',
    code: "import { slug } from 'KIT';\nconsole.log(slug('A b'));",
    offers: "kebab('A b')",
  },
  deprecatedtwice: {
    before: { esm: `export function slug${SLUG}`, dts: 'export function slug(text: string): string;' },
    after: {
      esm: `function kebab${SLUG}\nexport { kebab, kebab as dash, kebab as slug };`,
      dts: 'declare function kebab(text: string): string;\nexport { kebab,\n/** @deprecated Use `k.kebab` */\nkebab as dash,\n/** @deprecated Use `k.kebab` */\nkebab as slug };',
    },
    kind: 'ts',
    code: "import { slug } from 'KIT';\nconsole.log(slug('A b'));",
    offers: "kebab('A b')",
  },
};

const PLACES = "exports.places = ['.KITrc', 'KIT.config'];";
const withSchema = (keys: string[], code = ''): Version => ({
  js: `${PLACES} require('./schema.json');\n${code}`,
  'schema.json': JSON.stringify({
    type: 'object',
    additionalProperties: false,
    properties: Object.fromEntries(['port', ...keys].map((key) => [key, { type: 'string' }])),
  }),
  bin: 'index.js',
});
const withRule = (name: string, meta = ''): Version => ({
  js: PLACES,
  [`rules/${name}.js`]: `module.exports = { meta: { ${meta} }, create() {} };`,
  'rules/kept.js': 'module.exports = { meta: {}, create() {} };',
  bin: 'index.js',
});
const withFlags = (flags: string[], code = ''): Version => ({
  js: `${code}\nconst options = { ${['quiet', 'color', ...flags].map((flag) => `'--${flag}': String`).join(', ')} };\nfor (const word of process.argv.slice(2)) if (word.startsWith('--') && !options[word]) throw Error('unknown option ' + word);`,
  bin: 'index.js',
});
const withProps = (props: string): Version => ({
  esm: 'export function Badge() {}',
  dts: `export class Badge { $props: { ${props} } }`,
});

export const tools: Record<string, Scene> = {
  keybyerror: {
    before: withSchema(['base']),
    after: withSchema(
      ['root'],
      `exports.check = (config) => { if (config.base) throw Error('The option "base" was renamed to "root".'); };`,
    ),
    kind: '.KITrc.yml',
    code: 'port: a\r\nbase: b # where\r\n',
    becomes: 'port: a\r\nroot: b # where\r\n',
  },
  keybytable: {
    before: withSchema(['base']),
    after: withSchema(['root', 'home'], "const RENAMED = { dir: 'home', base: 'root' };"),
    kind: 'KIT.config.js',
    code: 'export default {\n\t"port": "a",\n\t"base": "b",\n};',
    becomes: 'export default {\n\t"port": "a",\n\t"root": "b",\n};',
  },
  keyunnamed: {
    before: withSchema(['base']),
    after: withSchema(['root'], "const DEFAULTS = { base: 'root' };"),
    kind: '.KITrc.json',
    code: '{ "port": "a", "base": "b" }',
  },
  rulelint: {
    before: withRule('no-old', "deprecated: true, replacedBy: ['no-new']"),
    after: withRule('no-new'),
    kind: '.KITrc.json',
    code: '{ "rules": { "no-old": "error" } }',
    becomes: '{ "rules": { "no-new": "error" } }',
  },
  warnlint: {
    before: withRule('no-old', "warn() { return `'${ruleName}' has been deprecated. Instead use 'no-new'.`; }"),
    after: withRule('no-new'),
    kind: '.KITrc.json',
    code: '{ "rules": { "no-old": true } }',
    becomes: '{ "rules": { "no-new": true } }',
  },
  flagtool: {
    before: withFlags(['out']),
    after: withFlags(
      ['out-dir'],
      "if (process.argv.includes('--out')) throw Error('--out was renamed to --out-dir.');",
    ),
    kind: 'script',
    code: 'KIT --quiet --out dist',
    becomes: 'KIT --quiet --out-dir dist',
  },
  bintool: {
    before: { js: '', bin: 'index.js' },
    after: { js: '', bin: { 'bintool-run': 'index.js' } },
    kind: 'script',
    code: 'KIT src',
    becomes: 'KIT-run src',
  },
  'component-prop': {
    before: withProps('\n/** @deprecated Use `toneName` instead. */\ncolourName?: string'),
    after: withProps('toneName?: string'),
    kind: 'src/View.vue',
    code: `<script setup lang="ts">\nimport { Badge } from 'KIT';\n</script>\n<template>\n  <Badge :colour-name="'red'" />\n</template>`,
    becomes: `<script setup lang="ts">\nimport { Badge } from 'KIT';\n</script>\n<template>\n  <Badge :tone-name="'red'" />\n</template>`,
  },
};
