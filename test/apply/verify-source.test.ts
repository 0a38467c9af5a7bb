import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { apply, plan as makePlan, verify, withMark } from '../../src/index.ts';
import { lines } from '../impact/checking.ts';
import { execute } from '../support/execute.ts';
import { contentsOf, makeProject, npmProject, writeFiles } from '../support/project.ts';
import { startRegistry } from '../support/registry.ts';
import { TYPESCRIPT_5 } from '../support/typescript.ts';

const lamp = (name, declared = '') => ({
  files: {
    'index.js': `exports.${name} = exports.glow = () => {};`,
    'index.d.ts': `export function ${name}(): void; export function glow(): void; ${declared}`,
  },
});
const tool = { bin: { tool: 'cli.js' }, files: { 'cli.js': '#!/usr/bin/env node\n' } };
const registry = await startRegistry({
  lamp: {
    '1.0.0': lamp('wick'),
    '2.0.0': lamp('bulb'),
    // Only a later TypeScript than the project's knows this type, and no table of apm's lists it.
    '3.0.0': lamp('bulb', 'export type Done = BuiltinIteratorReturn;'),
  },
  typescript: { '5.4.5': TYPESCRIPT_5 },
  tool: { '1.0.0': tool, '2.0.0': { ...tool, files: { 'cli.js': '#!/usr/bin/env node\nvoid 2;\n' } } },
});

const TSCONFIG = { compilerOptions: { strict: true, module: 'commonjs', lib: ['es5'], types: [] } };
const BROKEN = lines("import { glow, wick } from 'lamp';", 'glow();', 'wick();');
const MENDED = BROKEN.replaceAll('wick', 'bulb');
const OLD_ERROR = "export const old: number = 'wrong';\n";

async function planned(files, { to = '2.0.0', dependencies = {}, ...options } = {}) {
  const cwd = await npmProject(registry, {
    'package.json': { dependencies: { lamp: '1.0.0', ...dependencies } },
    ...files,
  });
  const plan = await makePlan({ cwd, selections: [`lamp@${to}`], ...options });
  /** The status, and what the `impact` check says, with these edits in place. */
  async function after(edits, { at = cwd, reviewed = plan } = {}) {
    writeFiles(at, { ...Object.fromEntries(plan.files.map(({ path, content }) => [path, content])), ...edits });
    const { status, checks } = await verify(reviewed, { cwd: at, install: false });
    return [status, checks.find(({ name }) => name === 'impact').details[0]];
  }
  return { cwd, plan, after };
}

test.each([
  ['its own TypeScript', { typescript: '5.4.5' }],
  ['none', {}],
])('any compiler error that is new since the plan fails, in a project with %s', async (_, dependencies) => {
  const files = { 'tsconfig.json': TSCONFIG, 'a.ts': BROKEN + OLD_ERROR, 'b.ts': OLD_ERROR };
  const { cwd, after } = await planned(files, { dependencies });
  expect(await after({ 'a.ts': `wick();\n${OLD_ERROR}` })).toEqual([
    'failed',
    "a.ts:1:1 TS2304: Cannot find name 'wick'.",
  ]);
  expect(await after({ 'a.ts': `// moved\n${MENDED}${OLD_ERROR}` })).toEqual(['verified', 'checked 2 of 2 uses']);
  const second = "export const fresh: number = 'wrong';\n";
  expect(await after({ 'b.ts': second + OLD_ERROR })).toEqual(['failed', expect.stringMatching(/^b.ts:1:14 TS2322/)]);
  rmSync(join(cwd, 'b.ts'));
  expect(await after({ 'renamed.ts': OLD_ERROR, 'a.ts': OLD_ERROR })).toEqual(['verified', 'checked 0 of 0 uses']);
});

test('in JavaScript, a name that has lost its import fails, and a global does not', async () => {
  const { after } = await planned({ 'a.js': lines("const { wick } = require('lamp');", 'wick(__dirname);') });
  expect(await after({ 'a.js': 'wick(__dirname);' })).toEqual(['failed', expect.stringContaining("'wick'")]);
  expect((await after({ 'a.js': "require('lamp').blub();" }))[0]).toBe('incomplete');
  expect((await after({ 'a.js': "require('lamp').bulb(__dirname, expect, process);" }))[0]).toBe('verified');
});

test("an error that the project's own TypeScript finds in the new declarations fails, unless it skips libraries", async () => {
  const files = { 'tsconfig.json': TSCONFIG, 'a.ts': "import { glow } from 'lamp';\nglow();" };
  const { after } = await planned(files, { to: '3.0.0', dependencies: { typescript: '5.4.5' } });
  expect(await after({})).toEqual(['failed', 'a.ts:1:22 With lamp 3.0.0, its types do not compile']);
  const skipping = { compilerOptions: { ...TSCONFIG.compilerOptions, skipLibCheck: true } };
  expect((await after({ 'tsconfig.json': skipping }))[0]).toBe('verified');
});

test('another checkout takes the earlier source from git, and without that an error of both versions is unknown', async () => {
  const { cwd, after } = await planned({ 'tsconfig.json': TSCONFIG, 'a.ts': BROKEN, 'b.ts': OLD_ERROR });
  const at = makeProject(contentsOf(cwd));
  expect(await after({ 'a.ts': MENDED }, { at: makeProject(contentsOf(cwd)) })).toEqual([
    'incomplete',
    expect.stringMatching(/^b.ts:1:14 .* from before the plan/),
  ]);
  const git = (...args) =>
    execute('git', ['-c', 'user.name=a', '-c', 'user.email=a@example.com', ...args], { cwd: at });
  const commit = () => git('add', '.').then(() => git('commit', '-m', 'change'));
  await git('init').then(commit);
  expect((await after({ 'a.ts': MENDED }, { at }))[0]).toBe('verified');
  expect((await after({ 'c.ts': 'missing();' }, { at }))[0]).toBe('failed');
  await commit();
  expect(await after({}, { at })).toEqual(['failed', expect.stringMatching(/^c.ts:1:1/)]);
});

test('a plan from elsewhere has the source at its apply to compare with', async () => {
  const { cwd, plan, after } = await planned({ 'tsconfig.json': TSCONFIG, 'a.ts': BROKEN, 'b.ts': OLD_ERROR });
  const at = makeProject(contentsOf(cwd));
  await apply(plan, { cwd: at, install: false });
  expect((await after({ 'a.ts': MENDED }, { at }))[0]).toBe('verified');
  expect((await after({ 'a.ts': 'wick();' }, { at }))[0]).toBe('failed');
});

test.each([
  ['a.js', "require('lamp').wick();", 'verified', 1],
  ['a.ts', BROKEN, 'failed', 0],
])('a finding in %s that is marked not applicable', async (file, source, status, count) => {
  const { cwd, plan, after } = await planned({ 'tsconfig.json': TSCONFIG, [file]: source }, { withCheck: true });
  const marked = (state) => withMark(plan, plan.review.findings[0].id, { state });
  expect((await after({}, { reviewed: marked('reviewed') }))[0]).toBe('failed');
  const report = await verify(marked('not-applicable'), { cwd, install: false });
  expect([report.status, report.waived.length]).toEqual([status, count]);
});

test("a tool's unconfirmed uses are not verified until the script that runs it has passed", async () => {
  const manifest = { scripts: { lint: 'tool --own src' }, devDependencies: { tool: '1.0.0' } };
  const cwd = await npmProject(registry, { 'package.json': manifest, '.toolrc.json': {} });
  const plan = await makePlan({ cwd, selections: ['tool@2.0.0'] });
  await apply(plan, { cwd });
  expect(await verify(plan, { cwd })).toMatchObject({ status: 'incomplete', verdicts: [{ verdict: 'unknown' }] });
  expect(await verify(plan, { cwd, scripts: ['lint'] })).toMatchObject({
    status: 'verified',
    verdicts: [{ verdict: 'clear' }],
  });
});

test("an edit that leaves a component's markup behind fails, and the markup's own names do not", async () => {
  const component = (imported, used) =>
    lines(
      `<script lang="ts">import { ${imported} } from 'lamp'; const all = [1];</script>`,
      '{#each all as one}',
      `  <p on:click={${used}}>{one}</p>`,
      '{/each}',
    );
  const tsconfig = { compilerOptions: { strict: true, noUnusedLocals: true, module: 'esnext', types: [] } };
  const { after } = await planned({ 'tsconfig.json': tsconfig, 'a.ts': '', 'A.svelte': component('wick', 'wick') });
  expect(await after({ 'A.svelte': component('bulb', 'wick') })).toEqual([
    'failed',
    expect.stringMatching(/A\.svelte:3.*'wick'/),
  ]);
  const added =
    '<script lang="ts" module>import A from "./A.svelte"; const rest = { id: 1 };</script><A {...rest} pick={(id) => id} /><p {...rest} onclick={(event) => event} />';
  expect((await after({ 'A.svelte': component('bulb', 'bulb') + added }))[0]).toBe('verified');
});

test('a tsconfig that was malformed before the plan hides no error, and one that is malformed since is no pass', async () => {
  const files = {
    'tsconfig.json': { ...TSCONFIG, files: ['a.ts'] },
    'a.ts': BROKEN,
    'sample/tsconfig.json': '{',
    'sample/b.ts': '',
  };
  const { after } = await planned(files);
  expect((await after({ 'a.ts': 'wick();' }))[0]).toBe('failed');
  expect((await after({ 'a.ts': MENDED, 'tsconfig.json': '{' }))[0]).toBe('incomplete');
});
