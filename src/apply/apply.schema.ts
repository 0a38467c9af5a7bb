import * as z from 'zod';
import { diagnostic } from '../host/diagnostic.schema.ts';
import { finding } from '../impact/findings.schema.ts';
import { packageChange, target } from '../plan/resolution.schema.ts';

const installScript = z.object({
  name: z.string(),
  version: z.string(),
  isNew: z.boolean().describe('The plan brings this version in'),
});

const movingBuild = z.object({
  name: z.string(),
  from: z.string().nullable().describe('Null where an undo brings back a package that the apply removed'),
  to: z.array(z.string()),
  isEdited: z.boolean().describe("The project's own scripts may have changed its files"),
});
export type MovingBuild = z.infer<typeof movingBuild>;

const installScripts = z.object({
  packages: z.array(installScript),
  workspaces: z.array(z.string()).describe("The project's own packages that run a script on install"),
  unknown: z.array(z.string()).describe('Packages, as name@version, that could not be looked up'),
  moving: z.array(movingBuild).describe('Built today, and moving. With any, the caller must say whether scripts run'),
});
export type InstallScripts = z.infer<typeof installScripts>;

const writtenFile = z.object({
  path: z.string(),
  role: z.enum(['manifest', 'catalog', 'lock', 'source']),
  isNew: z.boolean(),
  isRemoved: z.boolean().optional(),
  diff: z.string().nullable().describe('Unified hunks against the file on disk. Null for a lock'),
});
export type WrittenFile = z.infer<typeof writtenFile>;

const installResult = z.object({
  status: z.enum(['done', 'skipped', 'failed', 'interrupted']),
  command: z.string().nullable().describe('The frozen install, as a person would type it'),
  ranScripts: z.boolean(),
  rebuildCommand: z.string().nullable().describe('Runs the install scripts that were left out'),
  unbuilt: z
    .array(z.string())
    .describe("Packages left unbuilt, as name@version, and `.` for the project's own scripts"),
  isPutBack: z.boolean().describe('It did not finish, and what was installed before it is back'),
  output: z.string().nullable().describe("The end of the manager's output, where it failed"),
});
export type InstallResult = z.infer<typeof installResult>;

const applyPreview = z.object({
  schemaVersion: z.literal(1),
  status: z.enum(['ready', 'already-applied']),
  fingerprint: z.string(),
  root: z.string(),
  targets: z.array(target),
  files: z.array(writtenFile).describe('In the order of writing'),
  editedSources: z.array(z.string()).default([]).describe('Those of the files in which more than a specifier changes'),
  changes: z.array(packageChange),
  installCommand: z.string().nullable().describe('Null where nothing will be installed'),
  installScripts,
  notChecked: z.array(z.string()).describe('The names of the targets that no check covers'),
  breaking: z.array(finding),
  unreviewed: z.array(z.object({ id: z.string(), package: z.string(), text: z.string() })),
  needsWork: z.array(z.object({ id: z.string(), package: z.string(), text: z.string() })),
  warnings: z.array(diagnostic),
});
export type ApplyPreview = z.infer<typeof applyPreview>;

export const applySummary = applyPreview.extend({
  status: z.enum(['applied', 'already-applied', 'rolled-back', 'declined']),
  failure: diagnostic.nullable().describe('Why the old bytes were restored'),
  install: installResult,
  reinstall: installResult.nullable().describe('The install of the old lock that follows a failed one'),
});
export type ApplySummary = z.infer<typeof applySummary>;

const undoSummary = z.object({
  schemaVersion: z.literal(1),
  status: z.enum(['undone', 'discarded']),
  fingerprint: z.string().describe('Of the plan that was applied'),
  files: z.array(z.object({ path: z.string(), action: z.enum(['restored', 'removed', 'unchanged']) })),
  install: installResult,
  warnings: z.array(diagnostic),
});
export type UndoSummary = z.infer<typeof undoSummary>;

export const documents = { apply: applySummary, undo: undoSummary };
