import * as z from 'zod';

/** A codemod that a package publishes for a release which the upgrade crosses. */
export const migration = z.object({
  id: z.string().describe('The package and its name for it, as package:name'),
  package: z.string(),
  version: z.string(),
  description: z.string(),
  optional: z.boolean().describe('It runs only where it is taken by its id'),
  status: z.enum(['not-run', 'ran', 'failed']),
  files: z.array(z.string()).describe('Those that it changed'),
  leftOut: z.array(z.string()).describe('Its changes that no source edit may make, such as those of dependencies'),
  output: z.string().nullable().describe('The end of what it printed'),
});
export type Migration = z.infer<typeof migration>;
