import algoliasearch from 'algoliasearch';

export function appOf(appId: string, key: string) {
  return algoliasearch(appId, key).appId;
}

export const indexFor = (locale: string) => `products_${locale.toLowerCase()}`;
