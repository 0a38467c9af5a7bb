import emoji from 'node-emoji';
import { nameOf } from './shortcodes.js';

export function reactionFor(shortcode) {
  const name = nameOf(shortcode);
  return emoji.hasEmoji(name) ? emoji.get(name) : null;
}
