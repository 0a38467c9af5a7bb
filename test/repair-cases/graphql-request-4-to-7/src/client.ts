import { GraphQLClient } from 'graphql-request';

export function connect(endpoint: string, token: string) {
  const headers = { authorization: `Bearer ${token}` };
  return new GraphQLClient(endpoint, { headers, timeout: 5000 });
}
