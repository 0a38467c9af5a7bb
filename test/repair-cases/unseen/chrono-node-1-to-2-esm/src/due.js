import chrono from 'chrono-node';

export function dueDate(text, now) {
  return chrono.parseDate(text, now, { forwardDate: true });
}
