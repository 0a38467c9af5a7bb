import { QueryClient } from '@tanstack/query-core';

const loadTodos = async () => ['write', 'review'];

export function fetchTodos(client = new QueryClient()) {
  return client.fetchQuery(['todos'], loadTodos);
}

export function fetchOwner(client = new QueryClient()) {
  return client.fetchQuery({ queryKey: ['owner'], queryFn: async () => 'ada' });
}

export function forgetTodos(client = new QueryClient()) {
  client.setQueryData(['todos'], ['write']);
  client.setQueryData(['owner'], 'ada');
  client.removeQueries(['todos']);
  return [client.getQueryData(['todos']), client.getQueryData(['owner'])];
}
