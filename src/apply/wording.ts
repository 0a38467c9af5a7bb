import type { Diagnostic } from '../host/diagnostic.schema.ts';
import { counted, plainLine } from '../host/plain-text.ts';
import { distinctLines } from '../impact/detection.ts';
import type { ApplySummary, InstallResult, InstallScripts, MovingBuild } from './apply.schema.ts';
import type { RemainingLine } from './fix/fix.schema.ts';
import type { VerifyReport } from './verify/verify.schema.ts';

// The words that the commands and the session share.

const MOST_LISTED = 15;
const PUT_BACK = 'What was installed and built is back as it was.';

export function verifyHeadline({ status, toJudge }: VerifyReport): string {
  if (status === 'failed') return 'Verification failed';
  if (status === 'incomplete') return 'Nothing failed, but some evidence is missing';
  return toJudge.length > 0
    ? `Verified, except for ${counted(distinctLines(toJudge).length, 'line')} that you must judge`
    : 'Verified';
}

/** How an apply ended, as paragraphs of lines. */
export function applyParagraphs(summary: ApplySummary): string[][] {
  const { status, files, targets, install, reinstall, failure } = summary;
  if (status === 'declined') return [['Nothing was changed.']];
  if (status === 'already-applied' && install.status !== 'skipped')
    return [['The plan is already applied.', ...installLines(install)]];
  if (status === 'already-applied')
    return [
      [`${targets.length > 0 ? 'The plan is already applied.' : 'The plan moves nothing.'} Nothing was changed.`],
    ];
  const displaced = warningLines(summary.warnings.filter(({ code }) => code === 'displaced-text'));
  if (status === 'rolled-back') {
    const incomplete = install.status === 'skipped' ? [] : ['node_modules may be incomplete, so install again.'];
    const installed = reinstall?.status === 'done' ? installLines(reinstall) : incomplete;
    return [
      [`Not applied: ${failure?.message}`, ...outputLines(install.output)],
      ['The old files are restored.', ...(install.isPutBack ? [PUT_BACK] : installed)],
      displaced,
    ];
  }
  return [
    [
      plainLine(`Applied: wrote ${files.map(({ path }) => path).join(', ')}.`),
      ...installLines(install, hasInstallScripts(summary.installScripts)),
    ],
    displaced,
    ['`apm undo` restores the old files.'],
  ];
}

/** A work list says more about the broken lines than the check does, so the check only points to it. */
export function besideWorkList(report: VerifyReport, remaining: RemainingLine[]): VerifyReport {
  if (!remaining.some(({ level }) => level === 'breaking')) return report;
  const details = ['see the lines that are left for you'];
  return { ...report, checks: report.checks.map((check) => (check.name === 'impact' ? { ...check, details } : check)) };
}

export function hasInstallScripts({ packages, workspaces, unknown, moving }: InstallScripts): boolean {
  return packages.length + workspaces.length + unknown.length + moving.length > 0;
}

export function scriptLines({ packages, workspaces, unknown }: InstallScripts): string[] {
  return [
    ...packages.map(({ name, version, isNew }) => `${name}@${version}${isNew ? '  (new in this plan)' : ''}`),
    ...workspaces.map((path) => (path === '.' ? 'the project itself' : `the workspace ${path}`)),
    ...shortened(unknown.map((label) => `${label}  (unknown: it could not be looked up)`)),
  ].map(plainLine);
}

export function describeMove({ name, from, to }: MovingBuild): string {
  return plainLine(`${name} ${from === null ? '' : `${from} → `}${to.join(', ')}`);
}

export function movingLines({ moving }: InstallScripts): string[] {
  return moving.map((move) => `${describeMove(move)}${move.isEdited ? "  (the project's scripts may edit it)" : ''}`);
}

/** With `namesSkipped`, it gives the rebuild command even if no build is known to be missing. */
export function installLines(install: InstallResult, namesSkipped: boolean = false): string[] {
  const { status, command, rebuildCommand, unbuilt, isPutBack, output } = install;
  if (status === 'skipped') return ['Nothing was installed.'];
  if (status !== 'done') {
    const again = command ? ` To try again: ${command}` : '';
    // The frozen install alone could wipe the builds that were put back.
    const next = isPutBack ? ` ${PUT_BACK} Remove the cause, then install with your package manager.` : again;
    return [`The install ${status === 'failed' ? 'failed' : 'was interrupted'}.${next}`, ...outputLines(output)];
  }
  const names = shortened(unbuilt.map((label) => (label === '.' ? 'the project itself' : label))).join(', ');
  const lines = [`Installed with: ${command}`, ...(names ? [`Left unbuilt: ${names}.`] : [])];
  if (rebuildCommand && (names || namesSkipped))
    lines.push(`Install scripts did not run. To run them: ${rebuildCommand}`);
  else if (names) lines.push("Your package manager's settings don't allow those scripts.");
  return lines;
}

export function warningLines(warnings: Diagnostic[]): string[] {
  return warnings.map(({ message }) => plainLine(`Warning: ${message}`));
}

export function shortened(lines: string[], most: number = MOST_LISTED): string[] {
  const rest = lines.length - most;
  return (rest > 1 ? [...lines.slice(0, most), `and ${rest} more`] : lines).map(plainLine);
}

function outputLines(output: string | null): string[] {
  return output?.split('\n').map((line) => `  ${line}`) ?? [];
}
