import { RecordCache } from '../host/cache.ts';

// What was worked out from the registry's answers must not outlive a run that has asked for them again.

const records = new RecordCache<number>('last-refresh-1');

export function noteRefresh(): Promise<void> {
  return records.set('', Date.now());
}

export async function wasRefreshedSince(time: number): Promise<boolean> {
  return ((await records.get('')) ?? 0) > time;
}
