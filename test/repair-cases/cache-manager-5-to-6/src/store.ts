import { caching, type Cache } from 'cache-manager';

export async function openCache(): Promise<Cache> {
  return caching('memory', { ttl: 60_000 });
}
