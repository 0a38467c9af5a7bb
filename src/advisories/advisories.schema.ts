import * as z from 'zod';
import { diagnostic } from '../host/diagnostic.schema.ts';
import { freshness } from '../registry/freshness.schema.ts';

/** One advisory on one version. */
export const vulnerability = z.object({
  id: z.union([z.number(), z.string()]).describe("The registry's own"),
  name: z.string().describe('The published name, for an alias too'),
  version: z.string(),
  severity: z.enum(['critical', 'high', 'moderate', 'low', 'info']),
  title: z.string(),
  url: z.string(),
  range: z.string().describe('The versions that it affects'),
});
export type Vulnerability = z.infer<typeof vulnerability>;

export const availability = z
  .enum(['known', 'unknown'])
  .describe('`unknown` where any version got no answer. What is listed holds all the same');

export const advisoryChanges = z.object({
  availability,
  cleared: z.array(vulnerability).describe('On versions that leave the lock, and on none that succeeds them'),
  brought: z.array(vulnerability).describe('On new versions, under a dependency that did not have the advisory'),
  remaining: z.array(vulnerability).describe('The others in the new lock'),
  unknown: z.array(diagnostic),
});
export type AdvisoryChanges = z.infer<typeof advisoryChanges>;

export const dependencyAdvisories = z.object({
  availability,
  dependencies: z
    .array(
      z.object({
        root: z.string(),
        name: z.string().describe('The key in the manifest'),
        version: z.string(),
        workspaces: z.array(z.string()),
        advisories: z.array(vulnerability).describe('On it and on all that it brings in, the gravest first'),
      }),
    )
    .describe('The direct dependencies that lead to any'),
  total: z.number().describe('Each advisory counted once for each version that it affects'),
  unknown: z.array(diagnostic),
  freshness,
});
export type DependencyAdvisories = z.infer<typeof dependencyAdvisories>;

export const cureKind = z
  .enum(['lock', 'parent', 'range', 'major'])
  .describe(
    '`lock`: it moves inside the ranges that hold it. `parent`: a package above it does. ' +
      '`range`: a declared range must change. `major`: a declared package takes a major',
  );
export type CureKind = z.infer<typeof cureKind>;

export const noCure = z.object({
  code: z.enum(['no-release', 'brings-another', 'too-young', 'out-of-reach', 'unknown']),
  message: z.string(),
});
export type NoCure = z.infer<typeof noCure>;
