import { beforeAll, expect, test } from 'vitest';
import { plan } from '../../dist/index.js';
import { contentsOf, makeProject, npmProject, pnpmProject } from '../support/project.ts';
import { startRegistry } from '../support/registry.ts';

const plain = { '1.0.0': {}, '2.0.0': {}, '2.1.0': {}, '3.0.0': {} };
const asking = (fields) => ({ '1.0.0': {}, '2.0.0': fields });
const requires = (ranges) => asking({ apm: { requires: ranges } });
const PACKAGES = {
  lamp: plain,
  rope: plain,
  '@types/lamp': plain,
  '@acme/typed': plain,
  '@types/acme__typed': { '1.0.0': {}, '2.0.0': { deprecated: 'This is a stub types definition.' } },
  'ng-core': asking({ 'ng-update': { packageGroup: ['ng-core', 'rope', 'undeclared'] } }),
  'nx-core': asking({
    'nx-migrations': {
      packageGroup: [
        { package: 'rope', version: '3.0.0' },
        { package: 'lamp', version: 'latest' },
      ],
    },
  }),
  'native-kit': asking({ files: { 'bundledNativeModules.json': '\uFEFF{"rope": "~2.0.0", "undeclared": "1.0.0"}' } }),
  'wants-two': requires({ rope: '^2' }),
  'wants-three': requires({ rope: '^3' }),
  'wants-next': requires({ 'wants-two': '^2' }),
  '@acme/far': plain,
  '@types/acme__far': { '1.0.0': {}, '1.1.0': { deprecated: 'This is a stub types definition.' } },
  futurist: asking({ apm: { host: '>=99' } }),
};
const registry = await startRegistry(PACKAGES);

let cwd;
beforeAll(async () => {
  cwd = await pnpmProject(registry, {
    'package.json': { dependencies: Object.fromEntries(Object.keys(PACKAGES).map((name) => [name, '^1.0.0'])) },
  });
});
const added = ({ targets }) =>
  targets
    .filter(({ origin }) => origin === 'required')
    .map(({ name, to, requestedBy }) => `${name}@${to} for ${requestedBy}`);

test.each([
  ['lamp@2.0.0', ['@types/lamp@2.1.0 for lamp@2.0.0']],
  ['ng-core@2.0.0', ['rope@2.0.0 for ng-core@2.0.0']],
  ['nx-core@2.0.0', ['rope@3.0.0 for nx-core@2.0.0']],
  ['native-kit@2.0.0', ['rope@2.0.0 for native-kit@2.0.0']],
  ['wants-next@2.0.0', ['rope@2.1.0 for wants-two@2.0.0', 'wants-two@2.0.0 for wants-next@2.0.0']],
])('%s brings %j', async (selection, expected) => {
  const result = await plan({ cwd, selections: [selection] });
  expect([result.status, added(result)]).toEqual(['ready', expected]);
});

test('types do not follow into a stub, nor past one', async () => {
  const result = await plan({ cwd, selections: ['@acme/typed@2.0.0', '@acme/far@3.0.0'] });
  expect([result.status, added(result)]).toEqual(['ready', []]);
  expect(result.warnings.map(({ message }) => message.split(',')[0])).toEqual([
    '@acme/far now ships its own types',
    '@acme/typed now ships its own types',
  ]);
});

test.each([
  [['lamp@2.0.0', '@types/lamp@3.0.0'], ['request-not-met']],
  [['@acme/far@3.0.0', '@types/acme__far@1.1.0'], []],
])('the types in %j get a warning only if others would fit', async (selections, codes) => {
  const { warnings } = await plan({ cwd, selections });
  expect(warnings.flatMap(({ code }) => (code === 'request-not-met' ? code : []))).toEqual(codes);
});

test.each([
  [
    'owner-conflict',
    ['wants-two@2.0.0', 'wants-three@2.0.0'],
    {},
    /wants-three@2.0.0 asks for rope \^3, and wants-two@2.0.0 asks for rope \^2/,
  ],
  ['owner-conflict', ['wants-two@2.0.0', 'rope@3.0.0'], {}, /but 3.0.0 is selected/],
  ['no-convergence', ['wants-next@2.0.0'], { rounds: 2 }, /After 2 rounds.*rope/],
  ['restart-required', ['futurist@2.0.0'], {}, /apm >=99/],
])('%s blocks %j', async (code, selections, options, message) => {
  expect(await plan({ cwd, selections, ...options })).toMatchObject({
    files: [],
    blockers: [{ code, message: expect.stringMatching(message) }],
  });
});

test("a library user's planner is asked once a round", async () => {
  const rounds = [];
  const planner = {
    name: 'house rules',
    requests({ round, targets }) {
      rounds.push([round, targets.map(({ manifest }) => manifest.name)]);
      return [{ name: 'rope', range: '3.x', requestedBy: 'house rules', reason: 'we say so' }];
    },
  };
  expect(added(await plan({ cwd, selections: ['@types/lamp@2.0.0'], planners: [planner] }))).toEqual([
    'rope@3.0.0 for house rules',
  ]);
  expect(rounds).toEqual([
    [1, ['@types/lamp']],
    [2, ['@types/lamp', 'rope']],
  ]);
});

test('a package that stays goes on requiring what it did', async () => {
  const keeper = { apm: { requires: { wick: '<1.2', oil: '1.0.0', lamp: '^3' } } };
  registry.publish({
    keeper: { '1.0.0': keeper },
    wick: { '1.0.0': {}, '1.1.0': {}, '1.2.0': {} },
    oil: { '1.0.0': {}, '1.1.0': {} },
  });
  const dependencies = { keeper: '^1.0.0', wick: '^1.0.0', oil: '^1.0.0', lamp: '^1.0.0' };
  const bare = await npmProject(registry, { 'package.json': { dependencies } });
  const installed = { 'node_modules/keeper/package.json': { name: 'keeper', version: '1.0.0', ...keeper } };

  registry.requests.length = 0;
  const refused = await plan({ cwd: makeProject({ ...contentsOf(bare), ...installed }), selections: ['wick@1.2.0'] });
  expect(refused.blockers).toMatchObject([
    {
      code: 'owner-conflict',
      message: expect.stringContaining('keeper@1.0.0 asks for wick <1.2, but 1.2.0 is selected. Select'),
    },
  ]);
  expect(registry.requests.filter(({ path }) => path.startsWith('/keeper/'))).toEqual([]);

  // What it asks of lamp was not met before, and is left so.
  const held = await plan({ cwd: bare });
  expect(added(held)).toEqual(['oil@1.0.0 for keeper@1.0.0', 'wick@1.1.0 for keeper@1.0.0']);
  expect(held).toMatchObject({ status: 'ready', changes: [{ name: 'wick', to: ['1.1.0'] }] });
});
