import { SLUG, type Scene } from './scene.ts';

const nowDefault = (value: string, code: string): Scene => ({
  before: { js: `module.exports = ${value};` },
  after: { esm: `export default ${value};` },
  kind: 'cjs',
  code,
});
const ASK = 'function ask(question, done) { done(question); }';

/** Modules that were one value, and are now an object of exports. */
export const moduleValues: Record<string, Scene> = {
  'tested-module': {
    ...nowDefault('false', "const isSet = require('KIT');\nconsole.log(isSet ? 'yes' : 'no');"),
    becomes: "const { default: isSet } = require('KIT');\nconsole.log(isSet ? 'yes' : 'no');",
  },
  'module-in-a-condition': {
    ...nowDefault('{ level: 2 }', "const kit = process.argv.length ? require('KIT') : null;\nconsole.log(kit.level);"),
    becomes: "const kit = process.argv.length ? require('KIT').default : null;\nconsole.log(kit.level);",
  },
  'module-passed-on': {
    ...nowDefault(
      '(text) => text.trim()',
      "const trim = require('KIT');\nexports.tools = { trim };\nconsole.log(typeof trim);",
    ),
    becomes: "const { default: trim } = require('KIT');\nexports.tools = { trim };\nconsole.log(typeof trim);",
  },
  'function-with-a-constant': {
    before: { js: 'function stamp(text, mark) { return text + mark; }\nstamp.DOT = ".";\nmodule.exports = stamp;' },
    after: { js: 'function stamp(text, mark) { return text + mark; }\nstamp.DOT = ".";\nexports.stamp = stamp;' },
    kind: 'cjs',
    code: "const mark = require('KIT');\nconsole.log(mark('a', mark.DOT));",
    becomes: "const { stamp: mark } = require('KIT');\nconsole.log(mark('a', mark.DOT));",
  },
  'holder-beside-named-imports': {
    before: { esm: 'export const size = 1;\nconst shout = (text) => `${text}!`;\nexport default { shout };' },
    after: { esm: 'export const size = 1;\nexport const shout = (text) => `${text}!`;' },
    kind: 'mjs',
    code: "import kit, { size } from 'KIT';\nconsole.log(kit.shout('a'), size);",
    becomes: "import { size, shout } from 'KIT';\nconsole.log(shout('a'), size);",
  },
  'default-of-a-flavour': {
    before: { esm: 'export default function draw() { return 1; }', 'quick.js': 'export default () => 2;' },
    after: { esm: 'export function draw() { return 1; }', 'quick.js': 'export const draw = () => 2;' },
    kind: 'mjs',
    code: "import quick from 'KIT/quick.js';\nconsole.log(quick());",
    becomes: "import { draw as quick } from 'KIT/quick.js';\nconsole.log(quick());",
  },
  'last-name-leaves-the-braces': {
    before: { esm: `export default 1;\nexport function slug${SLUG}` },
    after: {
      esm: 'export default 1;',
      'text.js': `export function slug${SLUG}`,
      exports: { '.': './index.js', './text': './text.js' },
    },
    kind: 'mjs',
    code: "import one, { slug } from 'KIT';\nconsole.log(one, slug('a b'));",
    becomes: "import one from 'KIT';\nimport { slug } from 'KIT/text';\nconsole.log(one, slug('a b'));",
  },
  'class-in-a-variable': {
    before: {
      js: 'exports.Id = function Id(text) { if (!(this instanceof Id)) return new Id(text); this.text = text; };',
    },
    after: { js: 'exports.Id = class Id { constructor(text) { this.text = text; } };' },
    kind: 'cjs',
    code: "const Id = require('KIT').Id;\nconsole.log(Id('a').text);",
    becomes: "const Id = require('KIT').Id;\nconsole.log(new Id('a').text);",
  },
  'wrapper-in-a-variable': {
    before: {
      js: 'exports.pad = (text, width) => text.padEnd(width);\nexports.cell = (text) => exports.pad(text, 8);',
    },
    after: { js: 'exports.pad = (text, width) => text.padEnd(width);' },
    kind: 'cjs',
    code: "const cell = require('KIT').cell;\nconsole.log(cell('a'), 1);",
    becomes: "const { pad } = require('KIT');\nconsole.log(pad('a', 8), 1);",
  },
  'promise-is-no-instance': {
    before: { js: 'module.exports = async function reader(text) { return { text }; };' },
    after: { js: 'exports.reader = class { constructor(text) { this.data = text; } };' },
    kind: 'cjs',
    code: "const reader = require('KIT');\n(async () => console.log((await reader('a')).text))();",
  },
  'export-of-an-inner-file': {
    before: { esm: `export default 1;\nexport function slug${SLUG}` },
    after: { esm: 'export default 1;', 'inner/deep/text.js': `export function slug${SLUG}` },
    kind: 'mjs',
    code: "import one, { slug } from 'KIT';\nconsole.log(one, slug('a b'));",
  },
  'reserved-member-of-default': {
    before: { esm: 'export const size = 1;\nexport default { delete: (key) => key };' },
    after: { esm: 'export const size = 1;\nconst drop = (key) => key;\nexport { drop as delete };' },
    kind: 'mjs',
    code: "import kit, { size } from 'KIT';\nconsole.log(kit.delete('a'), size);",
  },
  'default-of-another-entry': {
    before: {
      esm: 'export default function encode() { return 1; }',
      'codec.js': 'export default function decode() { return 2; }',
    },
    after: {
      esm: "export * from './codec.js';",
      'codec.js': 'export const encode = () => 1;\nexport const fromText = (text) => [text];',
    },
    kind: 'mjs',
    code: "import decode from 'KIT/codec.js';\nconsole.log(decode());",
  },
  'members-of-default': {
    before: { js: 'exports.bold = (text) => `*${text}*`;' },
    after: { esm: 'const kit = { bold: (text) => `*${text}*` };\nexport default kit;' },
    kind: 'cjs',
    code: "const { bold } = require('KIT');\nconsole.log(bold('a'));",
    becomes: "const { bold } = require('KIT').default;\nconsole.log(bold('a'));",
  },
  'default-unpacks-options': {
    before: { js: 'module.exports = (items, test, options) => items.filter(test).slice(0, options.most);' },
    after: { esm: 'export default (items, test, { most = 9 } = {}) => items.filter(test).slice(0, most);' },
    kind: 'cjs',
    code: "const find = require('KIT');\nconsole.log(find([1, 2], Boolean, { most: 1 }));",
    becomes: "const { default: find } = require('KIT');\nconsole.log(find([1, 2], Boolean, { most: 1 }));",
  },
  taglist: {
    before: { js: "module.exports = ['a', 'b'];" },
    after: { esm: "export const taglist = ['a', 'b'];" },
    kind: 'cjs',
    code: "const tags = require('KIT');\nconsole.log(tags.indexOf('b'));",
    becomes: "const { taglist: tags } = require('KIT');\nconsole.log(tags.indexOf('b'));",
  },
  'default-drops-callback': {
    before: { js: `${ASK}\nmodule.exports = { ask };` },
    after: { esm: 'export default { ask(question) { return question; } };' },
    kind: 'cjs',
    code: "const kit = require('KIT');\nkit.ask('a', console.log);",
    offers: '{ default: kit }',
  },
  'default-keeps-shorthand': {
    before: {
      js: "module.exports = function spin(options) { if (typeof options === 'string') options = { text: options }; return options.text; };",
    },
    after: {
      esm: 'export default function spin(options) { return options.text ?? options; }',
      dts: 'export default function spin(options: string | { text?: string }): string;',
    },
    kind: 'cjs',
    code: "const spin = require('KIT');\nconsole.log(spin('a'));",
    becomes: "const { default: spin } = require('KIT');\nconsole.log(spin('a'));",
  },
  'default-gains-types': {
    before: { js: 'module.exports = (...parts) => parts.join();' },
    after: {
      esm: 'export default (...parts) => parts.join();',
      dts: 'export default function join(first: string): string;',
    },
    kind: 'cjs',
    code: "const join = require('KIT');\nconst all = (...parts) => join(...parts);\nconsole.log(all('a'), Math.abs(join('1')));",
    becomes:
      "const { default: join } = require('KIT');\nconst all = (...parts) => join(...parts);\nconsole.log(all('a'), Math.abs(join('1')));",
  },
  shelf: {
    before: { js: "module.exports = class { read() { return 'a'; } };" },
    after: {
      esm: "export class Shelf { async read() { return 'a'; } }\nexport class ShelfSync { read() { return 'a'; } }",
    },
    kind: 'cjs',
    code: "const Shelf = require('KIT');\nexports.shelf = new Shelf();",
    offers: '{ Shelf }',
  },
};
