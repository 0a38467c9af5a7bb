import Keyv from 'keyv';

export function createCache(namespace: string) {
  const options: Keyv.Options<number> = { namespace, ttl: 60_000 };
  return new Keyv<number>(options);
}

export async function priceOf(sku: string, lookUp: (sku: string) => number) {
  const cache = new Keyv<number>({ namespace: 'prices' });
  if (!(await cache.has(sku))) await cache.set(sku, lookUp(sku));
  return cache.get(sku);
}

export function isPermanent(entry: Keyv.DeserializedData<number>): boolean {
  return !entry.expires;
}
