import type { ScreenName, State } from '../state/state.ts';

export interface Key {
  /** A named key such as `enter` or `ctrl-c`, or the character typed. */
  name: string;
  /** What it adds to a text being typed. Empty for a key that adds nothing. */
  text: string;
}

/** The next state, or why the key does nothing now. A command is pure, so the key bar can ask it without pressing. */
export type Command = (state: State, key: Key) => State | string;

export interface KeyBinding {
  keys: string[];
  /** Where it works. Without this, everywhere. */
  screens?: ScreenName[];
  description: string;
  /** Its word in the key bar. Without one it is only in the help. */
  hint?: string | ((state: State) => string | false);
  /** Why it does nothing now, for a command too costly to try on every frame. */
  guard?: (state: State) => string | null;
  command: Command;
}

const SYMBOLS: Record<string, string> = {
  up: '↑',
  down: '↓',
  left: '←',
  right: '→',
  pageup: 'PgUp',
  pagedown: 'PgDn',
  home: 'Home',
  end: 'End',
};

export function keyLabel(name: string): string {
  return SYMBOLS[name] ?? name;
}
