import { ClientError } from 'graphql-request';
import type { GraphQLResponse } from 'graphql-request/dist/types';

export function responseOf(error: unknown): GraphQLResponse | undefined {
  return error instanceof ClientError ? error.response : undefined;
}
