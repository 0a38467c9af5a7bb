import { spawn } from '@lydell/node-pty';
import xterm from '@xterm/headless';

const SEQUENCES = {
  enter: '\r',
  esc: '\u001B',
  space: ' ',
  tab: '\t',
  backspace: '\u007F',
  up: '\u001B[A',
  down: '\u001B[B',
  right: '\u001B[C',
  left: '\u001B[D',
  pageup: '\u001B[5~',
  pagedown: '\u001B[6~',
  'ctrl-c': '\u0003',
  'ctrl-u': '\u0015',
};

/** A guard against hangs, under the tests' own, so that a failure shows the screen. */
const PATIENCE_MS = 150_000;

/** Runs a program in a pseudo-terminal, and keeps the screen that a person would see. */
export function openTerminal(file: string, args: string[], { cwd, env = {}, columns = 80, rows = 24 }) {
  const emulator = new xterm.Terminal({ cols: columns, rows, allowProposedApi: true });
  const child = spawn(file, args, {
    name: 'xterm-256color',
    cols: columns,
    rows,
    cwd,
    env: { ...process.env, ...env },
  });
  let output = '';
  let isOver = false;
  child.onData((data) => {
    output += data;
    emulator.write(data);
  });
  const exited = new Promise<{ exitCode: number; signal?: number }>((resolve) =>
    child.onExit((result) =>
      emulator.write('', () => {
        isOver = true;
        resolve(result);
      }),
    ),
  );

  const textFrom = (first: number) => {
    const { active } = emulator.buffer;
    const lines = Array.from({ length: active.length - first }, (_, index) => active.getLine(first + index));
    return lines.map((line) => line.translateToString(true).trimEnd()).join('\n');
  };
  const screen = () => textFrom(emulator.buffer.active.baseY);

  return {
    emulator,
    exited,
    pid: child.pid,
    screen,
    /** The screen, and what has scrolled off it. */
    history: () => textFrom(0),
    /** Every byte that the program wrote. */
    output: () => output,
    /** Sends named keys and literal text, all in one burst. */
    press: (...keys: string[]) => isOver || child.write(keys.map((key) => SEQUENCES[key] ?? key).join('')),
    resize(newColumns: number, newRows: number) {
      emulator.resize(newColumns, newRows);
      child.resize(newColumns, newRows);
    },
    /** Gives the screen once a whole frame of it holds everything expected. */
    async shows(...expected: (string | RegExp)[]) {
      const has = (each) => (typeof each === 'string' ? screen().includes(each) : each.test(screen()));
      const deadline = Date.now() + PATIENCE_MS;
      while (emulator.modes.synchronizedOutputMode || !expected.every(has)) {
        if (isOver || Date.now() > deadline) throw new Error(`Expected ${expected.join(' and ')} in:\n${screen()}`);
        await new Promise((resolve) => setTimeout(resolve, 15));
      }
      return screen();
    },
    /** It waits, because a program that is ending still writes to the test's cache. */
    async close() {
      if (!isOver) child.kill();
      await exited;
    },
  };
}
