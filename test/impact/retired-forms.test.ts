import { expect, test } from 'vitest';
import { code, moved } from './moving.ts';

/** A server that hands a `res` to its handler later, as a real one does. */
const server = (send: string) =>
  code(`const deprecate = (text) => process.stderr.write(text);
const res = { end() {}, status() {}, send(body, more) { ${send} } };
exports.send = res.send;
exports.handle = (handler) => require('http').createServer((req) => handler(req, Object.create(res)));`);
const WARNING = 'send(status): Use status(code) instead';
const warning = (warn: string) => server(`if (typeof body === 'number') ${warn}('${WARNING}');`);
const handling = (call: string) => ({ 'main.js': `require('kit').handle((req, res) => {\n${call};\n});` });

test.each(['deprecate', 'console.warn', 'process.emitWarning'])(
  'arguments that %s warns of today are a lead once the warning is gone',
  async (warn) => {
    const { findings, report } = await moved({ kit: [warning(warn), server('')] }, handling('res.send(404)'));
    expect([findings, report.findings[0].note.text]).toEqual([['possible send main.js:2'], WARNING]);
  },
);

test('each form has its own lead, also where every path warns', async () => {
  const old = server(`if (arguments.length === 2) {
  if (typeof more === 'number') deprecate('Put the status first'); else deprecate('Give one argument');
} else if (body === 404) deprecate('${WARNING}');`);
  const main = "const kit = require('kit');\nkit.send(404);\nexports.a = (body) => kit.send(200, body);";
  const { findings } = await moved({ kit: [old, server('return arguments[1];')] }, { 'main.js': main });
  expect(findings).toEqual(['possible send main.js:2', 'possible send main.js:3']);
});

const SPECIAL = server("if (body === 'back') body = this.referrer; return String(body);");

test('a string that only today has a meaning is a lead', async () => {
  const { findings } = await moved({ kit: [SPECIAL, server('return String(body);')] }, handling("res.send('back')"));
  expect(findings).toEqual(['possible send main.js:2']);
});

test.each([
  ['other arguments are given', warning('deprecate'), server(''), "res.send('fine')"],
  ['the argument is not known', warning('deprecate'), server(''), 'res.send(process.env.BODY)'],
  ['the warning stays', warning('deprecate'), warning('console.warn'), 'res.send(404)'],
  ['it is reworded', warning('deprecate'), server("deprecate('Use status(code), not send');"), 'res.send(404)'],
  ['it came with any arguments', server("console.warn('This is an experiment');"), server(''), 'res.send(404)'],
  ['the string is only data here', SPECIAL, server(''), "res.status('back')"],
  ['the string has moved to a table', SPECIAL, server('return { back: this.referrer }[body];'), "res.send('back')"],
])('it is clear where %s', async (_, old, fresh, call) => {
  const { verdicts, findings } = await moved({ kit: [old, fresh] }, handling(call));
  expect([verdicts.kit, findings]).toEqual(['clear', []]);
});
