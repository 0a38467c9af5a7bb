import { ApolloClient, ApolloLink, InMemoryCache, NormalizedCacheObject } from '@apollo/client';

export function createClient(): ApolloClient<NormalizedCacheObject> {
  return new ApolloClient({ cache: new InMemoryCache(), link: ApolloLink.empty() });
}
