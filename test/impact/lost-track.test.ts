import { expect, test } from 'vitest';
import { code, moved } from './moving.ts';
import { typed } from './release-pairs.ts';

const FROM_TABLE = code(
  `class Client {}
for (const name of require('./names.json')) Client.prototype[name] = function () {};
exports.create = () => new Client();`,
  { 'names.json': '["setex", "get"]' },
);
const HIDDEN = "exports.create = () => require('vm').runInThisContext('({ setEx() {}, get() {} })');";
const TYPES = 'export function create(): { setEx(): void; get(): void };';
const calling = (method: string) => ({ 'main.js': `const db = require('kit').create();\ndb.${method}();` });
const gapsOf = ({ report }) => report.coverage.unchecked.map(({ file, line }) => `${file}:${line}`);

test.each(['setex', 'get'])(
  '%s works today, and is unchecked where the new code and types are silent',
  async (name) => {
    const result = await moved({ kit: [FROM_TABLE, code(HIDDEN)] }, calling(name));
    expect([result.verdicts.kit, gapsOf(result)]).toEqual(['review', ['main.js:2']]);
  },
);

test('a method that works today is a lead where only the new types can be read, and they lack it', async () => {
  const { findings } = await moved({ kit: [FROM_TABLE, typed(HIDDEN, TYPES)] }, calling('setex'));
  expect(findings).toEqual(['possible setex main.js:2']);
});

test('it is clear where the new types have the method', async () => {
  const { verdicts } = await moved({ kit: [FROM_TABLE, typed(HIDDEN, TYPES)] }, calling('get'));
  expect(verdicts.kit).toBe('clear');
});

const FUNCTION = code('module.exports = () => {};');
const unknown = (text: string) => `module.exports = require('vm').runInThisContext('${text}');`;
const AT_ONCE = { 'main.js': "require('kit')({});" };

test.each([
  ['today it is a function', FUNCTION, code(unknown('({})'))],
  ['the new types are of an object', FUNCTION, typed(unknown('({})'), 'export function expand(): void;')],
  ['neither version can be followed', code(unknown('() => {}')), code(unknown('({})'))],
])('a module that is called as it is loaded is not counted as checked where %s', async (_, old, fresh) => {
  expect((await moved({ kit: [old, fresh] }, AT_ONCE)).verdicts.kit).not.toBe('clear');
});

test('a module that is called as it is loaded is clear where it stays a function', async () => {
  const { verdicts } = await moved({ kit: [FUNCTION, code('module.exports = (options) => options;')] }, AT_ONCE);
  expect(verdicts.kit).toBe('clear');
});
