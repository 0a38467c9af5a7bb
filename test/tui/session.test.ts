import { join } from 'node:path';
import { beforeAll, expect, test } from 'vitest';
import { apm } from '../support/apm-in-process.ts';
import { runManager } from '../support/managers.ts';
import { contentsOf, makeProject, read, writeFiles } from '../support/project.ts';
import { session, shop } from './shop.ts';

let files: Record<string, string>;
beforeAll(async () => {
  files = contentsOf((await shop()).directory);
});

async function listed(directory: string, args: string[] = [], options = {}) {
  const terminal = session(directory, args, options);
  await terminal.shows('Nothing selected', /can move ·/);
  return terminal;
}

test('a blocked selection, its remedy and an export that pnpm accepts, with nothing else written', async () => {
  const directory = makeProject(files);
  const terminal = await listed(join(directory, 'src'));
  terminal.press('/viewlib', 'enter', 'right', 'enter');
  await terminal.shows('Blocked', '❯ Also upgrade datepick@2.0.0', 'Take viewlib 2.0.0', 'Leave viewlib out');
  terminal.press('enter');
  await terminal.shows('Ready', '❯ package.json', /\+ +"datepick": "2.0.0"/);
  terminal.press('x');
  await terminal.shows('Save the plan as: apm-plan.json');
  terminal.press('enter', 'q');

  expect(await terminal.exited).toMatchObject({ exitCode: 0 });
  expect(terminal.screen()).toMatch(
    /^The plan is in apm-plan.json\..*\n.*datepick 1.0.0 → 2.0.0\n.*viewlib 1.0.0 → 3.0.0\n.*not checked/,
  );
  const { 'apm-plan.json': saved, ...rest } = contentsOf(directory);
  expect(rest).toEqual(files);
  writeFiles(directory, Object.fromEntries(JSON.parse(saved).files.map(({ path, content }) => [path, content])));
  await runManager('pnpm12', directory, ['install', '--frozen-lockfile']);
  expect(JSON.parse(read(directory, 'node_modules/viewlib/package.json')).version).toBe('3.0.0');
});

test('a burst of keys picks exactly the version that it leads to, transitive ones too', async () => {
  const terminal = await listed(makeProject(files));
  terminal.press('/routekit', 'enter', 'v');
  await terminal.shows('❯ 2.0.0');
  terminal.press('j', 'j', 'k', '1', 'G', 'up', 'enter');
  await terminal.shows('1 selected · routekit@1.1.0');

  terminal.press('t');
  await terminal.shows('❯ tick');
  terminal.press('enter');
  await terminal.shows('❯ 1.1.0');
  terminal.press('enter');
  await terminal.shows('2 selected · tick@1.1.0  routekit@1.1.0');
  terminal.press('enter');
  expect(await terminal.shows('Ready · 2 targets · 1 file')).toMatch(/tick +1.0.0 → 1.1.0/);
});

test('the choice to keep operators is stored', async () => {
  const env = { APM_CONFIG_DIR: makeProject() };
  const directory = makeProject(files);
  const first = await listed(directory, [], { env });
  first.press('r', 'q');
  await first.exited;
  expect((await listed(directory, [], { env })).screen()).toContain('keeping ^ and ~');
});

test('each install root has its own list', async () => {
  const nested = Object.fromEntries(Object.entries(files).map(([path, text]) => [`tools/${path}`, text]));
  const terminal = session(makeProject({ 'package.json': { name: 'top' }, ...nested }));
  await terminal.shows('No dependency here comes from a registry', 'o root', 'Nothing selected');
  terminal.press('o', 'down', 'enter');
  expect(await terminal.shows('3 of 3 dependencies can move ·')).toContain('tools · shop');
});

test('an export never replaces a file of another kind', async () => {
  const directory = makeProject(files);
  const terminal = await listed(directory);
  terminal.press('a', 'enter');
  await terminal.shows('Ready');
  terminal.press('x', 'package.json', 'enter');
  await terminal.shows('package.json exists and is not a plan');
  expect(contentsOf(directory)).toEqual(files);
});

test('what the registry did not answer is unknown, and its key says why', async () => {
  const terminal = session(makeProject(files), ['--offline'], { env: { APM_CACHE_DIR: makeProject() } });
  await terminal.shows('0 of 3 dependencies can move · 3 unknown', '! datepick');
  terminal.press('space');
  expect(await terminal.shows('are unknown: offline')).not.toContain('●');
});

test('a project that cannot be opened ends the session with one message', async () => {
  const terminal = session(makeProject({ 'package.json': '{ "name": ' }));
  expect(await terminal.exited).toMatchObject({ exitCode: 2 });
  expect(terminal.screen()).toMatch(/^apm: .*package\.json/);
  expect(terminal.emulator.buffer.active.type).toBe('normal');
});

test('without a terminal, or with --json, it is the list', async () => {
  const directory = makeProject(files);
  expect((await apm(directory, [])).stdout).toContain('3 of 3 dependencies can move.');
  const terminal = session(directory, ['--json']);
  await terminal.exited;
  expect(JSON.parse(terminal.history()).candidates).toHaveLength(3);
});

test('a mistyped command and a review without a terminal are wrong calls', async () => {
  expect(await apm('.', ['paln', 'react'])).toMatchObject({
    status: 2,
    stderr: 'apm: There is no command "paln".\nDid you mean plan?\n',
  });
  expect(await apm('.', ['review', 'my plan.json'])).toMatchObject({
    status: 2,
    stderr: "apm: apm review is interactive, and needs a terminal.\n`apm show 'my plan.json'` prints the plan.\n",
  });
});
