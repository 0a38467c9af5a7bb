import useSWR from 'swr';
import { fetcher, User } from './api';

export function Profile({ user }: { user: User }) {
  const { data } = useSWR<User>('/api/user', fetcher, { initialData: user });
  return <h1>Hello {data?.name}</h1>;
}
