import fc from 'fast-check';
import { satisfies } from 'semver';
import { expect, test } from 'vitest';
import { parse } from 'yaml';
import { withSpecifier } from '../../src/managers/specifier-edit.ts';
import { parseSpecifier } from '../../src/managers/specifier.ts';
import { specifierFor } from '../../src/plan/targets/specifier-rule.ts';

const version = fc
  .tuple(fc.nat(3), fc.nat(3), fc.nat(3), fc.constantFrom('', '', '-rc.1'))
  .map(([a, b, c, pre]) => `${a}.${b}.${c}${pre}`);
const range = fc.oneof(
  fc.tuple(fc.constantFrom('', '^', '~', '>', '>=', '<', '='), version).map((parts) => parts.join('')),
  fc.tuple(version, fc.constantFrom(' - ', ' || ^', ' || '), version).map((parts) => parts.join('')),
  fc.constantFrom('*', '', '1.x', '2', '1.10', '>=1 <3', 'latest'),
);
const prefix = fc.constantFrom('', 'npm:real@', 'npm:@scope/real@');
const form = fc.record({
  bom: fc.constantFrom('', '\uFEFF'),
  eol: fc.constantFrom('\n', '\r\n'),
  indent: fc.constantFrom('  ', '    ', '\t'),
  last: fc.boolean(),
});
const saved = (lines, { bom, eol, last }) => bom + lines.join(eol) + (last ? eol : '');

test('in a manifest, only the bytes of the specifier change', async () => {
  const property = fc.asyncProperty(form, range, range, async (how, before, after) => {
    const manifest = (specifier) =>
      saved(
        [
          '{',
          `${how.indent}"files": ["é", "b"], "scripts": {"lamp": "${before}"},`,
          `${how.indent}"dependencies" : {"z": "1", "lamp" :  "${specifier}"}`,
          '}',
        ],
        how,
      );
    expect(await withSpecifier({ path: 'package.json', text: manifest(before) }, ['dependencies', 'lamp'], after)).toBe(
      manifest(after),
    );
  });
  await fc.assert(property, { seed: 2 });
});

test('in a catalog, the scalar changes in place, keeps its quotes, and reads back as written', async () => {
  const property = fc.asyncProperty(
    form,
    fc.constantFrom('', "'", '"'),
    prefix,
    range,
    async (how, quote, alias, after) => {
      const catalog = (scalar) =>
        saved(['# shared', 'catalog:', `    '@a/lamp':  ${scalar} # why`, '    other: ^1.0.0'], how);
      const text = await withSpecifier(
        { path: 'pnpm-workspace.yaml', text: catalog(`${quote}^1.0.0${quote}`) },
        ['catalog', '@a/lamp'],
        alias + after,
      );
      const scalar = /: {2}(.*) # why/.exec(text)[1];
      expect(text).toBe(catalog(scalar));
      expect(scalar.startsWith(quote)).toBe(true);
      expect(parse(text).catalog['@a/lamp']).toBe(alias + after);
    },
  );
  await fc.assert(property, { seed: 3 });
});

test.each([
  ['pins: [&pin ^1.0.0]\ncatalog: { a: x, lamp: *pin }', 'pins: [&pin ^1.0.0]\ncatalog: { a: x, lamp: ^2.0.0 }'],
  ['other:\n  lamp: a\ncatalog:\n  lamp: &pin "1"', 'other:\n  lamp: a\ncatalog:\n  lamp: &pin "^2.0.0"'],
])('in %j only that one value changes', async (text, expected) => {
  expect(await withSpecifier({ path: 'a.yaml', text }, ['catalog', 'lamp'], '^2.0.0')).toBe(expected);
});

test('a key that is there twice is refused', async () => {
  const text = '{"dependencies": {"lamp": "1", "lamp": "2"}}';
  await expect(withSpecifier({ path: 'package.json', text }, ['dependencies', 'lamp'], '3')).rejects.toThrow(
    '"lamp" is there twice',
  );
});

test('the target satisfies what is written, an alias stays, and no range is invented', () => {
  const property = fc.property(prefix, range, version, fc.boolean(), (alias, declared, target, keepOperator) => {
    const before = parseSpecifier('lamp', alias + declared);
    const written = specifierFor(alias + declared, before, target, { range: null, keepOperator, tagAllows: false });
    const after = parseSpecifier('lamp', written);
    expect(after.packageName).toBe(before.packageName);
    expect(satisfies(target, after.range)).toBe(true);
    const isKept = satisfies(target, declared);
    const [last, ...earlier] = declared.split(' || ').toReversed();
    const branches = keepOperator && earlier.length > 0 ? `${declared} || ` : '';
    const moved = [target, ...(keepOperator ? [last[0] + target] : [])].map((branch) => branches + branch);
    expect(isKept ? [declared] : moved).toContain(after.range);
  });
  fc.assert(property, { seed: 4, numRuns: 500 });
});
