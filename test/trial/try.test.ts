import { existsSync, readdirSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { plan as makePlan, readPlan } from '../../src/index.ts';
import { tryPlan } from '../../src/library/try.ts';
import { withPlannedRepairs } from '../../src/plan-file/repairs.ts';
import { saved } from '../apply/shop.ts';
import { apm } from '../support/apm-in-process.ts';
import { lockedAgainst, planWith } from '../support/managed-project.ts';
import { runManager } from '../support/managers.ts';
import { contentsOf, makeProject, pnpmProject, read } from '../support/project.ts';
import { startRegistry } from '../support/registry.ts';

const atTwo = (name) => `grep -q '"version": *"2' node_modules/${name}/package.json`;
const leftovers = () => readdirSync(tmpdir()).filter((name) => name.startsWith('apm-'));

const NAMES = ['bell', 'lamp', 'oil', 'rope', 'wick'];
const registry = await startRegistry(Object.fromEntries(NAMES.map((name) => [name, { '1.0.0': {}, '2.0.0': {} }])));
const cwd = await pnpmProject(registry, {
  '.env': 'SHOP_TOKEN=hunter2hunter2\n',
  'package.json': {
    dependencies: Object.fromEntries(NAMES.map((name) => [name, '^1.0.0'])),
    scripts: {
      // It fails where an earlier run has left its folder.
      build: 'mkdir dist',
      test: `test -d dist && if ${atTwo('lamp')}; then cat .env; echo "at $PWD/lamp.js"; exit 1; fi`,
      pair: `! (${atTwo('bell')} && ${atTwo('wick')})`,
      broken: 'echo no database; exit 1',
      hang: 'sleep 600',
    },
  },
});
const whole = await makePlan({ cwd, selections: ['bell@^2', 'lamp@2.0.0', 'oil@2.0.0', 'rope@2.0.0', 'wick@2.0.0'] });
const [file, before] = [saved(whole), contentsOf(cwd)];

test('it names the culprits, and saves the plan that the other selections give', async () => {
  const out = join(makeProject(), 'rest.json');
  const { status, json } = await apm(cwd, ['try', file, '--script', 'build', 'test', 'pair', '--out', out, '--json']);
  expect([status, json.status]).toEqual([1, 'failed']);
  expect(json.culprits).toMatchObject([
    { groups: [['bell'], ['wick']], script: 'pair' },
    { targets: [{ name: 'lamp', from: '1.0.0', to: '2.0.0' }], script: 'test' },
  ]);
  // The manager's own lines come through another pipe, and may fall between these.
  expect(json.culprits[1].output.split('\n')).toEqual(expect.arrayContaining(['SHOP_TOKEN=***', 'at lamp.js']));
  expect(JSON.stringify(json)).not.toContain(tmpdir());
  const rest = await makePlan({ cwd, selections: ['oil@2.0.0', 'rope@2.0.0'] });
  expect({ ...readPlan(out), freshness: null }).toEqual({ ...rest, freshness: null });
  expect([contentsOf(cwd), leftovers()]).toEqual([before, []]);
});

test('where all passes, the whole plan is saved', async () => {
  const out = join(makeProject(), 'rest.json');
  const { status, stdout } = await apm(cwd, ['try', file, '--script', 'build', '--out', out]);
  expect([status, stdout.split('\n')[0], readPlan(out)]).toEqual([0, '✓ build passes with the plan.', whole]);
});

test('a script that fails without the plan is told as such, and nothing is saved', async () => {
  const out = join(makeProject(), 'rest.json');
  const { status, stdout } = await apm(cwd, ['try', file, '--script', 'broken', '--out', out]);
  expect([status, existsSync(out)]).toEqual([3, false]);
  expect(stdout).toMatch(/The script broken fails without the plan\.\n[^]*no database/);
});

test('a script that hangs is ended, by the time limit or by a cancel', async () => {
  const stages = [];
  const { report } = await tryPlan(whole, {
    cwd,
    scripts: ['hang'],
    timeout: 0.05,
    onProgress: ({ stage }) => stages.push(stage),
  });
  // Nothing replaces the line that says which run this is.
  expect(new Set(stages.slice(stages.indexOf('try')))).toEqual(new Set(['try']));
  expect(report).toMatchObject({ status: 'baseline-failed', unreliable: [{ script: 'hang', timedOut: true }] });

  const controller = new AbortController();
  const onProgress = ({ message }) =>
    message.endsWith('running hang') && setTimeout(() => controller.abort('stop'), 50);
  await expect(tryPlan(whole, { cwd, scripts: ['hang'], signal: controller.signal, onProgress })).rejects.toBe('stop');
  expect(leftovers()).toEqual([]);
});

test('wrong calls, and plans that apply would refuse, are refused before anything runs', async () => {
  const refusal = async (directory, ...args) => {
    const { status, json } = await apm(directory, ['try', file, '--json', ...args]);
    return `${status} ${json.error.code}`;
  };
  expect((await apm(cwd, ['try', file])).status).toBe(2);
  expect(await refusal(cwd, '--script', 'tset')).toBe('2 unknown-script');
  expect(await refusal(cwd, '--script', 'test', '--timeout', '0')).toBe('2 invalid-option');
  expect(await refusal(cwd, '--script', 'test', '--out', 'package.json')).toBe('2 would-overwrite');
  expect(await refusal(cwd, '--script', 'test', '--out', 'no/such/rest.json')).toBe('2 no-such-folder');
  const edited = makeProject({ ...before, 'package.json': before['package.json'].replace('^1.0.0', '1.0.0') });
  expect(await refusal(edited, '--script', 'test')).toBe('1 stale-plan');
  const applied = makeProject({ ...before, ...Object.fromEntries(whole.files.map((one) => [one.path, one.content])) });
  expect(await refusal(applied, '--script', 'test')).toBe('1 already-applied');
});

test("install scripts run only on request, and today's builds come along", async () => {
  const builds = { hasInstallScript: true, scripts: { postinstall: 'touch built' } };
  const { files } = await lockedAgainst(
    'bun',
    { anvil: { '1.0.0': builds }, lamp: { '1.0.0': {} } },
    {
      'package.json': {
        dependencies: { anvil: '^1.0.0', lamp: '^1.0.0' },
        trustedDependencies: ['anvil'],
        scripts: { test: 'test -f node_modules/anvil/built && echo used >> node_modules/anvil/built' },
      },
    },
    { anvil: { '2.0.0': builds }, lamp: { '2.0.0': {} } },
  );
  const project = makeProject(files);
  const trying = async (selection, options = {}) =>
    (await tryPlan(await planWith('bun', project, [selection]), { cwd: project, scripts: ['test'], ...options }))
      .report;
  expect(await trying('lamp@2.0.0')).toMatchObject({
    status: 'baseline-failed',
    warnings: [{ code: 'scripts-skipped' }],
  });

  await runManager('bun', project, ['install'], { HOME: makeProject() });
  expect((await trying('lamp@2.0.0')).status).toBe('passed');
  expect(read(project, 'node_modules/anvil/built')).toBe('');
  await expect(trying('anvil@2.0.0')).rejects.toMatchObject({ code: 'scripts-undecided' });
  expect((await trying('anvil@2.0.0', { runScripts: true })).status).toBe('passed');
});

test.each(['npm11', 'yarn1', 'yarn4'])(
  '%s installs a plan in a copy, with a workspace and a local folder',
  async (manager) => {
    const { files } = await lockedAgainst(
      manager,
      { lamp: { '1.0.0': {} } },
      {
        'package.json': { private: true, workspaces: ['web'], dependencies: { own: 'file:./own' } },
        'own/package.json': { name: 'own', version: '1.0.0' },
        'web/package.json': {
          name: 'web',
          version: '1.0.0',
          dependencies: { lamp: '^1.0.0' },
          scripts: { test: 'touch ../node_modules/own/touched && grep version ../node_modules/lamp/package.json' },
        },
      },
      { lamp: { '2.0.0': {} } },
    );
    const project = makeProject(files);
    const plan = await planWith(manager, project, ['lamp@2.0.0']);
    const { report } = await tryPlan(plan, { cwd: project, workspace: 'web', scripts: ['test'] });
    expect(report).toMatchObject({ status: 'passed', unreliable: [], runs: 2 });
    expect(contentsOf(project)).toEqual(files);
  },
);

test('packages that must move together are blamed together, and each part has its own source edits', async () => {
  const plugin = (major) => ({ peerDependencies: { lamp: `^${major}.0.0` } });
  const { files } = await lockedAgainst(
    'bun',
    { lamp: { '1.0.0': {} }, shade: { '1.0.0': plugin(1) }, oil: { '1.0.0': {} } },
    {
      'package.json': {
        dependencies: { lamp: '^1.0.0', oil: '^1.0.0', shade: '^1.0.0' },
        // The new oil works only with its edit, and the old one only without.
        scripts: { test: `! ${atTwo('shade')} && if ${atTwo('oil')}; then grep new oil.js; else grep old oil.js; fi` },
      },
      'lamp.js': 'old',
      'oil.js': 'old',
    },
    { lamp: { '2.0.0': {} }, shade: { '2.0.0': plugin(2) }, oil: { '2.0.0': {} } },
  );
  const project = makeProject(files);
  const edit = { standing: 'suggested', findings: [], summary: 'Renews it', evidence: [] };
  const edited = withPlannedRepairs(await planWith('bun', project, ['lamp@2.0.0', 'oil@2.0.0', 'shade@2.0.0']), {
    files: ['lamp', 'oil'].map((name) => ({ path: `${name}.js`, before: 'old', after: 'new' })),
    edits: ['lamp', 'oil'].map((name) => ({ ...edit, id: name, targets: [name], files: [`${name}.js`] })),
    packages: [],
  });
  const { report, plan } = await tryPlan(edited, { cwd: project, scripts: ['test'] });
  expect(report).toMatchObject({ culprits: [{ groups: [['lamp', 'shade']] }], kept: [{ name: 'oil' }] });
  expect(plan.repairs.files).toEqual([{ path: 'oil.js', before: 'old', after: 'new' }]);
});
