import * as z from 'zod';
import { notesGap } from '../evidence/evidence.schema.ts';

// A default stands for a field that the first release did not write.

export const site = z.object({
  file: z.string(),
  line: z.number(),
  column: z.number(),
  endLine: z.number().optional(),
  endColumn: z.number().optional().describe('The column after its last character'),
  via: z
    .enum(['import', 'config', 'script', 'template', 'style', 'manifest'])
    .default('import')
    .describe('How the project uses the package here'),
});
export type Site = z.infer<typeof site>;

const kind = z.enum([
  'module-unloadable',
  'module-format',
  'bundler-refuses',
  'types-missing',
  'export-removed',
  'member-removed',
  'global-removed',
  'option-removed',
  'markup-removed',
  'assignment-refused',
  'not-callable',
  'call-throws',
  'argument-changed',
  'argument-unfit',
  'parameter-removed',
  'result-changed',
  'behaviour-changed',
  'type-changed',
  'types-lost',
  'declarations-refused',
  'compiler-error',
  'command-removed',
  'flag-removed',
  'command-fails',
  'config-unread',
  'setting-refused',
  'default-changed',
  'rules-added',
  'patch-fails',
  'left-behind',
  'peer-lacks-export',
  'syntax-removed',
  'dependency-missing',
  'undeclared-use',
  'versions-mixed',
  'deprecated',
  'release-note',
  'unclassified',
]);

/** One cause, with every place that it shows. */
export const finding = z.object({
  id: z.string(),
  kind: kind.default('unclassified').describe('`unclassified`: saved by a release that had no kinds'),
  package: z.string().describe("The target's name"),
  workspaces: z.array(z.string()),
  level: z.enum(['breaking', 'possible', 'deprecated']),
  failsBuild: z.boolean().default(false).describe('The compiler refuses it, so no mark can waive it'),
  summary: z.string(),
  brief: z.string().optional().describe("The summary without the package's name and version"),
  proof: z.string().describe('What shows it, in plain words'),
  impacted: z.boolean(),
  sites: z.array(site),
  symbol: z.string().nullable().describe('The export, member path or subpath that it is about'),
  declaration: z.object({ before: z.string().nullable(), after: z.string().nullable() }).nullable(),
  note: z
    .object({ evidenceRef: z.string().nullable(), version: z.string().nullable(), text: z.string() })
    .nullable()
    .describe('The release note or @deprecated text behind it'),
});
export type Finding = z.infer<typeof finding>;

export const coverage = z.object({
  uses: z.number(),
  checked: z.number(),
  unchecked: z.array(
    site.extend({ package: z.string(), workspace: z.string(), reason: z.string(), message: z.string() }),
  ),
  skipped: z
    .array(
      z.object({
        kind: z.enum(['package', 'file', 'workspace']),
        name: z.string(),
        reason: z.string(),
        message: z.string(),
      }),
    )
    .describe('What could not be analysed at all'),
  missingNotes: z.array(notesGap),
});
export type Coverage = z.infer<typeof coverage>;
