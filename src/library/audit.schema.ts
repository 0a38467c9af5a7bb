import * as z from 'zod';
import { availability, cureKind, noCure, vulnerability } from '../advisories/advisories.schema.ts';
import { diagnostic } from '../host/diagnostic.schema.ts';
import { verdict } from '../impact/verdict.schema.ts';
import { freshness } from '../registry/freshness.schema.ts';

const cure = z.object({
  kind: cureKind,
  isRoutine: z
    .boolean()
    .describe('Whether `apm plan --secure` takes it: it is in range, and nothing holds or blocks it'),
  afterwards: z.array(z.string()).describe('Selections for a second plan, where `fix` only makes room for them'),
  held: z
    .object({
      name: z.string(),
      range: z.string().nullable(),
      reason: z.string().nullable(),
      source: z.string(),
      until: z.string().nullable(),
    })
    .nullable()
    .describe('A hold that forbids it. Selecting it overrides the hold'),
  blockers: z.array(diagnostic).describe('What would block a plan of it'),
  verdict: verdict.shape.verdict.nullable().describe('The gravest of `verdicts`. Null where it was not checked'),
  verdicts: z.array(verdict),
});

const auditedAdvisory = vulnerability.extend({
  root: z.string().describe('The install root whose lock has it'),
  production: z.boolean().describe('False where only development dependencies lead to it'),
  chains: z.array(z.array(z.string())).describe('From a workspace through each direct dependency that leads to it'),
  productionChain: z.array(z.string()).nullable().describe('The shortest of those that reach production'),
  fix: z.array(z.string()).describe('Selections for `apm plan`. Empty where no release clears it'),
  cure: cure.nullable(),
  noCure: noCure.nullable().describe('Why `fix` is empty'),
});
export type AuditedAdvisory = z.infer<typeof auditedAdvisory>;

export const audit = z.object({
  schemaVersion: z.literal(1),
  availability,
  audited: z.number().describe('How many locked versions got an answer'),
  advisories: z.array(auditedAdvisory).describe('The gravest first'),
  unknown: z.array(diagnostic),
  skipped: z
    .array(z.object({ root: z.string(), name: z.string(), version: z.string(), source: z.string() }))
    .describe('Locked packages that come from no registry, so that no advisory covers them'),
  warnings: z.array(diagnostic),
  freshness,
});
export type AuditReport = z.infer<typeof audit>;

export const documents = { audit };
