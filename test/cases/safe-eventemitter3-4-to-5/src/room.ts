import EventEmitter from 'eventemitter3';

export interface RoomEvents {
  joined: (user: string) => void;
  message: (user: string, text: string) => void;
  closed: () => void;
}

export class Room extends EventEmitter<RoomEvents> {
  readonly users = new Set<string>();

  join(user: string): void {
    this.users.add(user);
    this.emit('joined', user);
  }

  close(): void {
    this.emit('closed');
    this.removeAllListeners();
  }
}

export function next<T extends EventEmitter.EventNames<RoomEvents>>(
  room: Room,
  event: T,
  listener: EventEmitter.EventListener<RoomEvents, T>,
): void {
  room.once(event, listener);
}
