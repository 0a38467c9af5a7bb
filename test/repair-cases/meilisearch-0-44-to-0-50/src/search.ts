import { MeiliSearch } from 'meilisearch';

export async function findProducts(host: string, query: string) {
  const { hits } = await new MeiliSearch({ host }).index('products').search(query, { limit: 5 });
  return hits.map((hit) => hit.name);
}
