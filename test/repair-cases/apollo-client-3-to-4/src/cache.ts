import { InMemoryCache, gql, makeVar } from '@apollo/client';

export const VIEWER = gql`
  query Viewer {
    viewer {
      id
      name
    }
  }
`;

export function rememberViewer(name: string) {
  const cache = new InMemoryCache();
  cache.writeQuery({ query: VIEWER, data: { viewer: { __typename: 'User', id: '1', name } } });
  return cache.readQuery<{ viewer: { name: string } }>({ query: VIEWER })?.viewer.name;
}

export const theme = makeVar('light');
