import { openCache } from './store';

export async function priceBook(lookUp: (sku: string) => Promise<number>) {
  const cache = await openCache();
  return {
    priceOf: (sku: string) => cache.wrap('price:' + sku, () => lookUp(sku)),
    async override(sku: string, price: number) {
      await cache.set('price:' + sku, price, 5_000);
    },
    async forgetAll() {
      await cache.reset();
    },
    async overrideAll(prices: [string, number][]) {
      await cache.store.mset(prices.map(([sku, price]) => ['price:' + sku, price]));
    },
  };
}
