import { connect, INDEX } from './client';

export async function findIds(node: string, title: string): Promise<string[]> {
  const { body } = await connect(node).search({ index: INDEX, body: { query: { match: { title } } } });
  return body.hits.hits.map((hit: any) => hit._id);
}

export async function countProducts(node: string): Promise<number> {
  const response = await connect(node).count({ index: INDEX });
  return response.body.count;
}

export async function hasIndex(node: string) {
  const { body: exists } = await connect(node).indices.exists({ index: INDEX });
  return exists;
}

export async function addProduct(node: string, id: string, title: string) {
  await connect(node).index({ index: INDEX, id, body: { title } });
}
