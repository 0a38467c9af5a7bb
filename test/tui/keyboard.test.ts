import { PassThrough } from 'node:stream';
import { expect, test, vi } from 'vitest';
import { editorCommand } from '../../src/tui/terminal/editor.ts';
import { readKeys } from '../../src/tui/terminal/keyboard.ts';

test.for([
  ['a burst', 'jjG /\r', ['j', 'j', 'G', 'space', '/', 'enter']],
  ['a lone escape', '\u001B', ['esc']],
  ['escape and a quick key', '\u001Bj\u001B\r', ['esc', 'j', 'esc', 'enter']],
  ['escapes in a row', '\u001B\u001B', ['esc', 'esc']],
  ['escape and an arrow', '\u001B\u001B[A', ['esc', 'up']],
  ['both backspaces', '\u007F\b', ['backspace', 'backspace']],
  ['pages and controls', '\u001B[6~\u0003\t', ['pagedown', 'ctrl-c', 'tab']],
  ['text beyond ASCII', 'é漢😀', ['é', '漢', '😀']],
  ['a sequence that nothing knows', '\u001B[1;5Ij', ['j']],
])('%s', async ([, bytes, names]) => {
  const keys = [];
  const input = new PassThrough();
  readKeys(input, (key) => keys.push(key.name));
  input.write(bytes);
  await vi.waitFor(() => expect(keys).toEqual(names), { timeout: 30_000 });
});

test('a paste is text, and never a command', async () => {
  const input = new PassThrough();
  const key = new Promise((resolve) => readKeys(input, resolve));
  input.write('\u001B[200~q\rtwo lines\r\u001B[201~');
  expect(await key).toEqual({ name: '', text: 'q two lines' });
});

test.for([
  ['vim', ['vim', '+3', '/p/$(a) b.ts']],
  ['"/opt/my tools/code" --wait', ['/opt/my tools/code', '--wait', '--goto', '/p/$(a) b.ts:3:7']],
  ['subl -w', ['subl', '-w', '/p/$(a) b.ts:3:7']],
])('EDITOR=%s', ([setting, command]) => {
  expect(editorCommand(setting, { path: '/p/$(a) b.ts', line: 3, column: 7 })).toEqual(command);
});
