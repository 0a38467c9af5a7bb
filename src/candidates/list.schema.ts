import * as z from 'zod';
import { diagnostic } from '../host/diagnostic.schema.ts';
import { held } from '../project/holds/holds.schema.ts';
import { toolingKind, toolingSite } from '../usage/usage.schema.ts';
import { freshness } from '../registry/freshness.schema.ts';

export const versionSource = z
  .enum(['lock', 'installed', 'range', 'unknown'])
  .describe(
    'Where the version comes from. `range`: there is no lock and nothing is installed, so it is the newest in range',
  );

export const flag = z.object({
  code: z.enum([
    'deprecated',
    'ships-own-types',
    'needs-newer-node',
    'follows-node',
    'hold-expired',
    'withheld',
    'prerelease',
    'age-unknown',
    'patched',
    'overridden',
  ]),
  version: z.string().nullable().describe('The version that it is about'),
  message: z.string(),
  node: z.string().optional().describe('For `needs-newer-node`, the `engines.node` of that version'),
});
export type Flag = z.infer<typeof flag>;

const taken = z.string().nullable().describe('Null where the package stays');

export const candidate = z.object({
  name: z.string().describe('The key in the manifest, for an alias too'),
  packageName: z.string(),
  current: z.string().nullable(),
  currentSource: versionSource,
  wanted: z.string().nullable(),
  newestPatch: z.string().nullable().default(null).describe('The newest in the current minor, whatever is declared'),
  newestMinor: z.string().nullable().default(null).describe('The newest in the current major, whatever is declared'),
  latest: z.string().nullable().describe("For the types of Node, the latest for the project's Node"),
  upTo: z
    .object({ range: taken, patch: taken, minor: taken, latest: taken })
    .nullable()
    .default(null)
    .describe("What each `--target` takes, inside holds and the project's Node"),
  held: held.nullable().default(null),
  majorsBehind: z.number().nullable(),
  importingFiles: z.number(),
  callSites: z.number(),
  availability: z.enum(['known', 'unknown']),
  cause: diagnostic.nullable().describe('Why availability is unknown'),
  declarations: z.array(
    z.object({ workspace: z.string(), field: z.string(), range: z.string(), catalog: z.string().nullable() }),
  ),
  sharesName: z.boolean().describe('Other workspaces declare the same name at another version'),
  use: z.enum(['imported', 'types', 'scripts', 'config', 'templates', 'styles', 'no-import-found']),
  symbols: z.array(z.object({ name: z.string(), sites: z.number() })).describe('The most used first'),
  toolingSites: z.number().describe('Its uses in scripts, configs, templates and stylesheets'),
  tooling: z.array(toolingSite.extend({ by: toolingKind, file: z.string() })).describe('The first few of them'),
  flags: z.array(flag),
  highestForNode: z
    .string()
    .nullable()
    .describe("Where a version on offer needs another Node than the project's, the highest that fits, if any does"),
});
export type Candidate = z.infer<typeof candidate>;

export const listReport = z.object({
  schemaVersion: z.literal(1),
  project: z.object({
    name: z.string().nullable(),
    manager: z.string().nullable(),
    roots: z.array(z.string()).describe('Every install root of the project, listed or not'),
    workspaces: z.number(),
    dependencies: z.number(),
  }),
  settings: z
    .object({ keepOperator: z.boolean().nullable() })
    .default({ keepOperator: null })
    .describe('From apm.config.json. Null where it is not set'),
  candidates: z.array(candidate),
  skipped: z.array(z.object({ name: z.string(), reason: z.string(), workspaces: z.array(z.string()) })),
  notices: z.array(flag.extend({ name: z.string() })).describe('Flags on dependencies that have nothing to move to'),
  warnings: z.array(diagnostic),
  complete: z.boolean().describe('False where a package, a file or a root could not be looked up or read'),
  freshness,
});
export type ListReport = z.infer<typeof listReport>;

const versionsReport = z.object({
  schemaVersion: z.literal(1),
  name: z.string(),
  packageName: z.string(),
  versions: z
    .array(
      z.object({
        version: z.string(),
        tags: z.array(z.string()),
        publishedAt: z.string().nullable(),
        deprecated: z.string().nullable(),
        node: z.string().nullable(),
        inRange: z.boolean(),
        prerelease: z.boolean(),
        withheld: z.boolean().describe('It is under the age limit'),
      }),
    )
    .describe('The highest first'),
  freshness,
});
export type VersionsReport = z.infer<typeof versionsReport>;

export const documents = { list: listReport, versions: versionsReport };
