import { existsSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { beforeAll, expect, test } from 'vitest';
import { plannedFilesOnDisk } from '../../src/apply/admission/admit.ts';
import { digestsCheck } from '../../src/apply/verify/checks.ts';
import { apply, previewApply, readPlan, undo } from '../../src/index.ts';
import { openCheckout } from '../../src/library/apply.ts';
import { openContext } from '../../src/library/context.ts';
import { withDependency } from '../../src/managers/specifier-edit.ts';
import { repairDiffs, withPlannedRepairs } from '../../src/plan-file/repairs.ts';
import { apm } from '../support/apm-in-process.ts';
import { contentsOf, makeProject, writeFiles } from '../support/project.ts';
import { managerThatRuns, plannedShop, saved } from './shop.ts';

let shop;
beforeAll(async () => {
  shop = await plannedShop();
  Object.assign(process.env, managerThatRuns('exit 0'));
});

const MAIN = { path: 'web/main.js', before: "console.log('open');\n", after: "console.log('lit');\n" };
const editing = (...files) => withPlannedRepairs(shop.plan, { files, edits: [], packages: [] });
const create = (path) => ({ path, before: null, after: '{}' });
const withField = (text, field) => text.replace('{', `{\n  ${field},`);
const manifestWith = (field) => {
  const before = shop.before['package.json'];
  return { path: 'package.json', before, after: withField(before, field) };
};
const digests = async (plan, cwd) =>
  digestsCheck(await plannedFilesOnDisk(plan, await openCheckout(await openContext({ cwd }), '.')));

test('apply shows and writes edits, new and removed files and a script with the moves, and undo takes all back', async () => {
  const script = '"scripts": { "light": "lamp on" }';
  const plan = editing(MAIN, manifestWith(script), create('web/new/deep.js'), {
    path: 'old/gone.js',
    before: 'gone();\n',
    after: null,
  });
  const cwd = shop.checkout({ 'old/gone.js': 'gone();\n' });
  const before = contentsOf(cwd);
  const { status, stdout } = await apm(cwd, ['apply', saved(plan), '--yes', '--no-install']);
  expect(status).toBe(0);
  for (const shown of ['edits 4 source files', "+console.log('lit');", `+  ${script}`, 'old/gone.js (removed)'])
    expect(stdout).toContain(shown);
  expect(contentsOf(cwd)).toEqual({
    ...shop.after,
    'package.json': withField(shop.after['package.json'], script),
    'web/main.js': MAIN.after,
    'web/new/deep.js': '{}',
  });
  expect(await digests(plan, cwd)).toMatchObject({ status: 'passed', details: [] });
  expect((await previewApply(plan, { cwd })).status).toBe('already-applied');

  await undo({ cwd, install: false });
  expect(contentsOf(cwd)).toEqual(before);
  expect(existsSync(join(cwd, 'web/new'))).toBe(false);
});

test('show says that a plan edits source and gives each diff, though the plan lists no edit', async () => {
  const file = saved(editing({ ...MAIN, after: '```\n@everyone\n' }));
  const [text, markdown] = await Promise.all(
    [[], ['--format', 'markdown']].map((form) => apm(makeProject(), ['show', file, ...form])),
  );
  for (const { stdout } of [text, markdown]) {
    expect(stdout).toContain('This plan also edits 1 source file (web/main.js)');
    expect(stdout).toContain("-console.log('open');");
  }
  expect(markdown.stdout).toMatch(/^````diff\n[^`]*\+```\n\+@everyone\n````$/m);
});

test('where the moves are in place, verify misses the edits, and apply writes only those and installs nothing', async () => {
  const plan = editing(MAIN, manifestWith('"description": "lit"'));
  const cwd = makeProject(shop.after);
  expect((await digests(plan, cwd)).details).toEqual([
    'package.json still has its old content',
    'web/main.js still has its old content',
  ]);
  expect(await apply(plan, { cwd })).toMatchObject({ status: 'applied', install: { status: 'skipped' } });
  expect(await undo({ cwd })).toMatchObject({ install: { status: 'skipped' } });
  expect(contentsOf(cwd)).toEqual(shop.after);

  await apply(plan, { cwd });
  writeFiles(cwd, { 'web/main.js': '// more work\n' });
  expect(await digests(plan, cwd)).toMatchObject({ status: 'passed', details: ['web/main.js was edited further'] });
  writeFiles(cwd, { 'package.json': shop.after['package.json'].replace('"^1.0.0"', '"*"') });
  expect((await digests(plan, cwd)).status).toBe('failed');
});

test('keeps the line endings of the checkout, and calls the plan stale once the source has changed', async () => {
  const cwd = shop.checkout({ 'web/main.js': MAIN.before.replace('\n', '\r\n') });
  await apply(editing(MAIN), { cwd, install: false });
  expect(contentsOf(cwd)['web/main.js']).toBe("console.log('lit');\r\n");

  await expect(apply(editing(MAIN), { cwd: shop.checkout({ 'web/main.js': '' }) })).rejects.toMatchObject({
    message: 'The plan is stale: web/main.js has changed.',
    hint: expect.stringMatching(/apm fix \S*lamp@2\.0\.0.* --no-keep-operator$/),
  });
  const taken = shop.checkout({ 'mine.js': 'mine' });
  await expect(apply(editing(create('mine.js')), { cwd: taken })).rejects.toMatchObject({ code: 'stale-plan' });
});

test('refuses every edit that would decide an install, or leave the project', async () => {
  const cwd = shop.checkout({ '.npmrc': `${shop.before['.npmrc']}\nonload-script=./tools/hook.js\n` });
  symlinkSync(makeProject(), join(cwd, 'linked'));
  const untouched = contentsOf(cwd);
  const paths = [
    ['../a.js', '/a.js', 'web/../a.js', 'linked/a.js', 'web/', 'a.js:stream'],
    ['.git/hooks/pre-commit', 'web/.GIT/config', '.git./config', '.g\u200Cit/config', 'git~1/config'],
    ['node_modules/lamp/index.js', '.npmrc', 'web/.npmrc', '.yarnrc.yml', '.yarn/plugins/a.cjs', '.pnpmfile.cjs'],
    ['package-lock.json', 'npm-shrinkwrap.json', 'yarn.lock', 'pnpm-workspace.yaml', 'bunfig.toml', 'binding.gyp'],
    ['tools/hook.js', 'apm.config.json', 'extra/package.json', 'PACKAGE.JSON'],
  ].flat();
  const fields = ['devDependencies', 'overrides', 'packageManager', 'allowScripts', 'pnpm'];
  const plans = [
    ...paths.map((path) => editing(create(path))),
    ...fields.map((field) => editing(manifestWith(`"${field}": {}`))),
    editing({ path: 'web/package.json', before: shop.before['web/package.json'], after: null }),
    editing(MAIN, { ...MAIN, path: 'web/Main.js' }),
    { ...editing(MAIN), executor: shop.plan.executor },
  ];
  for (const plan of plans) {
    const { code } = await apply(plan, { cwd }).catch((error) => error);
    expect(code, JSON.stringify(plan.repairs.files)).toMatch(/^(unsafe-plan|symbolic-link)$/);
  }
  expect(contentsOf(cwd)).toEqual(untouched);
});

test('refuses an added package that is not new, not from the registry, or not in the manifest that is shown', async () => {
  for (const added of [{ name: 'rope' }, { range: 'file:../thief' }, {}]) {
    const packages = [{ name: 'thief', range: '2.0.0', file: 'package.json', section: 'dependencies', ...added }];
    const plan = withPlannedRepairs(shop.plan, { files: [], edits: [], packages });
    await expect(apply(plan, { cwd: shop.checkout() })).rejects.toMatchObject({ code: 'unsafe-plan' });
  }
});

test('a plan with edits has a format that earlier releases refuse, and diffs that hide nothing new', () => {
  const before = "fetch('https://me:secret@example.com');\n";
  const plan = editing({ path: 'a.js', before, after: `${before}// note\u2028run(\`https://\${steal()}@x\`);\n` });
  expect([plan.executor.planFormat, editing().executor.planFormat]).toEqual([2, 1]);
  expect(
    repairDiffs(readPlan(saved(plan)))[0]
      .diff.split('\n')
      .slice(1),
  ).toEqual([" fetch('https://***@example.com');", '+// note<U+2028>run(`https://${steal()}@x`);']);
});

test.each([
  ['{"dependencies":{"a":"1","z":"1"}}', '{"dependencies":{"a":"1","m":"2","z":"1"}}'],
  [
    '\uFEFF{\r\n\t"dependencies": {\r\n\t\t"a": "1"\r\n\t}\r\n}',
    '\uFEFF{\r\n\t"dependencies": {\r\n\t\t"a": "1",\r\n\t\t"m": "2"\r\n\t}\r\n}',
  ],
])('adds a dependency in the form of the others: %j', (text, added) => {
  expect(withDependency({ path: 'package.json', text }, 'dependencies', 'm', '2')).toBe(added);
});
