import type { Redis } from './connection';

export function load(client: Redis, id: string) {
  return client.get(`session:${id}`);
}

export function extend(client: Redis, id: string): Promise<boolean> {
  return client.expire(`session:${id}`, 3600);
}

export async function allKeys(client: Redis) {
  const keys: string[] = [];
  for await (const key of client.scanIterator({ MATCH: 'session:*' })) {
    keys.push(key);
  }
  return keys;
}

export async function firstPage(client: Redis) {
  const page = await client.scan(0, { MATCH: 'session:*' });
  return page.keys;
}
