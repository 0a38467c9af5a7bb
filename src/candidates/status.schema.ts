import * as z from 'zod';
import { diagnostic } from '../host/diagnostic.schema.ts';
import { MANAGER_NAMES } from '../managers/known-managers.ts';
import { freshness } from '../registry/freshness.schema.ts';
import { versionSource } from './list.schema.ts';

const currency = z.enum(['current', 'outdated', 'unknown']);
export type Currency = z.infer<typeof currency>;

const rootStatus = z.object({
  path: z.string(),
  ecosystem: z.string(),
  manager: z.enum(MANAGER_NAMES).nullable(),
  lockfile: z.string().nullable(),
  lockVersion: z.string().nullable(),
  support: z.enum(['full', 'inspection-only', 'conflicting']),
  currency,
  installed: z.enum(['matches', 'differs', 'absent', 'unknown']),
  instances: z.number().nullable().describe('The copies of packages in the lock'),
  workspaces: z.array(z.string()),
  direct: z.array(
    z.object({
      workspace: z.string(),
      name: z.string(),
      field: z.string(),
      range: z.string(),
      version: z.string().nullable(),
      versionSource,
      latest: z.string().nullable(),
      currency,
    }),
  ),
  skipped: z.array(z.object({ name: z.string(), reason: z.string(), workspaces: z.array(z.string()) })),
  diagnostics: z.array(diagnostic),
});
export type RootStatus = z.infer<typeof rootStatus>;

export const statusReport = z.object({ schemaVersion: z.literal(1), currency, roots: z.array(rootStatus), freshness });
export type StatusReport = z.infer<typeof statusReport>;

export const documents = { status: statusReport };
