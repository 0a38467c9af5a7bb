import fc from 'fast-check';
import { expect, test, vi } from 'vitest';
import { worstOf } from '../../src/impact/verdict-wording.ts';
import { check, survey } from '../../src/index.ts';
import { openContext } from '../../src/library/context.ts';
import { layoutChangeOf } from '../../src/impact/mount/layout.ts';
import { chooseUpgrade, openResolver } from '../../src/library/upgrade.ts';
import { chooseUpTo } from '../../src/plan/targets/levels.ts';
import { lockedAgainst } from '../support/managed-project.ts';
import { pathWith } from '../support/managers.ts';
import { makeProject } from '../support/project.ts';

const NAMES = ['a', 'b', 'c', 'd'];

const CODE = {
  same: () => 'exports.used = () => 1;',
  removed: () => 'exports.other = 1;',
  // Whether this breaks depends on which copy of the other package it gets.
  relayed: (other) => `exports.used = require('${other}').used;`,
};

const release = fc.record({
  code: fc.constantFrom('same', 'same', 'removed', 'relayed', 'relayed'),
  field: fc.constantFrom('dependencies', 'peerDependencies'),
  other: fc.constantFrom('below', ...NAMES),
  range: fc.constantFrom('^1.0.0', '^2.0.0', '*'),
  hasScript: fc.constantFrom(false, false, false, true),
});

function published(name, { code, field, other: wanted, range, hasScript }) {
  const other = wanted === name ? 'below' : wanted;
  const scripts = hasScript ? { postinstall: 'node index.js' } : {};
  return { [field]: { [other]: range }, scripts, files: { 'index.js': CODE[code](other) } };
}

const first = { files: { 'index.js': CODE.same() } };
const packages = (versionsOf) => Object.fromEntries(NAMES.map((name, index) => [name, versionsOf(name, index)]));

// SURVEY_RUNS tries more projects than a test run has time for.
const numRuns = Number(process.env.SURVEY_RUNS ?? 1);

test.each([
  ['pnpm12', 15],
  ['bun', 16],
  ['npm11', 17],
])("under %s, a group's verdict is what check gives for that group alone", async (manager, seed) => {
  vi.stubEnv('PATH', pathWith(manager));
  const project = fc.tuple(...NAMES.map(() => release));
  const agrees = fc.asyncProperty(project, async (releases) => {
    const { files } = await lockedAgainst(
      manager,
      { ...packages(() => ({ '1.0.0': first })), below: { '1.0.0': first } },
      {
        'package.json': { name: 'app', dependencies: packages(() => '^1.0.0') },
        'index.js': NAMES.map((name) => `require('${name}').used();`).join('\n'),
      },
      {
        ...packages((name, index) => ({ '2.0.0': published(name, releases[index]) })),
        below: { '2.0.0': { files: { 'index.js': CODE.removed() } } },
      },
    );
    const { groups } = await survey({ cwd: makeProject(files) });
    expect(groups.flatMap(({ targets }) => targets.map(({ name }) => name)).sort()).toEqual(NAMES);
    // Another folder, so that nothing the survey stored can answer.
    const cwd = makeProject(files);
    for (const { id, selections, verdict, installs } of groups) {
      const { verdicts } = await check({ cwd, selections });
      expect([id, verdict, installs]).toEqual([id, worstOf(verdicts), verdicts.every((one) => one.installs)]);
    }
  });
  await fc.assert(agrees, { seed, numRuns, endOnFailure: true });
});

test.each([
  ['pnpm12', []],
  ['npm11', ['nested']],
  ['yarn1', ['declared', 'own-new-range', 'shared-new-range']],
  ['yarn4', ['declared', 'own-new-range', 'shared-new-range']],
])('under %s, metadata shows the same transitive versions as the manager', async (manager, renewed) => {
  vi.stubEnv('PATH', pathWith(manager));
  const each = (names, value) => Object.fromEntries(names.map((name) => [name, value]));
  const [ofKeeper, ofTop] = [
    ['shared', 'shared-new-range', 'nested'],
    ['own', 'own-new-range', 'own-nested'],
  ];
  const all = [...ofKeeper, ...ofTop, 'declared'];
  const [twice, respelled] = [
    ['nested', 'own-nested'],
    ['declared', 'own-new-range', 'shared-new-range'],
  ];
  const { files } = await lockedAgainst(
    manager,
    {
      ...each(all, { '1.0.0': {} }),
      ...each(twice, { '1.0.0': {}, '2.0.0': {} }),
      keeper: { '1.0.0': { dependencies: each(ofKeeper, '^1.0.0') } },
      top: { '1.0.0': { dependencies: each(ofTop, '^1.0.0') } },
    },
    {
      'package.json': { dependencies: { keeper: '1.0.0', top: '1.0.0', declared: '^1.0.0', ...each(twice, '2.0.0') } },
    },
    {
      ...each(all, { '1.5.0': {} }),
      top: { '2.0.0': { dependencies: { ...each(all, '^1.0.0'), ...each(respelled, '1.x') } } },
    },
  );
  const context = await openContext({ cwd: makeProject(files) });
  const { baseline, upgradeOf } = await openResolver(context, context.roots[0], {});
  const latest = await chooseUpTo(baseline, 'latest', null);
  const chosen = { ...latest, choices: latest.choices.filter(({ name }) => name === 'top') };
  const [worked, resolved] = [await upgradeOf(chosen, { by: 'metadata' }), await upgradeOf(chosen)];
  expect([worked.resolution, resolved.resolution]).toEqual(['metadata', 'manager']);
  expect(worked.changes).toEqual(resolved.changes);
  expect(worked.changes.map(({ name }) => name)).toEqual([...renewed, 'top']);
});

const uses = (...names) => ({ dependencies: Object.fromEntries(names.map((name) => name.split('@'))) });

test('under npm, metadata also shows the versions that npm renews along the way, so that check analyses nothing again', async () => {
  const { files } = await lockedAgainst(
    'npm11',
    {
      leaf: { '1.0.0': {} },
      hoisted: { '1.0.0': {} },
      middle: { '1.0.0': uses('leaf@^1.0.0') },
      keeper: { '1.0.0': uses('hoisted@^1.0.0') },
      top: { '1.0.0': uses('middle@^1.0.0') },
    },
    { 'package.json': uses('keeper@1.0.0', 'top@1.0.0'), 'app.js': "require('top');\n" },
    {
      leaf: { '1.5.0': {} },
      hoisted: { '1.5.0': {} },
      middle: { '2.0.0': uses('leaf@^1.0.0') },
      top: { '2.0.0': uses('middle@^2.0.0', 'hoisted@^1.5.0') },
    },
  );
  const context = await openContext({ cwd: makeProject(files) });
  const { resolver, chosen } = await chooseUpgrade(context, { selections: ['top'] }, 'latest');
  const [worked, resolved] = [await resolver.upgradeOf(chosen, { by: 'metadata' }), await resolver.upgradeOf(chosen)];
  expect(worked.changes.map(({ name, to }) => `${name}@${to}`)).toEqual([
    'hoisted@1.5.0',
    'leaf@1.5.0',
    'middle@2.0.0',
    'top@2.0.0',
  ]);
  expect(layoutChangeOf(worked)).toEqual(layoutChangeOf(resolved));
});

test('under npm, metadata renews nothing that the old version still needs in another workspace, nor for an alias', async () => {
  const { files } = await lockedAgainst(
    'npm11',
    {
      leaf: { '1.0.0': {} },
      hoisted: { '1.0.0': {} },
      middle: { '1.0.0': uses('leaf@^1.0.0') },
      top: { '1.0.0': uses('middle@^1.0.0', 'hoisted@^1.0.0') },
    },
    {
      'package.json': { workspaces: ['moves', 'stays'] },
      'moves/package.json': { name: 'moves', ...uses('top@1.0.0') },
      'stays/package.json': { name: 'stays', ...uses('top@1.0.0') },
    },
    {
      leaf: { '1.5.0': {} },
      hoisted: { '1.5.0': {} },
      middle: { '2.0.0': uses('leaf@^1.0.0') },
      top: { '2.0.0': { dependencies: { middle: '^2.0.0', alias: 'npm:hoisted@^1.5.0' } } },
    },
  );
  const context = await openContext({ cwd: makeProject(files), workspace: 'moves' });
  const { resolver, chosen } = await chooseUpgrade(context, { selections: ['top'] }, 'latest');
  const [worked, resolved] = [await resolver.upgradeOf(chosen, { by: 'metadata' }), await resolver.upgradeOf(chosen)];
  const labelsIn = ({ after }) => [...after.instances.values()].map(({ name, version }) => `${name}@${version}`).sort();
  expect([worked.resolution, labelsIn(worked)]).toEqual(['metadata', labelsIn(resolved)]);
  expect(labelsIn(worked)).toEqual(expect.arrayContaining(['top@1.0.0', 'top@2.0.0']));
});
