import { ApmError } from '../../host/errors.ts';
import { counted, firstFew } from '../../host/plain-text.ts';
import { distinctLines } from '../../impact/detection.ts';
import type { Finding } from '../../impact/findings.schema.ts';
import { judgedIds } from '../../plan-file/marks.ts';
import type { Plan } from '../../plan-file/plan.schema.ts';
import type { Workspace } from '../../project/install-root.ts';
import { plannedFilesOnDisk } from '../admission/admit.ts';
import type { Checkout } from '../checkout.ts';
import { type Recheck, impactOf } from './impact.ts';
import { refuseUnknownScripts, runScripts } from './scripts.ts';
import { withBuilds } from './unbuilt.ts';
import { checkOf, digestsCheck, installedCheck, lockedCheck, peersCheck, verifyStatusOf } from './checks.ts';
import type { Check, OpenUse, ScriptRun, VerifyReport } from './verify.schema.ts';

const MOST_PLACES = 3;

export interface Verification {
  /** The names of the scripts to run, and whose they are. */
  scripts: string[];
  workspace: Workspace;
  expectsInstall: boolean;
  /** Checks and compiles the source as it is now. */
  recheck(): Promise<Recheck>;
}

export async function verifyPlan(plan: Plan, checkout: Checkout, asked: Verification): Promise<VerifyReport> {
  const { inventory, onProgress } = checkout;
  refuseUnknownScripts(asked.workspace, asked.scripts);
  onProgress?.({ stage: 'verify', message: 'Comparing the project with the plan' });
  const digests = digestsCheck(await plannedFilesOnDisk(plan, checkout));
  const locked = lockedCheck(plan, inventory);
  // Without the targets in the lock, the rest would describe some other state of the project.
  const isApplied = locked.status === 'passed';
  const installed =
    isApplied && asked.expectsInstall
      ? await withBuilds(await installedCheck(inventory), plan, checkout)
      : skipped('installed', isApplied ? 'no install was asked for' : NOT_APPLIED);
  const peers = isApplied ? await peersCheck(plan, checkout) : skipped('peers', NOT_APPLIED);
  const recheck = isApplied ? await checkAgain(plan, asked) : skipped('impact', NOT_APPLIED);
  const scripts = isApplied ? await runScripts(checkout, asked.workspace, asked.scripts) : [];

  const impact =
    'answer' in recheck
      ? impactOf(plan, recheck, scripts)
      : { check: recheck, verdicts: [], waived: [], newFaults: [], toJudge: [] };
  const report = 'answer' in recheck ? recheck.answer : null;
  const checks = [digests, locked, installed, peers, impact.check, scriptsCheck(scripts, asked.scripts)];
  return {
    schemaVersion: 1,
    status: verifyStatusOf(checks),
    fingerprint: plan.fingerprint,
    checks,
    verdicts: impact.verdicts,
    waived: impact.waived,
    findings: report?.findings ?? [],
    newFaults: impact.newFaults,
    coverage: report?.coverage ?? null,
    toJudge: impact.toJudge,
    scripts,
    notVerified: notVerified(plan, checks, impact.toJudge, report?.findings ?? []),
  };
}

const NOT_APPLIED = "the lock does not hold the plan's targets";

function skipped(name: Check['name'], reason: string): Check {
  return { name, status: 'skipped', details: [reason] };
}

async function checkAgain(plan: Plan, { recheck }: Verification): Promise<Recheck | Check> {
  if (plan.targets.length === 0) return skipped('impact', 'the plan moves nothing');
  try {
    return await recheck();
  } catch (error) {
    if (!(error instanceof ApmError)) throw error;
    return checkOf('impact', [], [error.message]);
  }
}

function scriptsCheck(runs: ScriptRun[], names: string[]): Check {
  if (names.length === 0) return skipped('scripts', 'no build or test was run; --script NAME runs one');
  if (runs.length === 0) return skipped('scripts', NOT_APPLIED);
  const told = (status: ScriptRun['status']): string[] =>
    runs.filter((run) => run.status === status).map(({ name }) => `${name} ${status}`);
  return checkOf('scripts', told('failed'), [], told('passed'));
}

function notVerified({ review }: Plan, checks: Check[], toJudge: OpenUse[], findings: Finding[]): string[] {
  const judged = judgedIds(review, findings);
  const items = review.checklist.filter(({ id }) => !judged.has(id));
  const linesWith = (wanted: OpenUse['cause'], words: string): string[] => {
    const lines = distinctLines(toJudge.filter(({ cause }) => cause === wanted));
    return lines.length > 0 ? [`${counted(lines.length, 'line')} ${words}: ${firstFew(lines, MOST_PLACES)}`] : [];
  };
  return [
    ...checks
      .filter(({ status }) => status === 'unknown' || status === 'skipped')
      .map(({ name, details }) => `${name}: ${details.join('; ')}`),
    ...linesWith('lead', 'may break'),
    ...linesWith('unchecked', 'could not be checked'),
    ...(items.length > 0 ? [`${counted(items.length, 'open checklist item')}, for a person to judge`] : []),
  ];
}
