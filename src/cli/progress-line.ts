import { plainLine } from '../host/plain-text.ts';
import type { Progress } from '../host/task.ts';

// One line on stderr, which each event replaces. Where stderr is not a terminal, nothing is shown.

const CLEAR_LINE = '\r\u001B[K';
const SHORT_WAIT_S = 3;

let wait: { progress: Progress; since: number; clock: NodeJS.Timeout } | undefined;

export function showProgress(progress: Progress): void {
  if (!process.stderr.isTTY || process.env.TERM === 'dumb') return;
  wait = { since: performance.now(), ...wait, clock: wait?.clock ?? setInterval(draw, 1000).unref(), progress };
  draw();
}

export function clearProgress(): void {
  if (!wait) return;
  clearInterval(wait.clock);
  wait = undefined;
  process.stderr.write(CLEAR_LINE);
}

function draw(): void {
  if (!wait) return;
  const { message, done = 0, total = 0 } = wait.progress;
  const seconds = Math.floor((performance.now() - wait.since) / 1000);
  const end = (total > 1 ? ` ${done}/${total}` : '') + (seconds >= SHORT_WAIT_S ? ` (${seconds} s)` : '');
  const room = Math.max(0, (process.stderr.columns || 80) - 1 - end.length);
  process.stderr.write(CLEAR_LINE + plainLine(message).slice(0, room) + end);
}
