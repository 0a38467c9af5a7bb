import type { Cache } from 'cache-manager';

export async function take(cache: Cache, key: string) {
  const value = await cache.get<string>(key);
  await cache.del(key);
  return value;
}
