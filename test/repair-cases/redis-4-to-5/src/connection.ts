import { createClient } from 'redis';

export type Redis = ReturnType<typeof createClient>;

export async function connect(url: string): Promise<Redis> {
  const client = createClient({ url });
  await client.connect();
  return client;
}
