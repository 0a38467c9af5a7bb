import { expect, test } from 'vitest';
import { check } from '../../src/index.ts';
import { dryRunFix, planFix } from '../../src/library/fix.ts';
import { lines, upgradeOf } from '../impact/checking.ts';

const code = (...text) => ({ files: { 'index.js': lines(...text) } });
const GLOB = "const glob = (path) => [path, 'a.log'];";

async function outcomeOf(before, after, files, others) {
  const { cwd } = await upgradeOf(before, after, files, others);
  const { repairable } = await check({ cwd, selections: ['kit'] });
  return { repairable, ...(await dryRunFix(await planFix('kit', { cwd }), { cwd })).summary };
}

test('an edit is only suggested where another file would then quietly do something else', async () => {
  const { repairable, files, offers } = await outcomeOf(
    code(GLOB, 'module.exports = function remove(path, done) { done(null, glob(path)); };'),
    code('exports.remove = async function remove(path) { return [path]; };'),
    {
      'a.js': lines("const remove = require('kit');", "exports.drop = require('util').promisify(remove);"),
      'b.js': lines("const { drop } = require('./a');", "drop('*.log');"),
    },
  );
  expect({ repairable, files }).toEqual({ repairable: [], files: [] });
  expect(offers[0].doubt).toMatch(/^b\.js:2 would then run/);
});

test('a check counts no line as repairable whose edit a new check refuses', async () => {
  const { repairable, files, offers } = await outcomeOf(
    code(GLOB, 'module.exports = function remove(path) { return glob(path); };'),
    code('exports.remove = function remove(path) { return [path]; };'),
    { 'a.js': lines("const remove = require('kit');", "remove('*.log');") },
  );
  expect({ repairable, files }).toEqual({ repairable: [], files: [] });
  expect(offers).toHaveLength(1);
});

test("a class that the package only passes on gets `new`, where today's function made an instance", async () => {
  const passing = (version) => ({ ...code("exports.Id = require('bits').Id;"), dependencies: { bits: version } });
  const bits = {
    '1.0.0': code(
      'exports.Id = function Id(text) { if (!(this instanceof Id)) return new Id(text); this.text = text; };',
    ),
    '2.0.0': code('exports.Id = class Id { constructor(text) { this.text = text; } };'),
  };
  const source = lines("const { Id } = require('kit');", "exports.id = Id('a');");
  const { repairable, files } = await outcomeOf(passing('1.0.0'), passing('2.0.0'), { 'a.js': source }, { bits });
  expect(repairable).toEqual([{ file: 'a.js', line: 2 }]);
  expect(files[0].content).toContain("= new Id('a')");
});

test('an export is never taken for the successor of an option', async () => {
  const typed = (declarations) => ({ files: { 'index.js': 'exports.pick = () => {};', 'index.d.ts': declarations } });
  const { files, offers } = await outcomeOf(
    typed('export function pick(options: { size?: 1; errorMap?: (issue: string) => string }): void;'),
    typed('export type KitErrorMap = (issue: string) => string;\nexport function pick(options: { size?: 1 }): void;'),
    { 'tsconfig.json': {}, 'a.ts': lines("import { pick } from 'kit';", 'pick({ errorMap: (issue) => issue });') },
  );
  expect({ files, offers }).toEqual({ files: [], offers: [] });
});
