import { chmodSync, existsSync, readFileSync, writeFileSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { beforeAll, expect, test, vi } from 'vitest';
import { forge, installedCheck } from '../apply/forge.ts';
import { apm } from '../support/apm-in-process.ts';
import { contentsOf, makeProject, npmProject, read } from '../support/project.ts';
import { startRegistry } from '../support/registry.ts';
import { session } from './shop.ts';

function kit(types: string, fields = {}) {
  const code = types.replaceAll(/export function (\w+).*/g, 'exports.$1 = () => 1;');
  return { ...fields, files: { 'index.d.ts': types, 'index.js': code } };
}

let before: Record<string, string>;
let planFile: string;
beforeAll(async () => {
  const registry = await startRegistry({
    kit: {
      '1.0.0': kit(
        '/** @deprecated Use `measure` instead. */\nexport function size(): 1;\nexport function gone(): 1;\n',
      ),
      '2.0.0': kit('export function measure(): 1;\n', { scripts: { install: 'touch built' } }),
    },
  });
  const origin = await npmProject(registry, {
    'package.json': { name: 'shop', dependencies: { kit: '^1.0.0' } },
    'src/a.ts': "import { size } from 'kit';\nsize();\n",
    'src/b.ts': "import { gone } from 'kit';\ngone();\n",
  });
  before = contentsOf(origin);
  planFile = join(makeProject(), 'plan.json');
  await apm(origin, ['plan', 'kit@2.0.0', '--with-check', '--out', planFile]);
});

/** An environment in which the install is this shell script. */
function installing(script: string) {
  const tools = makeProject({ npm: `#!/bin/sh\nif [ "$1" = ci ]; then ${script}; else echo 11.0.0; fi\n` });
  chmodSync(join(tools, 'npm'), 0o755);
  return { PATH: [tools, process.env.PATH].join(delimiter) };
}

/** `apm review` on a fresh copy of the project, at its last step. */
async function lastStep(files = {}, env = {}) {
  const directory = makeProject({ ...before, ...files });
  const terminal = session(
    directory,
    ['review', join(makeProject({ 'plan.json': readFileSync(planFile, 'utf8') }), 'plan.json')],
    { env, rows: 40 },
  );
  await terminal.shows('confirm map');
  terminal.press('enter', 'enter', 'enter');
  await terminal.shows('Apply with fixes');
  return { directory, terminal };
}

test('no enter applies, y does, and the summary stays in the terminal', async () => {
  const { directory, terminal } = await lastStep();
  terminal.press('j', 'enter', 'y', 'enter');
  await terminal.shows(
    '2 breaking findings',
    'not reviewed',
    'Install scripts are skipped (1 new)',
    '--ignore-scripts',
  );
  terminal.press('enter', 'enter', 'space', 'enter');
  await terminal.shows('Only y applies');
  expect(contentsOf(directory)).toEqual(before);

  terminal.press('y');
  await terminal.shows('✓ applied');
  terminal.press('esc', 'enter');
  expect(await terminal.exited).toMatchObject({ exitCode: 0 });
  expect(terminal.history()).toMatch(
    /^✗ Verification failed[^]*Left for you[^]*src\/a.ts:1:10[^]*impact +failed[^]*Applied: wrote package.json, package-lock.json\.[^]*To run them: npm rebuild[^]*`apm undo`/,
  );
  expect(JSON.parse(read(directory, 'node_modules/kit/package.json')).version).toBe('2.0.0');
  expect(existsSync(join(directory, 'node_modules/kit/built'))).toBe(false);
  expect(read(directory, 'src/a.ts')).toBe(before['src/a.ts']);
});

test('a review shows the source edits first, then makes them, and runs the scripts when asked', async () => {
  const { directory, terminal } = await lastStep();
  terminal.press('G', 'enter');
  await terminal.shows("-import { size } from 'kit';", "+import { measure } from 'kit';", '1 break left');
  terminal.press('s');
  expect(await terminal.shows('with scripts on', 'npm ci')).not.toContain('--ignore-scripts ');
  expect(contentsOf(directory)).toEqual(before);
  terminal.press('y');
  expect(await terminal.shows('✓ applied')).toMatch(
    /Left for you\n.*`gone`\n.*src\/b.ts:1:10\n.*src\/b.ts:2:1[^]*`apm fix kit@2\.0\.0` shows what is left[^]*Mended\n.*src\/a.ts/,
  );
  expect(read(directory, 'src/a.ts')).toBe("import { measure } from 'kit';\nmeasure();\n");
  expect(existsSync(join(directory, 'node_modules/kit/built'))).toBe(true);
});

test('after an apply, each saved file is verified again, until nothing is left', async () => {
  const tools = makeProject({ editor: '#!/bin/sh\necho "$@" > "$0.opened"\n' });
  chmodSync(join(tools, 'editor'), 0o755);
  const { directory, terminal } = await lastStep({}, { EDITOR: join(tools, 'editor') });
  terminal.press('G', 'enter');
  await terminal.shows('1 break left');
  terminal.press('s', 'y');
  await terminal.shows('✓ applied', '2 lines left for you');
  terminal.press('e');
  await vi.waitFor(() => expect(read(tools, 'editor.opened')).toContain('src/b.ts'), 100_000);
  // Nothing on the screen tells when the watcher has had its first look.
  const saving = setInterval(() => writeFileSync(join(directory, 'src/b.ts'), 'export {};\n'), 500);
  expect(await terminal.shows('✓ Verified').finally(() => clearInterval(saving))).not.toContain('Left for you');
  terminal.press('enter');
  expect(await terminal.exited).toMatchObject({ exitCode: 0 });
  expect(terminal.history()).toMatch(/^✓ Verified/m);
});

test.for(['esc', 'q', 'SIGTERM'])('%s during the install waits for the old files', async (stop) => {
  const started = join(makeProject(), 'started');
  const { directory, terminal } = await lastStep({}, installing(`touch '${started}'; sleep 120`));
  terminal.press('j', 'enter');
  await terminal.shows('y writes 2 files');
  terminal.press('y');
  await vi.waitUntil(() => existsSync(started), 100_000);
  expect(contentsOf(directory)).not.toEqual(before);

  if (stop.startsWith('SIG')) process.kill(terminal.pid, stop);
  else terminal.press(stop, stop);
  if (stop === 'esc') {
    await terminal.shows('✗ not applied');
    terminal.press('q');
  }
  expect(await terminal.exited).toMatchObject({ exitCode: 1 });
  expect(terminal.history()).toMatch(/^Not applied: The install was interrupted\.\n\nThe old files are restored\./);
  expect(contentsOf(directory)).toEqual(before);
});

test("a failed install shows the manager's words, and leads back to the choice", async () => {
  const { directory, terminal } = await lastStep({}, installing('echo no room left; exit 1'));
  terminal.press('j', 'enter');
  await terminal.shows('y writes 2 files');
  terminal.press('y');
  await terminal.shows('no room left', 'The old files are restored.');
  terminal.press('enter');
  await terminal.shows('❯ Apply');
  expect(contentsOf(directory)).toEqual(before);
});

test('a stale plan says what changed, and cannot be confirmed', async () => {
  const { terminal } = await lastStep({ 'package.json': { name: 'shop', dependencies: { kit: '1.0.0' } } });
  terminal.press('j', 'enter');
  await terminal.shows(/✗ .*package\.json/, 'apm plan');
  terminal.press('y');
  expect(await terminal.shows('There is nothing to apply.')).not.toContain('y writes');
});

test.each([
  ['s', 'will be built again', 'Installed with'],
  ['i', 'will be left unbuilt', 'Left unbuilt: anvil@1.1.0'],
])('where a built package moves, y waits for a choice such as %s', async (key, label, outcome) => {
  const shop = await forge('pnpm12');
  const [plan, directory] = [await shop.plan('anvil@1.1.0'), await shop.installed()];
  const file = join(makeProject(), 'plan.json');
  await apm(directory, ['plan', 'anvil@1.1.0', '--with-check', '--out', file]);
  const terminal = session(directory, ['review', file], { rows: 40 });
  await terminal.shows('confirm map');
  terminal.press('enter', 'enter', 'enter');
  await terminal.shows('Apply with fixes');
  terminal.press('j', 'enter');
  await terminal.shows('Build 1 package again?', 'anvil 1.0.0 → 1.1.0');
  terminal.press('y');
  await terminal.shows('Choose first');
  expect(await shop.start(directory)).toMatch(/^1\.0\.0/);
  terminal.press(key);
  await terminal.shows(label);
  terminal.press('y');
  await terminal.shows('✓ applied', outcome);
  expect((await installedCheck(plan, directory)).status).toBe(key === 's' ? 'passed' : 'failed');
});
