import { createStore } from 'zustand/vanilla';

const newSession = () => createStore<{ user: string }>(() => ({ user: 'guest' }));

export function signIn(user: string): string {
  const session = newSession();
  session.setState({ user });
  return session.getState().user;
}

export function auditUntilClosed(): string[] {
  const session = newSession();
  const seen: string[] = [];
  session.subscribe((state) => seen.push(state.user));
  session.setState({ user: 'ada' });
  session.destroy();
  session.setState({ user: 'bo' });
  return seen;
}
