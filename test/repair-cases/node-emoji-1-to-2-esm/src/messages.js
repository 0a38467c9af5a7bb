import emoji from 'node-emoji';

export function format(text) {
  return emoji.emojify(text);
}

export function forSms(text) {
  return emoji.unemojify(text);
}
