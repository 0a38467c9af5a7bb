import { RecordCache } from '../host/cache.ts';

// The time of the last `--refresh`. Results derived from older registry answers are no longer used.

const records = new RecordCache<number>('last-refresh-1');

export function noteRefresh(): Promise<void> {
  return records.set('', Date.now());
}

export async function wasRefreshedSince(time: number): Promise<boolean> {
  return ((await records.get('')) ?? 0) > time;
}
