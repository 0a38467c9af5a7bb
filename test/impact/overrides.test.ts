import { expect, test } from 'vitest';
import { code, moved } from './moving.ts';

const renderer = (method: string, given: string) =>
  code(`exports.Renderer = class Renderer { ${method} };
exports.render = (renderer, href, text) => renderer.link(${given});`);
const TWO = renderer('link(href, text) { return href + text; }', 'href, text');
const ONE = renderer('link(href) { return `<${href}>`; }', 'href');
const TOKEN = renderer('link({ href, text }) { return href + text; }', '{ href, text }');

const KIT = "const { Renderer } = require('kit');";
const assigning = (method: string) => `${KIT} const renderer = new Renderer();\nrenderer.link = function ${method};`;
const FORMS = [
  assigning,
  (method: string) => `${KIT}\nRenderer.prototype.link = function ${method};`,
  (method: string) => `${KIT}\nexports.Own = class extends Renderer { link${method} };`,
];

test.each(FORMS)('an override that reads arguments which are now one object is a lead (%#)', async (form) => {
  const { findings } = await moved({ kit: [TWO, TOKEN] }, { 'main.js': form('(href, text) { return text; }') });
  expect(findings).toEqual(['possible link main.js:2']);
});

test('an override whose only argument has become an object is a lead', async () => {
  const { findings } = await moved({ kit: [ONE, TOKEN] }, { 'main.js': assigning('(href) { return `[${href}]`; }') });
  expect(findings).toEqual(['possible link main.js:2']);
});

test.each([
  ['the method gains a parameter', ONE, TWO, '(href) { return href; }'],
  ['the override does not read the lost one', TWO, ONE, '(href, text) { return href; }'],
  [
    'callers still give it',
    TWO,
    renderer('link(href) { return href; }', 'href, text'),
    '(href, text) { return text; }',
  ],
  [
    'the object is only destructured now',
    renderer('link(token) { return token.href; }', '{ href, text }'),
    TOKEN,
    '(token) { return token.text; }',
  ],
  ['the override is written for the new form', TWO, TOKEN, '({ text }) { return text; }'],
])('it is clear where %s', async (_, old, fresh, method) => {
  const { verdicts, findings } = await moved({ kit: [old, fresh] }, { 'main.js': assigning(method) });
  expect([verdicts.kit, findings]).toEqual(['clear', []]);
});
