import { Client } from '@elastic/elasticsearch';

export const INDEX = 'products';

export function connect(node: string) {
  return new Client({ node, maxRetries: 1 });
}
