import * as z from 'zod';
import { diagnostic } from '../../host/diagnostic.schema.ts';

export const loadContext = z
  .object({ os: z.string(), cpu: z.string(), conditions: z.array(z.string()) })
  .describe(
    'What the packages are installed and loaded for. `import`, `require` and `default` follow from each import',
  );
export type LoadContext = z.infer<typeof loadContext>;

export const stage = z.object({ name: z.string(), message: z.string() });

const edge = z.object({
  name: z.string(),
  kind: z.enum(['dependency', 'dev', 'optional', 'peer', 'optional-peer']),
  to: z.string().nullable().describe('The id of a package, or null where none is resolved'),
});
export type SnapshotEdge = z.infer<typeof edge>;

const workspace = z.object({
  path: z.string(),
  name: z.string().nullable(),
  root: z.string(),
  dependencies: z.array(edge),
});
export type SnapshotWorkspace = z.infer<typeof workspace>;

const instance = z.object({
  id: z.string(),
  root: z.string(),
  name: z.string(),
  version: z.string(),
  source: z.enum(['registry', 'git', 'tarball', 'file', 'link', 'workspace', 'unknown']),
  integrity: z.string().nullable(),
  url: z.string().nullable().describe("A tarball dependency's address"),
  workspace: z.string().nullable().describe('The workspace that it links to'),
  os: z.array(z.string()),
  cpu: z.array(z.string()),
  bundled: z.boolean(),
  patched: z.boolean(),
  edges: z.array(edge),
  skipped: z.boolean().describe('An install in this context leaves it out'),
  copies: z.array(z.string()).describe('Its installed folders'),
  home: z
    .object({ in: z.enum(['project', 'cache']), path: z.string() })
    .nullable()
    .describe('Where its files were read'),
  content: z.string().nullable().describe('A key of `contents`'),
  unpackedSize: z.number().nullable().describe("The registry's figure, where the content is missing"),
});
export type Package = z.infer<typeof instance>;

const file = z
  .tuple([z.string(), z.number(), z.number().nullable(), z.string()])
  .describe('Path, bytes, Unicode scalars (null where it is not UTF-8 text) and digest');
export type FileEntry = z.infer<typeof file>;

export const importSite = z.object({ file: z.string(), line: z.number(), column: z.number(), text: z.string() });
export type ImportSite = z.infer<typeof importSite>;

export const loading = z.enum(['static', 'dynamic', 'types']);

const projectImport = z.object({
  workspace: z.string(),
  specifier: z.string(),
  syntax: z.enum(['import', 'require']),
  loading,
  symbols: z.array(z.string()),
  site: importSite.nullable().describe('Null for one that a preview supposes'),
});
export type ProjectImport = z.infer<typeof projectImport>;

const link = z.object({
  from: z.string().describe('A workspace, a file, or a package whose content is missing'),
  to: z.string().describe('A file, or the package or dependency where no file is known'),
  via: z.string().nullable().describe("The dependency that a workspace's import names"),
  loading,
  condition: z.string().nullable().describe('The export condition, outside this context, that leads there'),
  symbols: z.array(z.string()),
  site: importSite.nullable(),
});
export type Link = z.infer<typeof link>;

const gap = z.object({
  at: z.string().describe('The element past which imports could not all be followed'),
  cause: z.enum(['computed', 'unparsed', 'unresolved', 'no-content']),
});
export type TraceGap = z.infer<typeof gap>;

export const snapshot = z.object({
  schemaVersion: z.literal(1),
  snapshotId: z.string(),
  context: loadContext,
  scope: z.string().nullable().describe('The one workspace that it is about, or null for all'),
  estimatedRoots: z.array(z.string()).describe('Roots whose graph no package manager resolved'),
  workspaces: z.array(workspace),
  packages: z.array(instance),
  contents: z.record(z.string(), z.array(file)),
  imports: z.array(projectImport),
  links: z.array(link),
  gaps: z.array(gap),
  stages: z.array(stage),
  diagnostics: z.array(diagnostic),
});
export type Snapshot = z.infer<typeof snapshot>;

export const documents = { snapshot };
