import EventSource from 'eventsource';
import { firstEvent } from './first-event.js';

export function nextStatus(url) {
  return firstEvent(new EventSource(url), 'status');
}
