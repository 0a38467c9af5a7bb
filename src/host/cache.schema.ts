import * as z from 'zod';

const cacheReport = z.object({
  schemaVersion: z.literal(1),
  directory: z.string(),
  bytes: z.number(),
  limitBytes: z.number(),
  folders: z.array(z.object({ name: z.string(), entries: z.number(), bytes: z.number() })),
});
export type CacheReport = z.infer<typeof cacheReport>;

export const documents = { cache: cacheReport };
