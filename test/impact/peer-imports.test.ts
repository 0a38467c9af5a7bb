import { expect, test } from 'vitest';
import { found, upgradeOf } from './checking.ts';

const module = (text, more = {}) => ({ type: 'module', ...more, files: { 'index.js': text, ...more.files } });
const plugin = (names, from = 'host', more = {}) =>
  module("export { go } from './go.js';", {
    peerDependencies: { host: '>=1' },
    ...more,
    files: { 'go.js': `import { ${names} } from '${from}';\nexport const go = () => 1;` },
  });
const files = {
  'package.json': { type: 'module', devDependencies: { host: '1.0.0' } },
  'a.js': "import { go } from 'kit';\ngo();",
};
const HOST = module("export * from './core.js';", { files: { 'core.js': 'export const ref = 1, watch = 2;' } });

test.each([
  ['a name that the locked peer lacks', 'ref', 'ref, useId as id', ['possible useId a.js:1']],
  ['a name that the peer passes on', 'ref', 'ref, watch', []],
  ['a name that it already lacks today', 'useId', 'useId, watch', []],
])('a new version imports %s', async (_, was, now, expected) => {
  const { run } = await upgradeOf(plugin(was), plugin(now), files, { host: { '1.0.0': HOST } });
  expect(found(await run())).toEqual(expected);
});

test('the name may be taken through a helper of the same peer', async () => {
  const through = (names) => plugin(names, 'helper', { dependencies: { helper: '1.0.0' } });
  const helper = { '1.0.0': module("export * from 'host';", { peerDependencies: { host: '*' } }) };
  const { run } = await upgradeOf(through('ref'), through('useId'), files, { host: { '1.0.0': HOST }, helper });
  expect(found(await run())).toEqual(['possible useId a.js:1']);
});

test('a package that stays imports a name that its peer drops', async () => {
  const host = { '1.0.0': HOST, '2.0.0': module('export const watch = 2;') };
  const { run } = await upgradeOf(plugin('ref'), {}, files, { host });
  const { findings } = await run({ selections: ['host@2.0.0'] });
  expect(findings).toMatchObject([{ package: 'host', brief: 'kit imports `ref`, which host does not have' }]);
});
