import isbot from 'isbot';

export function reasonFor(agent) {
  return isbot.find(agent) ? 'crawler' : 'person';
}
