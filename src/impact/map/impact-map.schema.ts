import * as z from 'zod';

const severity = z.enum(['low', 'medium', 'high']);

export const impactMap = z.object({
  triage: z.enum(['cosmetic', 'contained', 'cascading', 'unknown']),
  modules: z.array(
    z.object({
      kind: z.enum(['workspace', 'file', 'package']),
      path: z.string(),
      workspace: z.string().nullable().describe('The workspace that holds a file'),
      changeType: z.enum(['new', 'modify_existing', 'extend_existing', 'no_change_reference']),
      existingRef: z.string().nullable(),
      description: z.string(),
      complexity: z.enum(['none', 'low', 'medium', 'high', 'unknown']),
      findings: z.array(z.string()).describe('The ids of the findings with a site in it'),
    }),
  ),
  cascadingEffects: z.array(
    z.object({
      kind: z.enum(['file', 'test', 'workspace', 'package']),
      source: z.string(),
      affected: z.array(z.string()),
      description: z.string(),
    }),
  ),
  riskAreas: z.array(z.object({ code: z.string(), severity, description: z.string(), mitigation: z.string() })),
  migrations: z.object({
    breakingChanges: z.array(
      z.object({
        finding: z.string(),
        package: z.string(),
        description: z.string(),
        severity,
        workspaces: z.array(z.string()),
        strategy: z.string().describe('A quotation, or "manual review"'),
        evidenceRef: z.string().nullable(),
      }),
    ),
    dataMigrations: z.array(z.object({ package: z.string(), excerpt: z.string(), evidenceRef: z.string() })),
    schemaChanges: z.array(z.object({ package: z.string(), excerpt: z.string(), evidenceRef: z.string() })),
    compatibilityNotes: z.array(z.object({ package: z.string(), excerpt: z.string(), evidenceRef: z.string() })),
  }),
});
export type ImpactMap = z.infer<typeof impactMap>;
export type MapModule = ImpactMap['modules'][number];
export type CascadingEffect = ImpactMap['cascadingEffects'][number];
export type RiskArea = ImpactMap['riskAreas'][number];
