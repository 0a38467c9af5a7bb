import { withPlace, withView } from '../state/changes.ts';
import type { Prompt, State } from '../state/state.ts';
import { trying } from './apply.ts';
import type { Command, KeyBinding } from './binding.ts';
import { heldFor } from './holds.ts';
import { withAddition, withContext } from './inspector.ts';
import { moveByLine, quit, withoutFilter } from './navigation.ts';
import { exportedAs, withNote } from './review.ts';

type Accept = (state: State, text: string, prompt: Prompt) => State | string;

const PURPOSES: Record<Prompt['purpose'], { verb: string; accept: Accept }> = {
  filter: { verb: 'keep', accept: (state) => state },
  note: { verb: 'save note', accept: withNote },
  hold: { verb: 'hold', accept: heldFor },
  scripts: { verb: 'run', accept: trying },
  file: { verb: 'save', accept: exportedAs },
  context: { verb: 'capture', accept: withContext },
  addition: { verb: 'preview', accept: withAddition },
};

function editing(edit: (prompt: Prompt, typed: string) => string): Command {
  return (state, key) => {
    const { prompt } = state.view;
    if (!prompt) return state;
    const text = edit(prompt, key.text);
    const next = withView(state, { prompt: { ...prompt, text, offered: false } });
    return prompt.purpose === 'filter' ? withPlace(next, { filter: text, cursor: null, scroll: 0, site: 0 }) : next;
  };
}

export const typeText = editing(({ text, offered }, typed) => (offered ? typed : text + typed));

const isFiltering = ({ view }: State): boolean => view.prompt?.purpose === 'filter';

/** The keys while text, such as a filter or a note, is being typed. Every other character is text. */
export const PROMPT_KEYS: KeyBinding[] = [
  {
    keys: ['enter'],
    description: 'accept the text',
    hint: ({ view }) => view.prompt !== null && PURPOSES[view.prompt.purpose].verb,
    command: (state) => {
      const { prompt } = state.view;
      return prompt ? PURPOSES[prompt.purpose].accept(withView(state, { prompt: null }), prompt.text, prompt) : state;
    },
  },
  {
    keys: ['esc'],
    description: 'drop the text',
    hint: (state) => (isFiltering(state) ? 'clear' : 'cancel'),
    command: (state) => withView(isFiltering(state) ? withoutFilter(state) : state, { prompt: null }),
  },
  {
    keys: ['up', 'down'],
    description: 'move in the filtered list',
    hint: (state) => isFiltering(state) && 'move',
    command: (state, key) => (isFiltering(state) ? moveByLine(state, key) : state),
  },
  { keys: ['backspace'], description: 'delete a character', command: editing(({ text }) => text.replace(/.$/u, '')) },
  { keys: ['ctrl-w'], description: 'delete a word', command: editing(({ text }) => text.replace(/\S*\s*$/, '')) },
  { keys: ['ctrl-u'], description: 'delete everything', hint: 'erase', command: editing(() => '') },
  { keys: ['ctrl-c'], description: 'quit', command: quit },
];
