import { beforeAll, expect, test } from 'vitest';
import { verifyReport } from '../../src/apply/verify/verify.schema.ts';
import { checkPlan, plan as makePlan, verify } from '../../src/index.ts';
import { withMark } from '../../src/plan-file/marks.ts';
import { apm } from '../support/apm-in-process.ts';
import { contentsOf, makeProject, npmProject } from '../support/project.ts';
import { startRegistry } from '../support/registry.ts';
import { saved } from './shop.ts';

const typed = (name) => ({ files: { 'index.js': `exports.${name} = 1;`, 'index.d.ts': `export const ${name}: 1;` } });
const installed = (version) => ({
  'node_modules/lamp/package.json': { name: 'lamp', version },
  'node_modules/shade/package.json': { name: 'shade', version: '1.0.0' },
});

let plan, before, after;
beforeAll(async () => {
  const registry = await startRegistry({
    lamp: { '1.0.0': typed('wick'), '2.0.0': typed('bulb') },
    shade: { '1.0.0': { peerDependencies: { lamp: '>=1.0.0' } } },
  });
  const scripts = { build: 'true', test: 'echo flickers; exit 4' };
  const cwd = await npmProject(registry, {
    'package.json': { scripts, dependencies: { lamp: '^1.0.0', shade: '^1.0.0' } },
    'main.js': "require('lamp');",
  });
  plan = await makePlan({ cwd, selections: ['lamp@2.0.0'] });
  before = contentsOf(cwd);
  after = { ...before, ...Object.fromEntries(plan.files.map(({ path, content }) => [path, content])) };
});

async function notPassed(files) {
  const { status, checks } = await verify(plan, { cwd: makeProject(files) });
  const open = checks.filter((check) => check.status === 'failed' || check.status === 'unknown');
  return [status, ...open.map(({ name, details }) => `${name}: ${details[0]}`)];
}

test('fails where the plan is not applied', async () => {
  expect(await notPassed(before)).toEqual([
    'failed',
    'digests: package-lock.json still has its old content',
    'locked: the lock has lamp@1.0.0, and not lamp@2.0.0',
  ]);
});

test('is incomplete where nothing is installed', async () => {
  expect(await notPassed(after)).toEqual(['incomplete', 'installed: nothing is installed']);
});

test('finds a changed file, an old install, a peer conflict and a breaking line, with no journal', async () => {
  const lock = { 'package-lock.json': after['package-lock.json'].replace('>=1.0.0', '^1.0.0') };
  expect(await notPassed({ ...after, ...lock, ...installed('1.0.0'), 'a.ts': "export { wick } from 'lamp';" })).toEqual(
    [
      'failed',
      'digests: package-lock.json differs from the plan',
      expect.stringContaining('lamp (locked 2.0.0, installed 1.0.0)'),
      'peers: shade@1.0.0 needs lamp ^1.0.0 and gets 2.0.0',
      expect.stringMatching(/^impact: a.ts:1:10 .* `wick`/),
    ],
  );
});

test('is incomplete where a repair is wrong under both versions', async () => {
  const source = (line) => ({ 'a.ts': `import * as lamp from 'lamp';\nconsole.log(${line});\n` });
  const checked = await checkPlan(plan, { cwd: makeProject({ ...before, ...source('lamp.wick') }) });
  const impactOf = async (line) => {
    const { checks } = await verify(checked, { cwd: makeProject({ ...after, ...source(line) }), install: false });
    return checks.find(({ name }) => name === 'impact').status;
  };
  expect(await impactOf('lamp.bulb')).toBe('passed');
  expect(await impactOf('lamp.blub')).toBe('unknown');
});

test('says which lines it does not vouch for', async () => {
  const files = { ...after, ...installed('2.0.0'), 'other.js': "exports.get = (key) => require('lamp')[key];" };
  const [project, file] = [makeProject(files), saved(plan)];
  expect((await apm(project, ['verify', file, '--json'])).json).toMatchObject({
    status: 'verified',
    toJudge: [{ file: 'other.js', line: 1, cause: 'unchecked' }],
  });
  expect((await apm(project, ['verify', file])).stdout).toMatch(
    /^Verified, except for 1 line that you must judge\n[^]*1 line could not be checked: other\.js:1/,
  );
  expect((await apm(project, ['fix', '--plan', file, '--dry-run'])).stdout).toMatch(
    /^~ .*Look at 1 line\.\n\nNot checked\n.*\n +other\.js:1/,
  );
});

test('a note on a lead does not count as judging it', async () => {
  const source = { 'other.js': "console.log(require('lamp').wick);" };
  const checked = await checkPlan(plan, { cwd: makeProject({ ...before, ...source }) });
  const lead = checked.review.findings.find(({ level }) => level === 'possible');
  const causesWith = async (mark) => {
    const options = { cwd: makeProject({ ...after, ...source }), install: false };
    return (await verify(withMark(checked, lead.id, mark), options)).toJudge.map(({ cause }) => cause);
  };
  expect(await causesWith({ note: 'ask later' })).toContain('lead');
  expect(await causesWith({ state: 'reviewed' })).not.toContain('lead');
});

test('runs scripts only when asked, and shows the output of one that fails', async () => {
  const [project, file] = [makeProject({ ...after, ...installed('2.0.0') }), saved(plan)];
  const plain = await apm(project, ['verify', file, '--json']);
  expect(verifyReport.parse(plain.json)).toMatchObject({
    status: 'verified',
    notVerified: [expect.stringMatching(/^scripts/)],
  });
  const result = await apm(project, ['verify', file, '--script', 'test', 'build']);
  expect(result).toMatchObject({
    status: 1,
    stdout: expect.stringMatching(/build passed[^]*Output of test[^]*\n {2}flickers/),
  });
  await expect(verify(plan, { cwd: project, scripts: ['tset'] })).rejects.toMatchObject({ code: 'unknown-script' });
});
