import type { LRUCache } from 'lru-cache';
import type { Avatar } from './avatars.js';

type Cache = LRUCache<string, Avatar>;

export async function lookUp(cache: Cache, user: string): Promise<string> {
  const status: LRUCache.Status<Avatar> = {};
  const avatar = await cache.fetch(user, { status });
  return `${avatar?.url ?? 'none'} (${status.fetch})`;
}

export function usage(cache: Cache) {
  return { entries: cache.size, bytes: cache.calculatedSize, users: [...cache.keys()] };
}

export function forget(cache: Cache, prefix: string): void {
  cache.forEach((_avatar, user) => {
    if (user.startsWith(prefix)) cache.delete(user);
  });
  cache.purgeStale();
}
