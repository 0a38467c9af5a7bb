import Redis from 'ioredis';

export function createClient(db: number) {
  const options: Redis.RedisOptions = { db, keyPrefix: 'session:', lazyConnect: true };
  return new Redis(options);
}

export function summary(client: Redis.Redis): string {
  return client.options.keyPrefix + client.status;
}

export function fromUrl(url: string) {
  return new Redis(url, { lazyConnect: true });
}

export function queuedTouches(ids: string[]): number {
  const pipeline = new Redis({ lazyConnect: true }).pipeline();
  for (const id of ids) pipeline.expire(id, 3600);
  return pipeline.length;
}
