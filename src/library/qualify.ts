import type { Qualification } from '../checklist/qualification/qualification.schema.ts';
import { type SelectorOptions, namedSelector } from '../checklist/selectors/choice.ts';
import type { Task } from '../host/task.ts';

export type QualifyOptions = Omit<SelectorOptions, 'experimental'> & Task;

/** Evaluates a selector, by default apm's own, and stores the verdict. It needs no project. */
export async function qualify(options: QualifyOptions = {}): Promise<Qualification> {
  const selector = await namedSelector(options);
  const { evaluateSelector } = await import('../checklist/qualification/evaluate.ts');
  const { storeQualification } = await import('../checklist/qualification/records.ts');
  const record = await evaluateSelector(selector, options);
  await storeQualification(record);
  return record;
}
