import { decodeTime, monotonicFactory, ulid } from 'ulid';

const next = monotonicFactory();

export const eventId = (at: number) => ulid(at);

export const batchIds = (at: number, count: number) => Array.from({ length: count }, () => next(at));

export const happenedAt = (id: string) => new Date(decodeTime(id)).toISOString();
