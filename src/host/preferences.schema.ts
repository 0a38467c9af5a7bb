import * as z from 'zod';

const config = z.object({
  schemaVersion: z.literal(1),
  preferences: z.record(z.string(), z.union([z.number(), z.boolean()])),
});

export const documents = { config };
