import { dirname } from 'node:path';
import * as z from 'zod';
import { readDocument } from '../../plan-file/documents.ts';
import { type Plan, plan as planSchema } from '../../plan-file/plan.schema.ts';
import type { FileChange } from '../../plan-file/repairs.schema.ts';
import { replaceFiles } from '../replace-files.ts';
import { appliedPlanPath } from './location.ts';
import { makePrivateFolder } from './store.ts';

// Repairing an upgrade can take several rounds, and each round's journal replaces the one before. So the last plan that
// moved packages is stored separately, with the lock that it replaced. Everything still works if it is missing.

const appliedPlan = z.object({
  schemaVersion: z.literal(1),
  plan: planSchema,
  earlierLock: z.string().nullable(),
  isRepaired: z.boolean(),
});
type AppliedPlan = z.infer<typeof appliedPlan>;

export function keepAppliedPlan(directory: string, plan: Plan, changes: FileChange[]): void {
  const lock = plan.files.find(({ role }) => role === 'lock');
  const earlierLock = changes.find(({ path }) => path === lock?.path)?.before ?? null;
  keep(directory, { schemaVersion: 1, plan, earlierLock, isRepaired: false });
}

export function lastAppliedPlan(directory: string): AppliedPlan | null {
  try {
    return readDocument(appliedPlanPath(directory), appliedPlan, 'plan');
  } catch {
    return null;
  }
}

export function noteRepaired(directory: string, { fingerprint }: Plan): void {
  const last = lastAppliedPlan(directory);
  if (last?.plan.fingerprint === fingerprint) keep(directory, { ...last, isRepaired: true });
}

function keep(directory: string, record: AppliedPlan): void {
  const path = appliedPlanPath(directory);
  try {
    makePrivateFolder(dirname(path));
    replaceFiles([{ path, text: JSON.stringify(record) }], 0o600);
  } catch {
    return;
  }
}
