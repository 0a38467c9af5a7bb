import type { JsonValue, PromiseValue } from 'type-fest';

async function loadProfile(id: number) {
  return { id, nickname: 'user' + id };
}

export type Profile = PromiseValue<ReturnType<typeof loadProfile>>;

export async function mention(id: number): Promise<string> {
  const profile: Profile = await loadProfile(id);
  return '@' + profile.nickname;
}

export const serialise = (value: JsonValue) => JSON.stringify(value);
