import { expect, test } from 'vitest';
import { auditText } from '../../src/cli/text/audit.ts';
import { plan } from '../../src/index.ts';
import { audit as auditSchema } from '../../src/library/audit.schema.ts';
import { audit } from '../../src/library/audit.ts';
import { apm } from '../support/apm-in-process.ts';
import { lockedAgainst, planWith } from '../support/managed-project.ts';
import { contentsOf, makeProject, npmProject, pnpmProject } from '../support/project.ts';
import { advisory, startRegistry } from '../support/registry.ts';

const needs = (dependencies) => ({ dependencies });
const releases = (...versions) => Object.fromEntries(versions.map((version) => [version, {}]));

// Each vulnerable package is named for its case. What is locked comes first, and the rest is published afterwards.
const LOCKED = {
  direct: releases('1.0.0'),
  pinned: releases('1.0.0'),
  major: { '1.0.0': { files: { 'index.js': 'exports.old = () => 1;' } } },
  hopeless: releases('1.1.0'),
  poisoned: releases('1.0.0'),
  young: releases('1.0.0'),
  held: releases('1.0.0'),
  aliased: releases('1.0.0'),
  loose: { '1.0.0': needs({ nested: '^1.0.0' }) },
  nested: releases('1.0.0'),
  top: { '1.0.0': needs({ middle: '1.0.0' }) },
  middle: { '1.0.0': needs({ deep: '1.0.0' }) },
  deep: releases('1.0.0'),
  dropper: { '1.0.0': needs({ dropped: '1.0.0' }) },
  dropped: releases('1.0.0'),
  keeper: { '1.0.0': needs({ kept: '1.0.0' }) },
  kept: releases('1.0.0'),
  widener: { '1.0.0': needs({ widened: '1.0.0' }) },
  widened: releases('1.0.0'),
  carrier: releases('1.0.0'),
  peered: releases('1.0.0'),
  plugin: { '1.0.0': { peerDependencies: { peered: '^1.0.0' } } },
};
const LATER = {
  direct: { ...releases('1.0.1', '1.0.2', '1.0.4', '1.0.5', '1.1.0'), '1.0.3': { deprecated: 'broken' } },
  pinned: releases('1.0.1'),
  major: { '2.0.0': { files: { 'index.js': 'exports.fresh = () => 1;' } }, '3.0.0': {} },
  hopeless: releases('1.0.0', '1.2.0'),
  poisoned: releases('1.0.1'),
  young: { '1.0.1': { ageDays: 2 } },
  held: releases('1.0.1'),
  aliased: releases('1.0.1'),
  nested: releases('1.0.1', '1.0.2'),
  top: {
    '1.1.0': needs({ middle: '1.1.0' }),
    '1.2.0': needs({ middle: '1.2.0' }),
    '1.3.0': needs({ middle: '1.2.0' }),
  },
  middle: { '1.1.0': needs({ deep: '1.0.0' }), '1.2.0': needs({ deep: '^2.0.0' }) },
  deep: releases('2.0.0'),
  dropper: releases('1.0.1'),
  keeper: { '1.0.1': needs({ kept: '1.0.0' }) },
  kept: releases('1.0.1'),
  widener: { '1.1.0': needs({ widened: '^1.0.0' }) },
  widened: releases('1.0.1'),
  carrier: { '1.0.1': needs({ stowaway: '1.0.0' }), '1.0.2': needs({ stowaway: '1.0.0' }), '1.0.3': {} },
  stowaway: releases('1.0.0'),
  peered: releases('2.0.0'),
  plugin: { '2.0.0': { peerDependencies: { peered: '^2.0.0' } } },
};
const ADVISORIES = {
  direct: [advisory(1, '<1.0.1'), advisory(2, '1.0.1'), advisory(3, '<1.0.3')],
  hopeless: [advisory(4, '>=1.1.0')],
  poisoned: [advisory(5, '<1.0.1'), advisory(6, '>=1.0.1')],
  stowaway: [advisory(7, '*')],
  ...Object.fromEntries(
    'pinned young held aliased nested deep dropped kept widened carrier'
      .split(' ')
      .map((name, index) => [name, [advisory(10 + index, '<1.0.1')]]),
  ),
  major: [advisory(30, '<2')],
  peered: [advisory(31, '<2')],
};

const registry = await startRegistry(LOCKED);
const declared = 'direct major poisoned young held loose top dropper keeper widener carrier peered plugin'.split(' ');
const cwd = await npmProject(registry, {
  'package.json': {
    dependencies: {
      ...Object.fromEntries(declared.map((name) => [name, '^1.0.0'])),
      pinned: '1.0.0',
      hopeless: '^1.1.0',
    },
    devDependencies: { other: 'npm:aliased@^1.0.0' },
  },
  'apm.config.json': { minAge: 7, holds: { held: { reason: 'we forked its types' } } },
  'index.js': "require('major').old();\n",
});
registry.publish(LATER);
registry.advisories = ADVISORIES;
const report = await audit({ cwd, check: false });
const on = (name) => report.advisories.find((one) => one.name === name);
const labels = (some) => some.map(({ id, name }) => `${id} ${name}`);

test('each advisory gets the smallest upgrade that clears it and brings no other', () => {
  expect(auditSchema.parse(report)).toEqual(report);
  expect(
    report.advisories.map(({ id, name, fix, cure, noCure }) =>
      `${id} ${name}: ${cure?.kind ?? noCure.code} ${fix.join(' ')}`.trim(),
    ),
  ).toEqual([
    '13 aliased: lock other@1.0.1',
    '19 carrier: lock carrier@1.0.3',
    '15 deep: parent top@1.2.0',
    '1 direct: lock direct@1.0.2',
    '3 direct: lock direct@1.0.4',
    '16 dropped: parent dropper@1.0.1',
    '12 held: lock held@1.0.1',
    '4 hopeless: no-release',
    '17 kept: out-of-reach',
    '30 major: major major@2.0.0',
    '14 nested: lock nested@1.0.1',
    '31 peered: major peered@2.0.0 plugin@2.0.0',
    '10 pinned: range pinned@1.0.1',
    '5 poisoned: brings-another',
    '18 widened: parent widener@1.1.0',
    '11 young: too-young',
  ]);
  expect(on('deep').chains).toEqual([['.', 'top@1.0.0', 'middle@1.0.0', 'deep@1.0.0']]);
  expect(on('widened').cure.afterwards).toEqual(['widened@1.0.1']);
  expect(on('held').cure).toMatchObject({ isRoutine: false, held: { name: 'held', source: 'apm.config.json' } });
  expect(auditText(report)).toContain('held is held by apm.config.json (we forked its types), which hides this cure.');
});

test('a cure has the verdict of its upgrade', async () => {
  registry.advisories = { major: ADVISORIES.major, nested: ADVISORIES.nested };
  const checked = await audit({ cwd, refresh: true }).finally(() => (registry.advisories = ADVISORIES));
  expect(checked.advisories.map(({ cure }) => cure.verdict)).toEqual(['breaks', 'clear']);
  expect(auditText(checked)).toContain(
    'cure      major@2.0.0 (a major): ✗ breaks\n            It breaks 1 line in 1 file.',
  );
});

test('--secure plans the cures in range, proves them on the new lock, and names the others', async () => {
  const secured = await plan({ cwd, secure: true, selections: ['pinned@1.0.1'], refresh: true });
  expect(secured.targets.map(({ name, to }) => `${name}@${to}`).join(' ')).toBe(
    'carrier@1.0.3 direct@1.0.4 dropper@1.0.1 nested@1.0.1 other@1.0.1 pinned@1.0.1 top@1.2.0 widener@1.1.0',
  );
  expect(labels(secured.advisories.cleared).join()).toBe(
    '13 aliased,19 carrier,15 deep,1 direct,3 direct,16 dropped,14 nested,10 pinned',
  );
  expect(secured.advisories.brought).toEqual([]);
  expect(secured.warnings.map(({ code, message }) => `${code} ${message.split('@')[0]}`)).toEqual([
    'cure-held held',
    'cure-needs-major major',
    'cure-needs-major peered',
    'no-cure hopeless',
    'no-cure kept',
    'no-cure poisoned',
    'no-cure young',
    'not-cured widened',
  ]);
});

test('a plan says what it brings, and is then not clear', async () => {
  const { advisories, review } = await plan({ cwd, selections: ['carrier@1.0.1', 'hopeless@1.2.0'], withCheck: true });
  expect([labels(advisories.cleared), labels(advisories.brought)]).toEqual([['19 carrier'], ['7 stowaway']]);
  expect(labels(advisories.remaining)).toContain('4 hopeless');
  const bringers = review.verdicts.filter(({ reasons }) => reasons.some(({ code }) => code === 'new-advisory'));
  expect(bringers.map(({ name }) => name)).toEqual(['carrier']);
});

test('a survey marks what is vulnerable today, and can keep to that', async () => {
  const line = ['survey', 'top', 'plugin', 'loose', '--vulnerable'];
  const { status, stdout } = await apm(cwd, line);
  expect([status, stdout.match(/^\w+ .*⚑.*/gm)]).toEqual([0, [expect.stringMatching(/^top .*⚑ high$/)]]);
  expect(stdout).toMatch(/^1 upgrade: [^]*The lock has 16 advisories/);
  registry.intercept = ({ method }, response) => method === 'POST' && response.writeHead(503).end();
  const unanswered = await apm(cwd, [...line, '--refresh']).finally(() => (registry.intercept = undefined));
  expect(unanswered).toMatchObject({ status: 3, stdout: expect.stringMatching(/^Which packages .* is unknown/) });
});

test.each(['npm11', 'pnpm12', 'yarn1', 'yarn4', 'bun'])(
  '%s: nested, shared and aliased copies are cured, and one under a parent that moves too',
  async (manager) => {
    const { registry: own, files } = await lockedAgainst(
      manager,
      {
        rope: releases('1.0.0', '2.0.0'),
        knot: releases('1.0.0'),
        boat: { '1.0.0': needs({ rope: '^1.0.0', knot: '~1.0.0' }) },
        sail: { '1.0.0': needs({ cloth: '^1.0.0' }) },
        cloth: releases('1.0.0'),
      },
      {
        'package.json': {
          name: 'app',
          dependencies: { rope: '^2.0.0', knot: '^1.0.0', sail: '^1.0.0' },
          devDependencies: { ship: 'npm:boat@^1.0.0' },
        },
      },
      {
        rope: releases('1.0.1', '1.0.2'),
        knot: releases('1.0.1', '1.0.2'),
        sail: { '1.0.1': needs({ cloth: '^1.0.0' }) },
        cloth: releases('1.0.1'),
      },
    );
    own.advisories = {
      rope: [advisory(1, '<1.0.1')],
      knot: [advisory(2, '<1.0.1')],
      sail: [advisory(3, '<1.0.1', 'low')],
      cloth: [advisory(4, '<1.0.1', 'low')],
    };
    const secured = await planWith(manager, makeProject(files), [], { secure: true });
    expect([secured.blockers, secured.warnings]).toEqual([[], []]);
    expect(secured.targets.find(({ name }) => name === 'knot').transitive).toBe(false);
    expect(secured.advisories).toMatchObject({
      availability: 'known',
      cleared: [{ id: 2 }, { id: 1 }, { id: 4 }, { id: 3 }],
      remaining: [],
    });
    expect(secured.graph.map(({ name, version }) => `${name}@${version}`).join(' ')).toBe(
      'boat@1.0.0 cloth@1.0.1 knot@1.0.1 rope@1.0.1 rope@2.0.0 sail@1.0.1',
    );
    const { advisories } = await audit({ cwd: makeProject(files), check: false });
    expect(advisories[1]).toMatchObject({
      production: false,
      chains: [['.', 'boat@1.0.0', 'rope@1.0.0']],
      fix: ['boat>rope@1.0.1'],
    });
  },
);

test('each install root is audited, and a cure names its place', async () => {
  const own = await startRegistry({ loose: LOCKED.loose, nested: LOCKED.nested });
  const files = contentsOf(await npmProject(own, { 'package.json': needs({ loose: '^1.0.0' }) }));
  own.publish({ nested: LATER.nested });
  own.advisories = ADVISORIES;
  const both = makeProject({
    ...files,
    ...Object.fromEntries(Object.entries(files).map(([path, text]) => [`site/${path}`, text])),
  });
  const { advisories } = await audit({ cwd: both, check: false });
  expect(advisories.map(({ root, fix }) => `${root} ${fix}`)).toEqual(['. nested@1.0.1', 'site site:nested@1.0.1']);
  const planned = await planWith('npm11', both, advisories[1].fix);
  expect([planned.root, labels(planned.advisories.cleared)]).toEqual(['site', ['14 nested']]);
});

test('a flaw that one copy must keep does not stand in the way of another', async () => {
  const own = await startRegistry({
    wire: releases('1.0.0', '2.0.0'),
    old: { '1.0.0': needs({ wire: '^1.0.0' }) },
    young: { '1.0.0': needs({ wire: '^2.0.0' }) },
  });
  const project = await pnpmProject(own, { 'package.json': needs({ old: '^1.0.0', young: '^1.0.0' }) });
  own.publish({ wire: releases('1.0.1', '2.0.1') });
  own.advisories = { wire: [advisory(1, '<1.0.1'), advisory(2, '<2.0.1')] };
  const { targets, warnings } = await planWith('pnpm12', project, [], { secure: true });
  expect(targets.map(({ to }) => to)).toEqual(['1.0.1', '2.0.1']);
  expect(warnings.map(({ message }) => message)).toEqual([
    'wire@1.0.1 keeps 1 advisory. wire@2.0.1 clears it, but no later release of old leads to that.',
  ]);
});
