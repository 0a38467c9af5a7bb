import { EventEmitter } from 'node:events';
import { Writable } from 'node:stream';
import { render } from 'ink';
import type { ReactNode } from 'react';

export interface InkSurface {
  /** Renders at once, effects included. */
  draw(tree: ReactNode): void;
  /** Hands one key to the components that use Ink's input, at once. */
  feed(sequence: string): void;
  /** Rejects when a component throws. */
  crashed: Promise<unknown>;
  close(): void;
}

/**
 * Runs Ink apart from the terminal. Given the real one, it wipes the scrollback when a frame fills the window, and draws
 * nothing under CI=true. In its debug mode it writes each whole frame and nothing else, and those go to `onFrame`.
 */
export function openInkSurface(
  onFrame: (rows: string[]) => void,
  isScreenReaderEnabled: boolean,
  columns: () => number,
): InkSurface {
  const stdin = new FedInput();
  const stdout = new Writable({
    decodeStrings: false,
    write(frame: string, _encoding, done) {
      if (frame) onFrame(frame.split('\n'));
      done();
    },
  });
  const ink = render(null, {
    stdin: stdin as unknown as NodeJS.ReadStream,
    stdout: Object.defineProperty(stdout, 'columns', { get: columns }) as NodeJS.WriteStream,
    debug: true,
    exitOnCtrlC: false,
    patchConsole: false,
    isScreenReaderEnabled,
  });
  return {
    draw: ink.rerender,
    feed: (sequence) => stdin.feed(sequence),
    crashed: ink.waitUntilExit(),
    close: () => ink.unmount(),
  };
}

/** As much of a terminal's input as Ink touches. */
class FedInput extends EventEmitter {
  readonly isTTY = true;
  readonly #waiting: string[] = [];

  feed(sequence: string): void {
    this.#waiting.push(sequence);
    this.emit('readable');
    this.#waiting.length = 0;
  }

  read(): string | null {
    return this.#waiting.shift() ?? null;
  }

  setEncoding(): void {}
  setRawMode(): void {}
  ref(): void {}
  unref(): void {}
}
