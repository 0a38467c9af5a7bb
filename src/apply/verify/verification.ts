import { ApmError } from '../../host/errors.ts';
import { counted } from '../../host/plain-text.ts';
import type { CheckReport } from '../../plan-file/check.schema.ts';
import { markOf } from '../../plan-file/marks.ts';
import type { Plan } from '../../plan-file/plan.schema.ts';
import type { Upgrade } from '../../plan/upgrade.ts';
import type { Workspace } from '../../project/install-root.ts';
import { plannedFilesOnDisk } from '../admission/admit.ts';
import type { Checkout } from '../checkout.ts';
import { appliedUpgrade } from './applied-upgrade.ts';
import { refuseUnknownScripts, runScripts } from './scripts.ts';
import { digestsVerdict, impactVerdict, installedVerdict, lockedVerdict, peersVerdict, verdictOf } from './verdicts.ts';
import type { ScriptRun, Verdict, VerifyReport } from './verify.schema.ts';

export interface Verification {
  /** The names of the scripts to run, and whose they are. */
  scripts: string[];
  workspace: Workspace;
  expectsInstall: boolean;
  check(upgrade: Upgrade): Promise<CheckReport>;
}

export async function verifyPlan(plan: Plan, checkout: Checkout, asked: Verification): Promise<VerifyReport> {
  const { inventory, onProgress } = checkout;
  refuseUnknownScripts(asked.workspace, asked.scripts);
  onProgress?.({ stage: 'verify', message: 'Comparing the project with the plan' });
  const digests = digestsVerdict(await plannedFilesOnDisk(plan, checkout));
  const locked = lockedVerdict(plan, inventory);
  // Without the targets in the lock, the rest would describe some other state of the project.
  const isApplied = locked.status === 'passed';
  const installed =
    isApplied && asked.expectsInstall
      ? await installedVerdict(inventory)
      : skipped('installed', isApplied ? 'no install was asked for' : NOT_APPLIED);
  const peers = isApplied ? await peersVerdict(plan, checkout) : skipped('peers', NOT_APPLIED);
  const { impact, report } = isApplied
    ? await checkAgain(plan, checkout, asked)
    : { impact: skipped('impact', NOT_APPLIED), report: null };
  const scripts = isApplied ? await runScripts(checkout, asked.workspace, asked.scripts) : [];

  const checks = [digests, locked, installed, peers, impact, scriptsVerdict(scripts, asked.scripts)];
  const has = (status: Verdict['status']): boolean => checks.some((check) => check.status === status);
  return {
    schemaVersion: 1,
    status: has('failed') ? 'failed' : has('unknown') ? 'incomplete' : 'verified',
    fingerprint: plan.fingerprint,
    checks,
    findings: report?.findings ?? [],
    coverage: report?.coverage ?? null,
    scripts,
    notVerified: notVerified(plan, checks, report),
  };
}

const NOT_APPLIED = "the lock does not hold the plan's targets";

function skipped(name: Verdict['name'], reason: string): Verdict {
  return { name, status: 'skipped', details: [reason] };
}

async function checkAgain(
  plan: Plan,
  checkout: Checkout,
  { check }: Verification,
): Promise<{ impact: Verdict; report: CheckReport | null }> {
  if (plan.targets.length === 0) return { impact: skipped('impact', 'the plan moves nothing'), report: null };
  try {
    const report = await check(await appliedUpgrade(plan, checkout));
    return { impact: impactVerdict(plan, report), report };
  } catch (error) {
    if (!(error instanceof ApmError)) throw error;
    return { impact: verdictOf('impact', [], [error.message]), report: null };
  }
}

function scriptsVerdict(runs: ScriptRun[], names: string[]): Verdict {
  if (names.length === 0) return skipped('scripts', 'no build or test was run; --script NAME runs one');
  if (runs.length === 0) return skipped('scripts', NOT_APPLIED);
  const told = (status: ScriptRun['status']): string[] =>
    runs.filter((run) => run.status === status).map(({ name }) => `${name} ${status}`);
  return verdictOf('scripts', told('failed'), [], told('passed'));
}

function notVerified(plan: Plan, checks: Verdict[], report: CheckReport | null): string[] {
  const isOpen = ({ id }: { id: string }): boolean => (markOf(plan, id).state ?? 'needs-work') === 'needs-work';
  const leads = report?.findings.filter(({ level, impacted }) => level === 'possible' && impacted) ?? [];
  const open: [number, string][] = [
    [report?.coverage.unchecked.length ?? 0, 'unchecked use'],
    [leads.filter(isOpen).length, 'possible break'],
    [plan.review.checklist.filter(isOpen).length, 'open checklist item'],
  ];
  return [
    ...checks
      .filter(({ status }) => status === 'unknown' || status === 'skipped')
      .map(({ name, details }) => `${name}: ${details.join('; ')}`),
    ...open.filter(([count]) => count > 0).map(([count, what]) => `${counted(count, what)}, for a person to judge`),
  ];
}
