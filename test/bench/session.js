import { setTimeout as sleep } from 'node:timers/promises';
import { stripVTControlCharacters } from 'node:util';
import pty from '@lydell/node-pty';

const PATIENCE_MS = 30_000;

/** Starts a program on a pseudo-terminal. `until` gives the time at which its output next matches. */
function start([file, ...args], cwd, env) {
  const started = performance.now();
  const terminal = pty.spawn(file, args, { cwd, env: { ...env, TERM: 'xterm-256color' }, cols: 120, rows: 40 });
  const exited = new Promise((resolve) => terminal.onExit(resolve));
  const until = (matches) =>
    new Promise((resolve, reject) => {
      let output = '';
      const listener = terminal.onData((data) => {
        if (!matches(stripVTControlCharacters((output += data)))) return;
        listener.dispose();
        resolve(performance.now());
      });
      const fail = (what) =>
        reject(new Error(`It ${what} the expected output:\n${stripVTControlCharacters(output.slice(-4000))}`));
      void exited.then(() => fail('ended before'));
      setTimeout(() => fail('never gave'), PATIENCE_MS).unref();
    });
  return { terminal, started, exited, until, stop: () => (terminal.kill(), exited) };
}

export async function timeToOutput(command, cwd, env, text) {
  const { started, until, stop } = start(command, cwd, env);
  const shown = await until((output) => output.includes(text));
  await stop();
  return shown - started;
}

/** Opens the session for a few seconds, and quits it. */
export async function runSession(command, cwd, env, text) {
  const { terminal, exited, until } = start(command, cwd, env);
  await until((output) => output.includes(text));
  await sleep(3000);
  terminal.write('q');
  await exited;
}

/** The time from each key to the first frame that shows it, from the first rows on. The keys type into the filter. */
export async function keyLatencies(command, cwd, env, rowText) {
  const { terminal, until, stop } = start(command, cwd, env);
  await until((output) => output.includes(rowText));
  terminal.write('/');
  const latencies = [];
  // Each prefix matches every row, so all of them stay in the list.
  for (let round = 0; round < 4; round++) {
    for (let length = 1; length <= rowText.length; length++) {
      await sleep(40);
      const pressed = performance.now();
      const shown = until((output) => output.includes(`${rowText.slice(0, length)}▏`));
      terminal.write(rowText[length - 1]);
      latencies.push((await shown) - pressed);
    }
    terminal.write('\u007F'.repeat(rowText.length));
    await sleep(200);
  }
  await stop();
  return latencies;
}

/** The time to the inspector's first rows, and then of each step down its list of every package, while it still measures. */
export async function inspectorLatencies(command, cwd, env) {
  const { terminal, started, until, stop } = start([...command, 'inspect'], cwd, env);
  const opened = (await until((output) => output.includes('Project root'))) - started;
  terminal.write('f');
  await until((output) => output.includes('every package'));
  const latencies = [];
  for (let row = 2; row <= 100; row++) {
    await sleep(40);
    const pressed = performance.now();
    const shown = until((output) => output.includes(` ${row} of `));
    terminal.write('j');
    latencies.push((await shown) - pressed);
  }
  await stop();
  return { opened, latencies };
}
