import algoliasearch from 'algoliasearch';

type Requester = { send(request: { url: string }): Promise<{ status: number; content: string; isTimedOut: boolean }> };

export async function findProducts(requester: Requester, query: string) {
  const client = algoliasearch('SHOP', 'search-key', { requester });
  const index = client.initIndex('products');
  const { hits } = await index.search(query, { hitsPerPage: 5 });
  return hits.map((hit: { objectID: string }) => hit.objectID);
}
