import Redis from 'ioredis';

type Client = InstanceType<typeof Redis>;

export async function countVisit(client: Client, key: string) {
  const replies = await client.multi().incr(key).expire(key, 60).exec();
  return replies.every(([error]) => error === null);
}
