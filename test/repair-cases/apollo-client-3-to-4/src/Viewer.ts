import { createElement } from 'react';
import { ApolloClient, ApolloLink, InMemoryCache } from '@apollo/client';
import { ApolloProvider } from '@apollo/client';
import { useQuery } from '@apollo/client';
import { VIEWER } from './cache';

function Viewer() {
  const { data } = useQuery<{ viewer: { name: string } }>(VIEWER);
  return createElement('p', null, data?.viewer.name ?? 'Loading');
}

export function app() {
  const client = new ApolloClient({ cache: new InMemoryCache(), link: ApolloLink.empty() });
  return createElement(ApolloProvider, { client, children: createElement(Viewer) });
}
