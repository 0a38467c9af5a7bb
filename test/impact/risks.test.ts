import { expect, test, vi } from 'vitest';
import { packageRisks } from '../../src/impact/risks/package-risks.ts';
import { openContext } from '../../src/library/context.ts';
import { estimate } from '../../src/plan/estimate.ts';
import { packageChanges } from '../../src/plan/lock-audit.ts';
import { makeProject, npmProject } from '../support/project.ts';
import { advisory, startRegistry } from '../support/registry.ts';

const GYP = { files: { 'binding.gyp': '{}' } };
const ATTESTED = { dist: { attestations: { provenance: {} } } };
const TRUSTED = { ...ATTESTED, _npmUser: { trustedPublisher: { id: 'github' } } };

/** Each is a package before and after, and the reason that the move gives. */
const CASES = {
  script: [{}, { scripts: { postinstall: 'x' } }, 'new-install-script'],
  'other-script': [{ scripts: { install: 'x' } }, { scripts: { postinstall: 'y' } }, ''],
  'build-script': [{}, { scripts: { prepare: 'x' } }, ''],
  gyp: [{}, GYP, 'new-install-script'],
  'gyp-off': [{}, { ...GYP, gypfile: false }, ''],
  'gyp-before': [GYP, { scripts: { install: 'node-gyp rebuild' } }, ''],
  provenance: [ATTESTED, {}, 'lost-trust'],
  publisher: [TRUSTED, ATTESTED, 'lost-trust'],
  'more-trust': [ATTESTED, TRUSTED, ''],
  git: [{}, { dependencies: { far: 'github:someone/far' } }, 'new-remote-dependency'],
  url: [{}, { optionalDependencies: { far: 'https://me:secret@files.example/far.tgz' } }, 'new-remote-dependency'],
  stricter: [{ license: 'MIT' }, { license: 'GPL-3.0-only' }, 'stricter-licence'],
  milder: [{ license: 'BSD-3-Clause' }, { license: 'MIT' }, ''],
  'own-licence': [{ license: 'MIT' }, { license: 'MPL-2.0' }, ''],
  'node-above': [{}, { engines: { node: '>=20' } }, 'node-floor-raised'],
  'node-dropped': [{ engines: { node: '>=16' } }, { engines: { node: '^16 || >=20' } }, 'node-floor-raised'],
  'node-below': [{}, { engines: { node: '>=14' } }, ''],
  hours: [{}, { ageDays: 0.1 }, 'young-release'],
  days: [{}, { ageDays: 1.5 }, ''],
  vulnerable: [{}, {}, 'new-advisory'],
  'as-vulnerable': [{}, {}, ''],
};

const names = Object.keys(CASES);
const registry = await startRegistry({
  ...Object.fromEntries(
    Object.entries(CASES).flatMap(([name, [before, after]]) => [
      [name, { '1.0.0': before, '2.0.0': after }],
      [
        `over-${name}`,
        { '1.0.0': { dependencies: { [name]: '1.0.0' } }, '2.0.0': { dependencies: { [name]: '2.0.0' } } },
      ],
    ]),
  ),
  future: { '1.0.0': {}, '2.0.0': { engines: { node: '>=99' } } },
  many: { '1.0.0': {}, '2.0.0': { dependencies: { one: '1.0.0', two: '1.0.0', plain: '1.0.0' } } },
  one: { '1.0.0': { license: 'AGPL-3.0' } },
  two: { '1.0.0': { license: 'AGPL-3.0' } },
  plain: { '1.0.0': {} },
  ...Object.fromEntries(
    ['20', '22'].flatMap((floor) => [
      [`needs-${floor}`, { '1.0.0': { engines: { node: `>=${floor}` } } }],
      [
        `tool-${floor}`,
        {
          '1.0.0': { engines: { node: '>=20' } },
          '2.0.0': { engines: { node: '>=20' }, dependencies: { [`needs-${floor}`]: '1.0.0' } },
        },
      ],
    ]),
  ),
});
registry.advisories = { vulnerable: [advisory(1, '>=2')], 'as-vulnerable': [advisory(2, '*')] };

/** The risks of taking all these to 2.0.0. */
async function risksOfMoving(moved, engines = { node: '>=18' }) {
  const dependencies = Object.fromEntries(moved.map((name) => [name, '1.0.0']));
  const manifest = { license: 'MPL-2.0', engines, dependencies };
  const context = await openContext({ cwd: await npmProject(registry, { 'package.json': manifest }) });
  const [root] = context.roots;
  const [inventory, served] = [await context.inventoryOf(root), await context.registryOf(root)];
  const direct = inventory.direct.map(({ declaration: { name, site } }) => ({
    name,
    site,
    version: '2.0.0',
    workspaces: ['.'],
    before: '1.0.0',
    after: '2.0.0',
  }));
  const [before, after] = [inventory.lock.graph, (await estimate(inventory, { direct, transitive: [] }, served)).graph];
  const targets = moved.map((name) => ({ name, packageName: name, from: '1.0.0', to: '2.0.0', workspaces: ['.'] }));
  return packageRisks(served, { root, targets, before, after, changes: packageChanges(before, after) });
}

test.each(['', 'over-'])('only what matters here is a risk, of a package and of one below it (%s)', async (prefix) => {
  const risks = await risksOfMoving(names.map((name) => prefix + name));
  const reasonsOf = (name) =>
    risks.filter(({ targets }) => targets.includes(prefix + name)).map(({ reason }) => String(reason));
  expect(names.map((name) => `${name} ${reasonsOf(name)}`)).toEqual(names.map((name) => `${name} ${CASES[name][2]}`));
  expect(JSON.stringify(risks)).not.toContain('secret');
});

test('a tool that already asks for a newer Node may bring a package that asks no more', async () => {
  const risks = await risksOfMoving(['tool-20', 'tool-22']);
  expect(risks.map(({ targets, reason }) => [targets, reason])).toEqual([[['tool-22'], 'node-floor-raised']]);
});

test('new packages with the same risk are named together', async () => {
  expect((await risksOfMoving(['many'])).map(({ description }) => description)).toEqual([
    'one@1.0.0 is new to the project, and its licence is AGPL-3.0. The same goes for two@1.0.0.',
  ]);
});

test.each([
  [503, ['unread-advisories']],
  [405, []],
])('an advisory service that answers %i gives %j', async (status, reasons) => {
  vi.stubEnv('APM_CACHE_DIR', makeProject());
  registry.intercept = ({ method }, response) => method === 'POST' && response.writeHead(status).end();
  expect((await risksOfMoving(['vulnerable'])).map(({ reason }) => reason)).toEqual(reasons);
});

test('where the project names no Node, a floor counts if the Node that runs apm is below it', async () => {
  const risks = await risksOfMoving(['future', 'node-above'], {});
  expect(risks.map(({ targets, reason }) => [targets, reason])).toEqual([
    [['future'], 'node-floor-raised'],
    [['node-above'], null],
  ]);
});
