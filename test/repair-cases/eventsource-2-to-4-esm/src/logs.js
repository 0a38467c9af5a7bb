import EventSource from 'eventsource';
import { firstEvent } from './first-event.js';

export function nextLogLine(url, token) {
  const source = new EventSource(url, { headers: { Authorization: `Bearer ${token}` } });
  return firstEvent(source, 'log');
}
