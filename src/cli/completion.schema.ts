import * as z from 'zod';

export const documents = {
  completion: z.object({ schemaVersion: z.literal(1), shell: z.string(), script: z.string() }),
};
