import { chmodSync } from 'node:fs';
import { join } from 'node:path';
import { beforeAll, expect, test } from 'vitest';
import { contentsOf, makeProject, read, writeFiles } from '../support/project.ts';
import { advisory } from '../support/registry.ts';
import { session, shop } from './shop.ts';

let files: Record<string, string>;
beforeAll(async () => {
  const { registry, directory } = await shop();
  registry.advisories.routekit = [advisory(1, '<1.1.0')];
  files = contentsOf(directory);
});

async function onRoutekit(directory: string, options = {}) {
  const terminal = session(directory, [], options);
  await terminal.shows('Nothing selected', 'can move ·');
  terminal.press('/routekit', 'enter');
  return terminal;
}

test("a row's notes, its verdict and its highest clean version", async () => {
  const terminal = await onRoutekit(makeProject(files));
  terminal.press('n');
  await terminal.shows('Replace `useHistory` with `useNavigate`.');
  terminal.press('n', 'f');
  await terminal.shows(/routekit .*✗ 1 break/, '1.1.0 is the highest with no breaking finding');
  terminal.press('s');
  expect(await terminal.shows('1 selected')).toContain('routekit@1.1.0');
});

test('impact and checklist are stepped through, and a review goes on where the session stopped', async () => {
  const directory = makeProject(files);
  const tools = makeProject({ editor: '#!/bin/sh\nprintf "editing %s\\n" "$*"\nread -r _\n' });
  chmodSync(join(tools, 'editor'), 0o755);
  const saved = () => JSON.parse(read(directory, 'apm-plan.json')).review;

  const first = await onRoutekit(directory, { env: { EDITOR: join(tools, 'editor') }, columns: 160 });
  first.press('right', 'right', 'enter');
  await first.shows('Ready');
  first.press('enter');
  await first.shows('enter confirm map', '├ src/app.ts');
  first.press('enter');
  await first.shows("> 1 │ import { Link, useHistory } from 'routekit';", /│ {16}\^{10}$/m);
  first.press('e');
  await first.shows(`editing +1 ${join(directory, 'src/app.ts')}`);
  first.press('enter');
  await first.shows('[3 Impact]');
  first.press('w', 'm', 'ask the web team', 'enter', 'x', 'enter');
  await first.shows('Saved apm-plan.json');
  first.press('q');
  await first.exited;
  const note = { id: saved().findings[0].id, state: 'needs-work', note: 'ask the web team' };
  expect(saved()).toMatchObject({ status: 'checked', impactMapConfirmed: true, marks: [note] });

  const second = session(directory, ['review', 'apm-plan.json']);
  await second.shows('[4 Checklist]', '┃ Replace `useHistory` with `useNavigate`.');
  second.press('space', 'q');
  expect(await second.exited).toMatchObject({ exitCode: 0 });
  expect(saved().marks).toHaveLength(2);
  expect(saved().marks).toContainEqual({ id: saved().checklist[0].id, state: 'reviewed', note: null });
  expect(Object.keys(contentsOf(directory)).filter((path) => !(path in files))).toEqual(['apm-plan.json']);
});

test('the count runs down to zero as the user edits, and the answer on pins is remembered', async () => {
  const directory = makeProject(files);
  const env = { APM_CONFIG_DIR: makeProject() };
  const terminal = await onRoutekit(directory, { env });
  terminal.press('right', 'right', 'enter');
  await terminal.shows('Keep the ^ of routekit');
  terminal.press('y');
  await terminal.shows('Ready', '"routekit": "^2.0.0"');
  terminal.press('enter');
  await terminal.shows('2 lines to mend');
  expect(JSON.parse(read(env.APM_CONFIG_DIR, 'config.json'))).toEqual({ keepOperator: true });
  writeFiles(directory, { 'src/app.ts': "import { Link } from 'routekit';\n\nLink();\n" });
  expect(await terminal.shows('no line breaks now, and 2 did')).toContain('✓ clear');
});

test('S, A and enter plan what is clear; the next session knows the verdicts, and saves an edit and a hold', async () => {
  const directory = makeProject(files);
  const first = session(directory, [], { columns: 130 });
  await first.shows('routekit');
  first.press('S', 'A', 'enter');
  await first.shows('Ready · 1 target · ✓ clear · clears 1 advisory', /routekit +1.0.0 → 1.1.0/);
  first.press('q');
  await first.exited;
  expect(contentsOf(directory)).toEqual(files);

  const second = session(directory, [], { columns: 130 });
  await second.shows(/routekit .*✗ 2 lines.* ⚑ high/, 'Nothing selected');
  second.press('/routekit', 'enter', 'right', 'right', 'enter');
  await second.shows('Ready');
  second.press('enter');
  await second.shows('2 lines to mend');
  second.press('enter');
  await second.shows('t takes it', '+useNavigate();');
  second.press('t');
  await second.shows('2 edited');
  second.press('x', 'enter');
  await second.shows('Saved apm-plan.json');
  expect(JSON.parse(read(directory, 'apm-plan.json')).repairs.files).toMatchObject([
    { path: 'src/app.ts', before: read(directory, 'src/app.ts'), after: expect.stringContaining('useNavigate();') },
  ]);

  second.press('esc', 'esc', 'esc', 'h', 'no time', 'enter');
  await second.shows(/– routekit .*⚑ high hold hides a cure/, 'The hold hides the cure');
  expect(JSON.parse(read(directory, 'apm.config.json'))).toEqual({ holds: { routekit: { reason: 'no time' } } });
});
