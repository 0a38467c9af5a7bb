import { QueryClient } from '@tanstack/query-core';

export function createClient(): QueryClient {
  return new QueryClient({
    defaultOptions: {
      queries: {
        retry: false,
        staleTime: 30_000,
        cacheTime: 600_000,
      },
    },
  });
}

export const staleTime = () => createClient().getDefaultOptions().queries?.staleTime;
