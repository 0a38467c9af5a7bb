import * as z from 'zod';

const specifierEdit = z.object({
  file: z.string(),
  keys: z.array(z.string()),
  before: z.string(),
  after: z.string(),
});
export type SpecifierEdit = z.infer<typeof specifierEdit>;

/** One package that moves from one version. Workspaces that start from different versions are separate targets. */
export const target = z.object({
  name: z.string().describe('The key in the manifest, for an alias too'),
  packageName: z.string(),
  from: z.string(),
  to: z.string(),
  workspaces: z.array(z.string()).describe('Those that declare it, or for a transitive one those that reach it'),
  transitive: z.boolean(),
  origin: z
    .enum(['selected', 'default', 'companion', 'required'])
    .describe('`companion`: part of an accepted remedy. `required`: a chosen package asked for it'),
  requestedBy: z.string().nullable().describe('The package that asked for it, as name@version'),
  reason: z.string(),
  crossesMajor: z.boolean().optional().describe('Given for a `companion` or `required` target'),
  edits: z.array(specifierEdit),
});
export type Target = z.infer<typeof target>;

const blockerCode = z.enum([
  'peer-conflict',
  'unresolved-target',
  'unknown-source',
  'source-changed',
  'unsupported-lock',
  'conflicting-locks',
  'owner-conflict',
  'no-convergence',
  'restart-required',
  'untrusted-code',
  'manager-missing',
  'resolver-failed',
]);

export const blocker = z.object({
  code: blockerCode,
  message: z.string(),
  package: z.string().nullable().describe('The name of the target that is blocked'),
  chain: z.array(z.string()).describe('From a workspace to the package that holds the target back'),
  remedy: z.array(z.string()).describe('Companion selections that together lift it'),
  fallback: z.string().nullable().describe("A lower version of the user's own selection that fits, as a selection"),
  holder: z
    .string()
    .nullable()
    .default(null)
    .describe('Of a peer conflict, the direct dependency that it comes through'),
  heldBackBy: z.array(z.string()).default([]).describe('The packages with no release that allows the target'),
  companions: z
    .array(z.object({ name: z.string(), from: z.string(), to: z.string(), crossesMajor: z.boolean() }))
    .default([])
    .describe('The moves that the remedy makes'),
  without: z.array(z.string()).default([]).describe('The names to leave out of the selection, to go on without it'),
});
export type Blocker = z.infer<typeof blocker>;

/** A package whose locked versions differ. An empty `from` means added, and an empty `to` removed. */
export const packageChange = z.object({
  name: z.string(),
  from: z.array(z.string()),
  to: z.array(z.string()),
});
export type PackageChange = z.infer<typeof packageChange>;
