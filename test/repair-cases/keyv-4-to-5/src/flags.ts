import Keyv from 'keyv';

const flags = new Keyv<string, { namespace: string }>({ namespace: 'flags' });

export async function toggle(name: string, state: string) {
  await flags.set(name, state);
  return flags.get(name);
}
