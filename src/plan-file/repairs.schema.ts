import * as z from 'zod';

export const fileChange = z.object({
  path: z.string().describe('Relative to the project'),
  before: z.string().nullable().describe('The whole old text, or null where there was no file'),
  after: z.string().nullable().describe('The whole new text, or null where the file is removed'),
});
export type FileChange = z.infer<typeof fileChange>;

export const plannedEdit = z.object({
  id: z.string(),
  standing: z
    .enum(['proved', 'suggested', 'deprecation', 'migration'])
    .describe("`proved`: it keeps behaviour, and a new check bore it out. `migration`: a package's own code made it"),
  targets: z.array(z.string()).describe('The names of the targets that call for it'),
  files: z.array(z.string()).describe('Empty for an edit that only adds packages'),
  packages: z.array(z.string()).optional().describe('The packages that such an edit adds'),
  workspace: z.string().optional().describe('The folder of the manifest that gains them'),
  findings: z.array(z.string()).describe('The ids of the findings that it answers'),
  summary: z.string(),
  evidence: z.array(z.string()).describe('What the edit is derived from'),
});
export type PlannedEdit = z.infer<typeof plannedEdit>;

export const addedPackage = z.object({
  name: z.string(),
  range: z.string(),
  file: z.string().describe('The manifest that gains it'),
  section: z.enum(['dependencies', 'devDependencies', 'optionalDependencies']),
});
export type AddedPackage = z.infer<typeof addedPackage>;

export const plannedRepairs = z.object({
  files: z.array(fileChange).describe('A manifest is here without the moves of its specifiers'),
  edits: z.array(plannedEdit).describe("The author's word on why the files change"),
  packages: z
    .array(addedPackage)
    .describe('The packages that the plan adds, for its edits or for a target that lacks them'),
});
export type PlannedRepairs = z.infer<typeof plannedRepairs>;

export const NO_REPAIRS: PlannedRepairs = { files: [], edits: [], packages: [] };
