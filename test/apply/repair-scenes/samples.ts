import type { Scene } from './scene.ts';

const cjs = (before: string, after: string, code: string, more: Partial<Scene> = {}): Scene => ({
  before: { js: before },
  after: { js: after },
  kind: 'cjs',
  code,
  ...more,
});
const calling = (name: string) =>
  `const { ${name} } = require('KIT');\nconst show = (text) => console.log(${name}(text));\nshow('A b');`;
const DASHED = "exports.dashed = (text) => text.toLowerCase().split(' ').join('-');";
const HYPHENATE = "exports.hyphenate = function (words) { return words.replace(/ /g, '-').toLowerCase(); };";
const SHOUT = 'exports.shout = (text) => text.toUpperCase();';
const amount = (method: string) =>
  `exports.Amount = class Amount { constructor(value) { this.value = value; } toNumber() { return this.value; } ${method} };`;
const rounding = (name: string) =>
  `const { Amount } = require('KIT');\nfunction whole(value) {\n  const amount = new Amount(value).${name}();\n  return amount.toNumber();\n}\nconsole.log(whole(2.5), whole(-1.2));`;
const FLOOR = amount('floor() { return new Amount(Math.floor(this.value)); }');

/** Functions that were written anew under another name, which only their results can tell. */
export const samples: Record<string, Scene> = {
  'same-results': cjs(DASHED, `${SHOUT}\n${HYPHENATE}`, calling('dashed'), { becomes: calling('hyphenate') }),
  'same-results-of-a-method': cjs(
    FLOOR,
    amount(
      'down() { const rest = this.value % 1; return new Amount(this.value - rest - (rest < 0 ? 1 : 0)); }\ncut() { return new Amount(Math.trunc(this.value)); }',
    ),
    rounding('floor'),
    { becomes: rounding('down') },
  ),
  'same-results-above-zero': cjs(
    FLOOR,
    amount('cut() { return new Amount(Math.trunc(this.value)); }'),
    rounding('floor'),
  ),
  'same-results-twice': cjs(
    DASHED,
    `${HYPHENATE}\nexports.link = (text) => (text.length > 99 ? '' : text.split(' ').join('-').toLowerCase());`,
    calling('dashed'),
    { offers: 'hyphenate' },
  ),
  'same-results-and-a-log': cjs(
    "exports.dashed = (text) => { console.log(text); return text.toLowerCase().split(' ').join('-'); };",
    HYPHENATE,
    calling('dashed'),
  ),
  'same-results-and-a-count': cjs(
    "let count = 0;\nexports.count = () => count;\nexports.dashed = (text) => { count++; return text.toLowerCase().split(' ').join('-'); };",
    `exports.count = () => 0;\n${HYPHENATE}`,
    calling('dashed'),
  ),
  'same-results-in-place': cjs(
    'exports.flipped = (list) => list.map((_, index) => list[list.length - 1 - index]);',
    'exports.turn = (items) => { const copy = items.slice(); copy.forEach((one, at) => { items[copy.length - 1 - at] = one; }); return items; };',
    "const { flipped } = require('KIT');\nconst show = (list) => console.log(flipped(list), list);\nshow([1, 2]);",
  ),
  'always-false': cjs(
    "exports.isMagic = (text) => text === 'xyzzy';",
    'exports.isLong = function (words) { return words.length > 500; };',
    calling('isMagic'),
  ),
};
