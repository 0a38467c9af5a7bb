import * as z from 'zod';
import { site } from '../impact/findings.schema.ts';

export const checklistItem = z.object({
  id: z.string(),
  package: z.string(),
  version: z.string().nullable().describe('The release that it quotes'),
  text: z.string(),
  excerpt: z.string().nullable().describe('An exact quotation, or null for a manual-review item'),
  evidenceRef: z.string().nullable(),
  evidenceRefs: z.array(z.string()).describe('Every record that was offered to the selector'),
  source: z.string().nullable(),
  sites: z.array(site),
  selectedBy: z.enum(['default', 'model', 'fallback']),
  reasonCode: z.string().nullable().describe('Why a fallback item has no quotation'),
  requiresHumanReview: z.literal(true),
});
export type ChecklistItem = z.infer<typeof checklistItem>;
