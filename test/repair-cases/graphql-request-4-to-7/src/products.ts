import { gql, request } from 'graphql-request';

const PRODUCT = gql`
  query Product($id: ID!) {
    product(id: $id) {
      title
      price
    }
  }
`;

export async function titleOf(endpoint: string, id: string): Promise<string> {
  const data = await request(endpoint, PRODUCT, { id });
  return data.product.title;
}

export async function priceOf(endpoint: string, id: string) {
  const data = await request<{ product: { price: number } }>(endpoint, PRODUCT, { id });
  return data.product.price;
}
