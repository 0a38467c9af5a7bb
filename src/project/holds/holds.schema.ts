import * as z from 'zod';
import { diagnostic } from '../../host/diagnostic.schema.ts';

const holdEntry = z.strictObject({
  range: z.string().nullish().describe('The versions that the package may take. Without it, it stays where it is'),
  reason: z.string().nullish(),
  until: z.iso.date().nullish().describe('The last day on which the hold applies'),
});
export type HoldEntry = z.infer<typeof holdEntry>;

/** apm.config.json. It is checked by hand when it is read, which spares every run the loading of zod. */
export const projectConfig = z.strictObject({
  $schema: z.string().optional(),
  keepOperator: z.boolean().optional().describe('Keep the declared ^ or ~ on a version outside the range'),
  minAge: z.number().min(0).optional().describe('Leave out versions younger than this many days'),
  holds: z.record(z.string(), holdEntry).optional().describe('By the name of the package, in which * matches anything'),
});
export type ProjectConfig = z.infer<typeof projectConfig>;

export const held = z.object({
  range: z.string().nullable().describe('The versions that it may take. Null where it stays as it is'),
  reason: z.string().nullable(),
  source: z.string().describe('The file that has the hold'),
  until: z.string().nullable().describe('Its last day'),
});

export const holdsReport = z.object({
  schemaVersion: z.literal(1),
  change: z
    .object({ action: z.enum(['held', 'released']), name: z.string(), file: z.string() })
    .nullable()
    .describe('What the call wrote. Null where it only lists'),
  holds: z.array(z.object({ name: z.string(), ...held.shape, hasRunOut: z.boolean() })),
  warnings: z.array(diagnostic),
});
export type HoldsReport = z.infer<typeof holdsReport>;

export const documents = { 'apm-config': projectConfig, holds: holdsReport };
