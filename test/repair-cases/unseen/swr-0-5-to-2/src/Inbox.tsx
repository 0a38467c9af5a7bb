import useSWR from 'swr';
import { fetcher } from './api';

export function Inbox() {
  const { data, revalidate } = useSWR<string[]>('/api/messages', fetcher);
  return <button onClick={() => revalidate()}>Refresh ({data?.length ?? 0})</button>;
}

export function Status() {
  const { data, error } = useSWR<string>('/api/status', fetcher, { refreshInterval: 3000 });
  if (error) return <p>Failed to load</p>;
  return <p>{data ?? 'Loading'}</p>;
}
