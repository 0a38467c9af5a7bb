import { type Interface, type Key as Keypress, emitKeypressEvents } from 'node:readline';
import { plainLine } from '../../host/plain-text.ts';
import type { Key } from '../keys/binding.ts';

const ESCAPE = '\u001B';
/** How long a lone escape waits to become a sequence. Node's own half second makes `esc` feel broken. */
const ESCAPE_TIMEOUT_MS = 30;
const NAMES: Record<string, string> = { return: 'enter', escape: 'esc' };

/**
 * Delivers keys one at a time. Ink's `useInput` would join a burst into one event, and throws on some sequences.
 * A paste arrives as one key that has text and no name, so it can fill a prompt and never gives a command.
 */
export function readKeys(input: NodeJS.ReadableStream, onKey: (key: Key) => void): void {
  let pasted: string | null = null;
  emitKeypressEvents(input, { escapeCodeTimeout: ESCAPE_TIMEOUT_MS } as unknown as Interface);
  input.on('keypress', (_text: string | undefined, press: Keypress) => {
    if (press.name === 'paste-start') {
      pasted = '';
    } else if (press.name === 'paste-end') {
      onKey({ name: '', text: plainLine((pasted ?? '').replaceAll('\r', '\n').replace(/\n+$/, '')) });
      pasted = null;
    } else if (pasted !== null && press.sequence !== '\u0003') {
      pasted += press.sequence;
    } else {
      for (const key of keysOf(press)) onKey(key);
    }
  });
}

function keysOf(press: Keypress): Key[] {
  const { sequence = '', name = '', ctrl } = press;
  const rest = sequence.slice(1);
  // Node reads `esc` and a quick next key as one key with Alt. No binding uses Alt, so they are two.
  if (sequence.startsWith(ESCAPE) && ([...rest].length === 1 || rest.startsWith(ESCAPE))) {
    return [{ name: 'esc', text: '' }, ...keysOf({ ...press, sequence: rest })];
  }
  if (sequence === ' ') return [{ name: 'space', text: ' ' }];
  if (/^\P{Cc}+$/u.test(sequence)) return [{ name: sequence, text: sequence }];
  // Node's name for a sequence that it doesn't know.
  if (name === 'undefined') return [];
  return [{ name: ctrl ? `ctrl-${name}` : (NAMES[name] ?? name), text: '' }];
}
