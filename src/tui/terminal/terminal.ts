import { onExit } from 'signal-exit';
import type { Size } from '../state/state.ts';

const CSI = '\u001B[';
// The alternate screen, no cursor, no wrapping at the edge, and pastes in brackets.
const TAKE = `${CSI}?1049h${CSI}?25l${CSI}?7l${CSI}?2004h`;
const GIVE_BACK = `${CSI}?2004l${CSI}?7h${CSI}0m${CSI}?25h${CSI}?1049l`;
const BEGIN_FRAME = `${CSI}?2026h`;
const END_FRAME = `${CSI}?2026l`;

/** The user's terminal, borrowed. It is given back as it was on quit, on a crash and on a signal. */
export class Terminal {
  #frame: string[] = [];
  #onScreen: string[] = [];
  #isTaken = false;

  constructor() {
    // It stays for good: a hook that removes itself during exit makes signal-exit skip the next one.
    onExit(() => this.giveBack());
  }

  get size(): Size {
    return { columns: process.stdout.columns || 80, rows: process.stdout.rows || 24 };
  }

  take(): void {
    this.#isTaken = true;
    process.stdin.setRawMode(true).resume();
    process.stdout.write(TAKE);
    this.repaint();
  }

  giveBack(): void {
    if (!this.#isTaken) return;
    this.#isTaken = false;
    process.stdout.write(GIVE_BACK);
    process.stdin.setRawMode(false).pause();
  }

  /** Lets another program have the terminal for a while. */
  async lend(work: () => Promise<void>): Promise<void> {
    this.giveBack();
    await work().finally(() => this.take());
  }

  /** Rewrites the rows that differ, each in its place. Nothing scrolls, so the user's scrollback is never touched. */
  paint(frame: string[]): void {
    this.#frame = frame;
    if (!this.#isTaken) return;
    const rows = Array.from({ length: this.size.rows }, (_, index) => frame[index] ?? '');
    const changes = rows
      .map((row, index) => (row === this.#onScreen[index] ? '' : `${CSI}${index + 1};1H${CSI}2K${row}`))
      .join('');
    this.#onScreen = rows;
    if (changes) process.stdout.write(BEGIN_FRAME + changes + END_FRAME);
  }

  /** Draws every row again, where what is on screen is no longer known. */
  repaint(): void {
    this.#onScreen = [];
    this.paint(this.#frame);
  }
}
