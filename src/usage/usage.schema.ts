import * as z from 'zod';
import { diagnostic } from '../host/diagnostic.schema.ts';

const site = z.object({
  file: z.string(),
  line: z.number(),
  column: z.number(),
  specifier: z.string().describe('The module as the file names it, subpath included'),
  memberPath: z.array(z.string()).describe('The members read from the symbol: ["info"] for Modal.info'),
});

export const toolingKind = z.enum(['script', 'config', 'template', 'style']);

export const toolingSite = z.object({
  line: z.number(),
  column: z.number(),
  script: z.string().optional().describe('The script of package.json that it stands in'),
  isOwn: z.literal(true).optional().describe("The file is the package's own config, or one that it compiles"),
});

const dependencyUsage = z.object({
  workspace: z.string(),
  name: z.string(),
  use: z.enum(['imported', 'scripts', 'config', 'templates', 'styles']),
  files: z.array(z.string()).describe('The files that import it'),
  symbols: z.array(z.object({ name: z.string(), files: z.array(z.string()), sites: z.array(site) })),
  tooling: z
    .array(z.object({ by: toolingKind, file: z.string(), sites: z.array(toolingSite) }))
    .describe('The scripts, configs, templates and stylesheets that run or load it'),
});
export type DependencyUsage = z.infer<typeof dependencyUsage>;

export const usageReport = z.object({
  schemaVersion: z.literal(1),
  dependencies: z.array(dependencyUsage),
  noImportFound: z
    .array(z.object({ workspace: z.string(), name: z.string() }))
    .describe('Declared, but used by no import, script, config, template or stylesheet. That does not prove it unused'),
  warnings: z.array(diagnostic.extend({ file: z.string() })),
});
export type UsageReport = z.infer<typeof usageReport>;

export const documents = { usage: usageReport };
