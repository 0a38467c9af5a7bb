import { basename, resolve } from 'node:path';
import type { z } from 'zod';
import { digestOf } from '../host/digest.ts';
import { ApmError } from '../host/errors.ts';
import { readTextFile, writeFileAtomically } from '../host/files.ts';
import { jsonOrNull, parseJsonObject } from '../host/json.ts';
import { LIMITS } from '../host/limits.ts';
import type { Reason, Verdict } from '../impact/verdict.schema.ts';
import { type CheckReport, checkReport } from './check.schema.ts';
import { type Plan, plan as planSchema } from './plan.schema.ts';

/** Reads a document that apm saved, of which `what` is the name for messages. */
export function readDocument<T>(path: string, schema: z.ZodType<T>, what: string): T {
  const file = readTextFile('.', path, LIMITS.documentBytes);
  if (!file) throw new ApmError('no-such-file', `There is no ${what} at ${path}.`, { hint: 'Check the path.' });
  const data = parseJsonObject(file);
  if (typeof data.schemaVersion === 'number' && data.schemaVersion > 1) {
    throw new ApmError('newer-format', `${path} is in format ${data.schemaVersion}, from a later release of apm.`, {
      hint: 'Update apm to open it.',
    });
  }
  return validated(data, schema, `${path} is not a valid ${what}`);
}

export function readPlan(path: string): Plan {
  const plan = withTrueDigests(readDocument(path, planSchema, 'plan'), path);
  const checked = plan.targets.filter(({ name }) => !plan.review.notChecked.includes(name));
  return { ...plan, review: withVerdicts(plan.review, checked) };
}

export function readCheckReport(path: string): CheckReport {
  const report = readDocument(path, checkReport, 'check report');
  return withVerdicts(report, report.targets);
}

/**
 * Adds verdicts to a document of the first release, which stored none. That release checked less, so its breaks stand
 * and everything else is unknown.
 */
function withVerdicts<T extends Pick<CheckReport, 'verdicts' | 'findings'>>(
  checked: T,
  targets: CheckReport['targets'],
): T {
  if (checked.verdicts.length > 0) return checked;
  const reasons: Reason[] = [
    { code: 'earlier-release', message: 'An earlier release of apm checked it. Check it again.' },
  ];
  const verdicts = targets.map(({ name, from, to }): Verdict => {
    const breaks = checked.findings.some((finding) => finding.package === name && finding.level === 'breaking');
    return { name, from, to, verdict: breaks ? 'breaks' : 'unknown', installs: null, needs: [], reasons };
  });
  return { ...checked, verdicts };
}

/** Validates the plan, then writes it in one step. It replaces another plan, and no other kind of file. */
export async function savePlan(plan: Plan, path: string): Promise<void> {
  withTrueDigests(validated(plan, planSchema, `The plan for ${path} is not valid`), path);
  refuseToReplace(path, 'executor', 'plan');
  await writeFileAtomically(resolve(path), serialised(plan));
}

/** Throws unless the file is new, empty, or a document of this kind. A damaged document still has its first key. */
export function refuseToReplace(path: string, markerKey: string, what: string): void {
  const text = readTextFile('.', path, LIMITS.documentBytes)?.text ?? '';
  const isDamaged = basename(path).includes(what) && jsonOrNull(text) === null;
  if (text.trim() === '' || (text.includes('"schemaVersion"') && (isDamaged || text.includes(`"${markerKey}"`))))
    return;
  throw new ApmError('would-overwrite', `${path} exists and is not a ${what}.`, { hint: 'Choose another file name.' });
}

function serialised(document: object): string {
  return `${JSON.stringify(document, null, 2)}\n`;
}

function validated<T>(data: unknown, schema: z.ZodType<T>, complaint: string): T {
  const result = schema.safeParse(data);
  if (result.success) return result.data;
  const [issue] = result.error.issues;
  throw new ApmError('invalid-document', `${complaint}: at ${issue?.path.join('.') || 'the top'}, ${issue?.message}.`, {
    hint: 'Make it again with apm.',
  });
}

function withTrueDigests(plan: Plan, path: string): Plan {
  const altered = plan.files.find(({ content, after }) => digestOf(content) !== after);
  if (!altered) return plan;
  throw new ApmError('invalid-document', `In ${path}, the content of ${altered.path} does not match its digest.`, {
    hint: 'The plan was edited or damaged. Make it again with `apm plan`.',
  });
}
