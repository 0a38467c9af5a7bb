import * as z from 'zod';

/** Something that the user should know, and that does not stop the run. */
export const diagnostic = z.object({ code: z.string(), message: z.string() });
export type Diagnostic = z.infer<typeof diagnostic>;

const errorDocument = z.object({
  schemaVersion: z.literal(1),
  error: z.object({ code: z.string(), message: z.string(), hint: z.string().nullable() }),
});
export type ErrorDocument = z.infer<typeof errorDocument>;

export const documents = { error: errorDocument };
