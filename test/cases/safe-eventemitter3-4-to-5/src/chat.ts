import { Room } from './room';

export function transcript(room: Room): string[] {
  const lines: string[] = [];
  room.on('joined', (user) => lines.push(`${user.toUpperCase()} joined`));
  room.on('message', (user, text) => lines.push(`${user}: ${text.trim()}`));
  room.on('left', () => lines.push('someone left'));
  return lines;
}

export function isWatched(room: Room): boolean {
  return room.listenerCount('message') > 0 && room.eventNames().includes('joined');
}
