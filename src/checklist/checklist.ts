import type { Evidence } from '../evidence/evidence.ts';
import type { Task } from '../host/task.ts';
import type { Finding } from '../impact/findings.schema.ts';
import type { Target } from '../plan/resolution.schema.ts';
import type { ChecklistItem } from './checklist.schema.ts';

export interface SelectorOptions {
  /** An OpenAI-compatible endpoint, for a model to choose the quotations. */
  selectorUrl?: string;
  selectorModel?: string;
  /** Run a model that has no qualification record. */
  experimental?: boolean;
}

export async function buildChecklist(
  _inputs: { targets: Target[]; findings: Finding[]; evidence: Evidence },
  _options: SelectorOptions & Task,
): Promise<ChecklistItem[]> {
  return [];
}
