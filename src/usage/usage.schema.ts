import * as z from 'zod';
import { diagnostic } from '../host/diagnostic.schema.ts';

const site = z.object({
  file: z.string(),
  line: z.number(),
  column: z.number(),
  specifier: z.string().describe('The module as the file names it, subpath included'),
  memberPath: z.array(z.string()).describe('The members read from the symbol: ["info"] for Modal.info'),
});

const dependencyUsage = z.object({
  workspace: z.string(),
  name: z.string(),
  use: z.enum(['imported', 'scripts', 'config']),
  files: z.array(z.string()).describe('The files that import it'),
  symbols: z.array(z.object({ name: z.string(), files: z.array(z.string()), sites: z.array(site) })),
  tooling: z
    .array(z.object({ by: z.enum(['script', 'config', 'template', 'style']), file: z.string() }))
    .describe('The scripts and config files that name it'),
});
export type DependencyUsage = z.infer<typeof dependencyUsage>;

export const usageReport = z.object({
  schemaVersion: z.literal(1),
  dependencies: z.array(dependencyUsage),
  noImportFound: z
    .array(z.object({ workspace: z.string(), name: z.string() }))
    .describe('Declared, but named by no import, script or config. That does not prove it unused'),
  warnings: z.array(diagnostic.extend({ file: z.string() })),
});
export type UsageReport = z.infer<typeof usageReport>;

export const documents = { usage: usageReport };
