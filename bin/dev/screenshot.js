import { cpSync, mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { build } from 'esbuild';
import { repository, runOrExit } from './repository.js';
import { recorderOf } from './terminal-cast.js';
import { svgOf } from './terminal-svg.js';

// Drives the built program on a copy of the demo project, and draws and records its screens into media/.
// It needs the registry.
runOrExit(['bin/dev/build.js']);
const { openTerminal } = await testTerminal();
const scratch = mkdtempSync(join(tmpdir(), 'apm-screenshot-'));
const cwd = join(scratch, 'demo');
cpSync(join(repository, 'test/demo'), cwd, { recursive: true });
mkdirSync(join(repository, 'media'), { recursive: true });

const env = { APM_CONFIG_DIR: join(scratch, 'config'), NO_COLOR: '', FORCE_COLOR: '1' };
const terminal = openTerminal(process.execPath, [join(repository, 'bin/apm.js')], { cwd, env, columns: 124, rows: 28 });
const capture = (name) => writeFileSync(join(repository, 'media', name), svgOf(terminal.emulator));
const recording = recorderOf(terminal);

/** Presses the keys, waits for the screen that they lead to, and records it. */
async function step(keys, expected, seconds = 2.5) {
  terminal.press(...keys);
  await terminal.shows(...expected);
  recording.hold(seconds);
}

try {
  await step([], ['Nothing selected', 'can move ·']);
  await step(['S'], [/\d+ clear.*\d+ checking/], 1.5);
  await step([], [/upgrades: (?!.*checking)/], 4);
  await step(['/react-router-dom', 'enter', 'right'], ['1 selected'], 1.5);
  await step(['esc'], ['uuid']);
  capture('session.svg');

  await step(['enter'], [/Ready|Blocked/]);
  if (terminal.screen().includes('Blocked')) await step(['a'], ['Ready']);
  await step(['enter'], ['confirm map']);
  await step(['enter'], ['^^^'], 4);
  capture('findings.svg');

  await step(['space'], [/1 of \d+ marked/]);
  await step(['enter'], ['[4 Checklist]']);
  await step(['enter', 'down'], ['❯ Apply']);
  await step(['enter'], ['y writes'], 4);
  writeFileSync(join(repository, 'media/session.cast'), recording.text());
} finally {
  await terminal.close();
  rmSync(scratch, { recursive: true, force: true });
}

/** The tests' terminal is TypeScript. It is compiled into dist/, from where its own imports resolve. */
async function testTerminal() {
  const outfile = join(repository, 'dist/test-terminal.js');
  await build({ entryPoints: [join(repository, 'test/support/terminal.ts')], outfile });
  return import(pathToFileURL(outfile).href).finally(() => rmSync(outfile));
}
