import { cpSync, mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { build } from 'esbuild';
import { repository, runOrExit } from './repository.js';
import { svgOf } from './terminal-svg.js';

// Drives the built program on a copy of the demo project, and draws its screens into media/. It needs the registry.
runOrExit(['bin/dev/build.js']);
const { openTerminal } = await testTerminal();
const scratch = mkdtempSync(join(tmpdir(), 'apm-screenshot-'));
const cwd = join(scratch, 'demo');
cpSync(join(repository, 'test/demo'), cwd, { recursive: true });
mkdirSync(join(repository, 'media'), { recursive: true });

const env = { APM_CONFIG_DIR: join(scratch, 'config'), NO_COLOR: '', FORCE_COLOR: '1' };
const terminal = openTerminal(process.execPath, [join(repository, 'bin/apm.js')], { cwd, env, columns: 124, rows: 28 });
const capture = (name) => writeFileSync(join(repository, 'media', name), svgOf(terminal.emulator));

try {
  await terminal.shows('Nothing selected', 'can move ·');
  terminal.press('/react-router-dom', 'enter', 'right', 'c');
  await terminal.shows(/Checked \d+ of/, '1 selected');
  terminal.press('esc');
  await terminal.shows('uuid');
  capture('session.svg');

  terminal.press('enter');
  if ((await terminal.shows(/Ready|Blocked/)).includes('Blocked')) terminal.press('a');
  await terminal.shows('Ready');
  terminal.press('enter');
  await terminal.shows('confirm map');
  terminal.press('enter');
  await terminal.shows('^^^');
  capture('findings.svg');
} finally {
  terminal.close();
  await terminal.exited;
  rmSync(scratch, { recursive: true, force: true });
}

/** The tests' terminal is TypeScript. It is compiled into dist/, from where its own imports resolve. */
async function testTerminal() {
  const outfile = join(repository, 'dist/test-terminal.js');
  await build({ entryPoints: [join(repository, 'test/support/terminal.ts')], outfile });
  return import(pathToFileURL(outfile).href).finally(() => rmSync(outfile));
}
