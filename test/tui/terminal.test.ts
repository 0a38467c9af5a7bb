import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { afterEach, beforeAll, expect, onTestFinished, test, vi } from 'vitest';
import { BIN } from '../support/apm.ts';
import { contentsOf, makeProject, npmProject } from '../support/project.ts';
import { openTerminal } from '../support/terminal.ts';
import { session, shop } from './shop.ts';

let project: Awaited<ReturnType<typeof shop>>;
beforeAll(async () => {
  project = await shop(npmProject);
});

afterEach(() => {
  project.registry.intercept = undefined;
});

const LISTED = '3 of 3 dependencies can move ·';

/** Runs apm from a shell that has printed two screens of lines, and compares the terminal's modes before and after. */
function inShell(env = {}) {
  const script =
    'seq 1001 1050; before=$(stty -g); "$0" "$1"; status=$?; [ "$before" = "$(stty -g)" ] && echo "restored $status"';
  const terminal = openTerminal('sh', ['-c', script, process.execPath, BIN], { cwd: project.directory, env });
  onTestFinished(terminal.close);
  return terminal;
}

function expectRestored(terminal) {
  expect(terminal.emulator.buffer.active.type).toBe('normal');
  expect(terminal.emulator.modes).toMatchObject({ bracketedPasteMode: false, wraparoundMode: true });
  expect(terminal.output().lastIndexOf('\u001B[?25h')).toBeGreaterThan(terminal.output().lastIndexOf('\u001B[?25l'));
}

test('it fits every size, under CI too, and leaves the scrollback as it was', async () => {
  const terminal = inShell({ CI: 'true' });
  await terminal.shows(LISTED, /^ apm .*(\n.*){23}q quit$/);
  terminal.resize(120, 40);
  await terminal.shows('┬', /^ apm .*(\n.*){39}q quit$/);
  terminal.resize(59, 11);
  await terminal.shows('apm needs 60x12, and has 59x11.');
  terminal.resize(60, 12);
  await terminal.shows(/^ apm .*(\n.*){11}q quit$/);
  terminal.press('q');
  await terminal.exited;

  const lines = Array.from({ length: 50 }, (_, index) => 1001 + index);
  expect(terminal.history().trim()).toBe([...lines, 'Nothing was written.', 'restored 0'].join('\n'));
  expectRestored(terminal);
});

test('a crash gives the terminal back, and prints no stack', async () => {
  const fault = makeProject({ 'fault.cjs': "process.stdin.on('keypress', () => { throw new Error('boom'); });" });
  const terminal = inShell({ NODE_OPTIONS: `--require ${join(fault, 'fault.cjs')}` });
  await terminal.shows(LISTED);
  terminal.press('j');
  await terminal.exited;
  expect(terminal.screen()).toMatch(/1050\napm: Something went wrong inside apm: boom\n.*\nrestored 2/);
  expectRestored(terminal);
});

test.for(['esc', 'ctrl-c', 'SIGTERM', 'SIGHUP'])(
  '%s during a plan leaves no child and no staging folder',
  async (how) => {
    // The registry keeps npm waiting, and sees the connection close when npm dies.
    const waiting = new Promise((resolve) => {
      project.registry.intercept = (request) => request.headers['npm-command'] && (resolve(request.socket) ?? true);
    });
    const temporary = makeProject();
    const staging = () => readdirSync(temporary).filter((name) => name.startsWith('apm-'));
    const before = contentsOf(project.directory);
    const terminal = session(project.directory, [], { env: { TMPDIR: temporary, npm_config_cache: makeProject() } });
    await terminal.shows(LISTED, 'Nothing selected');
    terminal.press('space', 'enter');
    const connection = await waiting;
    expect(staging()).not.toEqual([]);

    if (how.startsWith('SIG')) process.kill(terminal.pid, how);
    else terminal.press(how);
    await (how === 'esc' ? terminal.shows('[1 Select]', 'Cancelled.', '● viewlib') : terminal.exited);
    await vi.waitFor(() => expect([connection.destroyed, staging()]).toEqual([true, []]), { timeout: 60_000 });
    expect(contentsOf(project.directory)).toEqual(before);
    terminal.press('q');
    await terminal.exited;
    expectRestored(terminal);
  },
);

test('rows are painted from the lock while the registry is silent, and esc stops waiting', async () => {
  project.registry.intercept = () => true;
  const terminal = session(project.directory, ['--refresh']);
  await terminal.shows(/routekit +1\.0\.0/, 'esc cancel');
  terminal.press('esc');
  await terminal.shows('3 unknown');
  project.registry.intercept = undefined;
  terminal.press('R');
  expect(await terminal.shows(LISTED)).not.toContain('unknown');
});

test('NO_COLOR takes every colour away', async () => {
  const colour = /\[(3|9)[0-8][;m]/;
  const [coloured, plain] = [session(project.directory), session(project.directory, [], { env: { NO_COLOR: '1' } })];
  await Promise.all([coloured.shows(LISTED), plain.shows(LISTED, '[1 Select]', '❯')]);
  expect(coloured.output()).toMatch(colour);
  expect(plain.output()).not.toMatch(colour);
});

test('a screen reader gets one pane under the other, and no rules', async () => {
  const terminal = session(project.directory, [], { env: { INK_SCREEN_READER: 'true' }, columns: 120 });
  expect(await terminal.shows(LISTED, /^viewlib 1.0.0 → 3.0.0$/m)).not.toMatch(/[─│]/);
});
