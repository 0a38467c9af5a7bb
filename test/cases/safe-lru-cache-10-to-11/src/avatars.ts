import { LRUCache } from 'lru-cache';

export interface Avatar {
  url: string;
  bytes: number;
}

export function avatarCache(load: (user: string) => Promise<Avatar>, evicted: string[]) {
  const options: LRUCache.Options<string, Avatar, unknown> = {
    maxSize: 1_000_000,
    sizeCalculation: (avatar) => avatar.bytes,
    ttl: 60_000,
    allowStale: true,
    dispose: (avatar, user, reason) => {
      if (reason === 'evict') evicted.push(`${user} ${avatar.url}`);
    },
    fetchMethod: async (user, stale, { signal }) => (signal.aborted ? stale : load(user)),
  };
  return new LRUCache(options);
}
